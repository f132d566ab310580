#pragma once

#include "messages/model/session.hpp"

namespace gitmem::test {

/// Writes a session, one event after another, a minute apart.
class conversation {
 public:
  explicit conversation(int day = 1, const std::string& tool = "claude-code") {
    const auto start = parse_time("2026-03-01T09:00:00Z").value() + std::chrono::days{day};
    session_.meta = {
        .id = iso_date(start) + '-' + tool, .tool = tool, .cwd = "/srv/shop", .started = start};
  }

  conversation& user(std::string text) {
    return add({.role = event_role::user, .content = std::move(text)});
  }
  conversation& agent(std::string text) { return add({.content = std::move(text)}); }

  conversation& run(std::string command, int exit_code = 0, std::string output = "") {
    return call({.action = tool_action::shell, .command = std::move(command)},
                {.content = std::move(output), .exit_code = exit_code});
  }
  conversation& read(std::string path, std::string content) {
    return call({.action = tool_action::read, .paths = {std::move(path)}},
                {.content = std::move(content)});
  }
  conversation& edit(std::string change = "-old\n+new", std::string path = "app.py") {
    return call(
        {.content = std::move(change), .action = tool_action::edit, .paths = {std::move(path)}},
        {});
  }
  conversation& use(std::string tool, std::string input) {
    return call({.content = std::move(input), .tool = std::move(tool)}, {});
  }
  conversation& headless() {
    session_.meta.headless = true;
    return *this;
  }
  /// A first request and its work, so that what follows is said in the middle of a session.
  conversation& warm_up() { return user("add the export").edit().agent("It is there."); }

  const session& recorded() const { return session_; }

 private:
  conversation& add(event item) {
    item.time = session_.meta.started + std::chrono::minutes{session_.events.size()};
    session_.events.push_back(std::move(item));
    return *this;
  }

  conversation& call(event use, event outcome) {
    use.role = event_role::tool_use;
    outcome.role = event_role::tool_result;
    use.call_id = outcome.call_id = std::to_string(session_.events.size());
    return add(std::move(use)).add(std::move(outcome));
  }

  session session_;
};

}  // namespace gitmem::test
