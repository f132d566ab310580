#pragma once

#include <thread>

#include "tests/support/sandbox.hpp"

namespace gitmem::test {

/// A sandbox whose project gets commits.
class coder : public sandbox {
 public:
  /// Writes the files, of which an empty one is deleted, and returns the commit's hash.
  std::string commit(const std::string& message, const files& content,
                     const strings& flags = {}) const {
    for (const auto& [path, text] : content)
      if (text.empty())
        fs::remove(project / path);
      else
        write(project / path, text);
    git(project, {"add", "-A"});
    strings arguments{"commit", "-q", "--allow-empty", "-m", message};
    arguments.insert(arguments.end(), flags.begin(), flags.end());
    git(project, arguments);
    return std::string{trim(git(project, {"rev-parse", "HEAD"}))};
  }

  /// One key of each item that a command lists, one a line.
  std::string column(const strings& arguments, std::string_view key) const {
    strings values;
    for (const auto& item : run_json(arguments).items())
      values.push_back(item[key].text());
    return join(values, "\n");
  }

  std::int64_t ingested() const { return run_json({"status"})["commit_count"].integer().value(); }

  /// `status` ingests nothing by itself. The limit only ends a test that would never end.
  bool comes_to_have(std::int64_t commits) const {
    for (int tries = 0; tries < 600 && ingested() != commits; ++tries)
      std::this_thread::sleep_for(std::chrono::milliseconds{100});
    return ingested() == commits;
  }

  std::string hook(const std::string& event, json::members fields) const {
    fields.emplace_back("cwd", project.string());
    return run({"hooks", "claude-code", event}, json::object(fields).dump());
  }
};

}  // namespace gitmem::test
