#pragma once

#include "messages/model/changeset.hpp"
#include "messages/requests/capture.hpp"
#include "tests/support/sandbox.hpp"

namespace gitmem::test {

// Each gives whole lines of a transcript. `content` is JSON, and `more` members with a final comma.
std::string claude_line(std::string_view type, std::string_view content,
                        std::string_view more = "");
std::string claude_user(std::string_view text);
std::string claude_run(std::string_view id, std::string_view command, std::string_view output,
                       int exit_code);
std::string codex_header(std::string_view id, const fs::path& cwd, std::string_view more = "");
std::string codex_user(std::string_view text);

/// One short line an event, such as `shell: make` and `exit 2: no rule`.
strings outline(const std::vector<event>& events);
strings typed(const std::vector<event>& events);

/// A sandbox in which capture's steps run without actors, straight into the writer.
struct capturing : sandbox {
  capturing();

  config::settings settings;

  workspace place() const;
  void apply(const std::vector<changeset>& changes) const;
  std::vector<captured_session> take(const capture_request& request) const;
  std::vector<event> events_of(const captured_session& report) const;
  /// Writes `root/log.jsonl`, captures it, and returns the whole stored session.
  std::vector<event> read_log(agent tool, std::string_view content) const;
};

}  // namespace gitmem::test
