#include "bench/transcripts.hpp"

#include <random>

#include "messages/base/id.hpp"
#include "storage/os/files.hpp"

namespace gitmem::bench {

result<fs::path> write_transcript(const machine& box, const fs::path& project,
                                  const std::string& name, std::size_t bytes) {
  static const auto chatter = sentences(20'000);
  std::mt19937_64 random{stable_hash(name)};
  const auto prose = [&](std::size_t lines) {
    std::string text;
    for (; lines > 0; --lines)
      text += chatter[random() % chatter.size()] + ".\n";
    return text;
  };
  std::string log;
  const auto add = [&](const char* role, const json::members& block, const json& beside = {}) {
    const auto message =
        json::object({{"role", role}, {"content", json::array({json::object(block)})}});
    log += json::object({{"type", role},
                         {"sessionId", name},
                         {"uuid", new_id()},
                         {"cwd", project.string()},
                         {"timestamp", iso_time(now())},
                         {"message", message},
                         {"toolUseResult", beside}})
               .dump() +
           '\n';
  };
  add("user",
      {{"type", "text"},
       {"text",
        format("From now on, always run `make check-{0}` before you commit to the {0} service.",
               name)}});
  while (log.size() < bytes) {
    const auto call = new_id();
    add("assistant", {{"type", "text"}, {"text", prose(2)}});
    add("assistant", {{"type", "tool_use"},
                      {"id", call},
                      {"name", "Bash"},
                      {"input", json::object({{"command", "cat notes.txt"}})}});
    // Claude Code writes each result twice, and thinking is not kept. So about 30% is stored, as
    // of real transcripts.
    const auto output = prose(random() % 30);
    add("user", {{"type", "tool_result"}, {"tool_use_id", call}, {"content", output}},
        json::object({{"stdout", output}}));
    add("assistant", {{"type", "thinking"}, {"thinking", prose(20)}});
  }
  const auto file = box.root / "home/.claude/projects" / project.filename() / (name + ".jsonl");
  GITMEM_CHECK(storage::append_to_file(file, log));
  return file;
}

result<fs::path> add_work(const machine& box, const std::string& project, std::size_t sessions) {
  const auto checkout = box.root / "code" / project;
  GITMEM_CHECK(storage::make_folders(checkout));
  GITMEM_CHECK(box.gitmem({"init-project", "--cwd", checkout}));
  for (std::size_t n = 0; n < sessions; ++n)
    GITMEM_CHECK(write_transcript(box, checkout, "svc" + lower(short_id(new_id())), 16'000));
  GITMEM_CHECK(box.gitmem({"capture", "claude-code", "--all", "--cwd", checkout}));
  return checkout;
}

}  // namespace gitmem::bench
