#pragma once

#include <algorithm>
#include <set>

#include "tests/support/agent_user.hpp"

namespace gitmem::test {

/// A Claude Code session that is written as it happens, and may go from folder to folder.
class journey {
 public:
  journey(const sandbox& box, std::string id, fs::path start)
      : id_{std::move(id)}, folder_{std::move(start)}, file_{box.home / ".claude/projects"} {
    auto name = folder_.string();
    std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '-');
    file_ /= fs::path{name} / (id_ + ".jsonl");
  }

  const std::string& id() const { return id_; }
  const fs::path& folder() const { return folder_; }
  const fs::path& file() const { return file_; }

  journey& ask(std::string_view words) { return add("user", words); }
  journey& reply(std::string_view words) { return add("assistant", words); }
  journey& add(std::string_view role, const json& content) {
    const auto record = json::object({{"type", role},
                                      {"sessionId", id_},
                                      {"uuid", format("{}-{}", id_, ++records_)},
                                      {"cwd", folder_.string()},
                                      {"timestamp", now()},
                                      {"message", json::object({{"content", content}})}});
    write(file_, text_ += record.dump() + '\n');
    return *this;
  }

  journey& use(std::string_view tool, const json::members& input, std::string_view output,
               const fs::path& ends_in = {}) {
    const auto call = format("call-{}", records_);
    add("assistant", json::array({json::object({{"type", "tool_use"},
                                                {"id", call},
                                                {"name", tool},
                                                {"input", json::object(input)}})}));
    folder_ = ends_in.empty() ? folder_ : ends_in;
    return add("user",
               json::array({json::object(
                   {{"type", "tool_result"}, {"tool_use_id", call}, {"content", output}})}));
  }
  /// The agent's own move.
  journey& cd(const fs::path& to) { return use("Bash", {{"command", "cd \"$NEXT\""}}, "", to); }
  /// A person's move.
  journey& resume_in(fs::path folder) {
    folder_ = std::move(folder);
    return *this;
  }
  /// A subagent, which starts in the agent's folder.
  journey delegate(std::string_view name) const {
    auto part = *this;
    part.text_.clear();
    part.records_ += 1000;
    part.file_ = file_.parent_path() / id_ / format("subagents/agent-{}.jsonl", name);
    return part;
  }

 private:
  std::string id_;
  fs::path folder_;
  fs::path file_;
  std::string text_;
  int records_ = 0;
};

/// A user with several projects.
struct traveller : agent_user {
  fs::path opted_out(const std::string& name) const {
    auto checkout = add_project(name);
    run({"config", "set", "enabled", "false", "--project", "."}, "", checkout);
    return checkout;
  }

  fs::path sealed(const std::string& name) const {
    auto checkout = add_project(name);
    run({"projects", "seal"}, "", checkout);
    return checkout;
  }

  std::string fire(const std::string& event, const journey& session) const {
    const auto payload = json::object({{"cwd", session.folder().string()},
                                       {"session_id", session.id()},
                                       {"transcript_path", session.file().string()}});
    auto said = run({"hooks", "claude-code", event}, payload.dump(), root);
    settle();
    return said;
  }

  /// All the bytes under a folder, with git's objects unpacked.
  std::string bytes_in(const fs::path& folder) const {
    std::string all;
    std::error_code none;
    for (const auto& entry : fs::recursive_directory_iterator{folder, none})
      if (entry.path().filename() == "HEAD" && fs::exists(entry.path().parent_path() / "objects"))
        all += git(entry.path().parent_path(), {"cat-file", "--batch-all-objects", "--batch"});
      else if (entry.is_regular_file())
        all += read(entry.path());
    return all;
  }

  /// The slugs of the projects whose memory holds the word.
  std::string holders(std::string_view word) const {
    std::set<std::string> slugs;
    std::error_code none;
    for (const auto& repo : fs::directory_iterator{umx / "projects", none})
      if (contains(bytes_in(repo.path()), word))
        slugs.insert(repo.path().filename());
    return join({slugs.begin(), slugs.end()}, " ");
  }
};

}  // namespace gitmem::test
