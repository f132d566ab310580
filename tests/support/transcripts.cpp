#include "tests/support/transcripts.hpp"

#include "pipeline/capture/capture.hpp"
#include "storage/repo/writer.hpp"
#include "storage/sessions/reading.hpp"

namespace gitmem::test {

std::string claude_line(std::string_view type, std::string_view content, std::string_view more) {
  return format(R"({{{}"type":"{}","sessionId":"one","timestamp":"2026-03-01T10:00:00Z",)"
                R"("message":{{"content":{}}}}})"
                "\n",
                more, type, content);
}

std::string claude_user(std::string_view text) {
  return claude_line("user", json{text}.dump());
}

std::string claude_run(std::string_view id, std::string_view command, std::string_view output,
                       int exit_code) {
  const auto call = json::object({{"type", "tool_use"},
                                  {"id", id},
                                  {"name", "Bash"},
                                  {"input", json::object({{"command", command}})}});
  const auto status = exit_code == 0 ? "" : format("Exit code {}\n", exit_code);
  const auto ended = json::object({{"type", "tool_result"},
                                   {"tool_use_id", id},
                                   {"content", status + std::string{output}},
                                   {"is_error", exit_code != 0}});
  return claude_line("assistant", json::array({call}).dump()) +
         claude_line("user", json::array({ended}).dump());
}

std::string codex_header(std::string_view id, const fs::path& cwd, std::string_view more) {
  return format(R"({{"type":"session_meta","payload":{{{}"id":"{}","cwd":"{}",)"
                R"("timestamp":"2026-03-01T10:00:00Z"}}}})"
                "\n",
                more, id, cwd.string());
}

std::string codex_user(std::string_view text) {
  return format(R"({{"type":"response_item","payload":{{"type":"message","role":"user",)"
                R"("content":[{{"type":"input_text","text":{}}}]}}}})"
                "\n",
                json{text}.dump());
}

strings outline(const std::vector<event>& events) {
  strings lines;
  for (const auto& item : events) {
    std::string kind{item.role == event_role::tool_use ? name(item.action) : name(item.role)};
    if (item.exit_code)
      kind = format("exit {}", *item.exit_code);
    for (const auto& path : item.paths)
      kind += ' ' + path;
    lines.push_back(format("{}{}: {}", item.sidechain ? "side " : "", kind, item.content));
  }
  return lines;
}

strings typed(const std::vector<event>& events) {
  strings said;
  for (const auto& item : events)
    if (item.role == event_role::user)
      said.push_back(item.content);
  return said;
}

capturing::capturing() {
  write(project / config::project_marker, "shop\n");
}

workspace capturing::place() const {
  auto here = where();
  here.settings = settings;
  return here;
}

void capturing::apply(const std::vector<changeset>& changes) const {
  for (const auto& change : changes)
    must(must(storage::write_batch({change.repo, {std::make_shared<const changeset>(change)}}))
             .receipts.at(0));
}

std::vector<captured_session> capturing::take(const capture_request& request) const {
  std::vector<captured_session> reports;
  for (const auto& source : must(capture::find_transcripts(request, place()))) {
    const auto decided = must(capture::read_transcript(source, place(), request.dry_run));
    apply(decided.changes);
    reports.insert(reports.end(), decided.report.begin(), decided.report.end());
  }
  return reports;
}

std::vector<event> capturing::events_of(const captured_session& report) const {
  const auto file = storage::find_session({memory}, report.session_id);
  return file ? must(storage::read_session({memory}, *file)).events : std::vector<event>{};
}

std::vector<event> capturing::read_log(agent tool, std::string_view content) const {
  write(root / "log.jsonl", content);
  const auto reports = take({.tool = tool, .file = root / "log.jsonl"});
  return reports.empty() ? std::vector<event>{} : events_of(reports.front());
}

}  // namespace gitmem::test
