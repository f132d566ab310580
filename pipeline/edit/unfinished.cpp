#include <algorithm>
#include <ranges>

#include "config/json.hpp"
#include "pipeline/dream/extract/extractors.hpp"
#include "pipeline/edit/decide.hpp"
#include "pipeline/notes/handovers.hpp"
#include "pipeline/redact/screen.hpp"
#include "pipeline/shell/output.hpp"
#include "storage/os/files.hpp"
#include "storage/sessions/reading.hpp"

// The handover that a session leaves by itself when it ends in the middle of its work.
namespace gitmem::edit {
namespace {

constexpr std::size_t longest_quotation = 200;
constexpr std::size_t most_listed = 5;

std::string excerpt_of(std::string_view text) {
  return shorten(one_line(head_bytes(text, 8 * longest_quotation)), longest_quotation);
}

/// How the last turn broke off, if the agent never got to its answer.
std::string interruption_of(const episodes::story& told) {
  const auto& last_turn = told.turns.back();
  const auto events = std::span{told.source.events}.subspan(last_turn.event);
  const auto last = std::ranges::find(events | std::views::reverse, false, &event::sidechain);
  if (last.base() == events.begin() || last->role == event_role::assistant)
    return "";
  if (last->role != event_role::user)
    return "It stopped in the middle of that.";
  // "Thanks" needs no answer.
  return split(last->content).size() > 3 ? "That got no answer." : "";
}

/// A turn that changed files and then left its last command failing.
std::string failure_of(const episodes::story& told, bool was_interrupted) {
  const auto& last_turn = told.turns.back();
  const auto runs = told.runs_of(last_turn);
  if (runs.empty() || !runs.back().failed || !(last_turn.edits || was_interrupted))
    return "";
  // `grep` also fails when it finds nothing.
  const auto errors = shell::error_lines(runs.back().output);
  if (errors.empty())
    return "";
  const auto& events = told.source.events;
  const auto& result = events[runs.back().event];
  const auto call = std::ranges::find_if(events | std::views::reverse, [&](const event& each) {
    return !each.command.empty() && each.call_id == result.call_id;
  });
  const auto command =
      call.base() == events.begin() ? "A command" : '`' + excerpt_of(call->command) + '`';
  return format("{} still fails: {}", command, excerpt_of(errors.front()));
}

/// The steps of the agent's last to-do list that it did not tick off.
strings open_steps_of(const session& source) {
  for (const auto& call : source.events | std::views::reverse) {
    const auto tool = lower(call.tool);
    if (call.role != event_role::tool_use || call.sidechain ||
        !(contains(tool, "todo") || tool == "update_plan"))
      continue;
    const auto input = json::parse_or_null(call.content);
    strings steps;
    for (const auto& item : input[input["plan"].is_array() ? "plan" : "todos"].items())
      if (const auto status = item["status"].text();
          (status == "pending" || status == "in_progress") && steps.size() < most_listed)
        steps.push_back("To do: " + excerpt_of(item["content"].text() + item["step"].text() +
                                               item["description"].text()));
    return steps;
  }
  return {};
}

std::string edited_files(const episodes::story& told) {
  strings paths;
  for (const auto number : told.edits | std::views::reverse)
    for (const auto& path : told.source.events[number].paths)
      if (const auto inside = fs::path{path}.lexically_proximate(told.source.meta.cwd).string();
          paths.size() < most_listed && !inside.starts_with(".."))
        add_once(paths, excerpt_of(inside));
  return paths.empty() ? "" : "Edited: " + join(paths, ", ");
}

/// The last request that says what it is about, as "go on" does not.
std::string_view last_request(const episodes::story& told) {
  for (const auto& each : told.turns | std::views::reverse)
    if (split(head_bytes(each.prompt, longest_quotation)).size() > 3)
      return each.prompt;
  return told.turns.back().prompt;
}

/// Empty if the session finished what it did last.
strings loose_ends(const episodes::story& told) {
  strings lines;
  add_once(lines, interruption_of(told));
  add_once(lines, failure_of(told, !lines.empty()));
  auto tasks = dream::extract::loose_ends_of(told.turns.back());
  keep_first(tasks, most_listed);
  for (const auto& list : {tasks, open_steps_of(told.source)})
    for (const auto& line : list)
      add_once(lines, line);
  if (lines.empty())
    return lines;
  lines.insert(lines.begin(),
               format("A session of {} ended unfinished. It was last asked: \"{}\"",
                      one_line(told.source.meta.tool), excerpt_of(last_request(told))));
  add_once(lines, edited_files(told));
  std::erase_if(lines, [](const std::string& line) { return redact::screen(line).has_value(); });
  return lines;
}

/// Whether somebody wrote a handover in the session's last turn, or since. That says it better.
bool was_handed_over(const episodes::story& told, const repo_ref& repo) {
  const auto written = storage::stamp_of(repo.root / config::layout::handover);
  return written && written->modified() >= told.source.events[told.turns.back().event].time;
}

}  // namespace

result<decision<kept_report>> decide(const session_end_request& request, const workspace& where) {
  const auto repo = where.repo();
  const auto file = repo.root / config::layout::automatic_handover;
  decision<kept_report> decided{.report = {request.session, file}};
  const auto stored = storage::find_session(repo, request.session);
  if (!stored)
    return decided;
  GITMEM_TRY(const auto source, storage::read_session(repo, *stored));
  const auto told = episodes::read_story(source, where.project.checkout);
  if (told.turns.empty() || source.events.empty())
    return decided;
  const auto lines = was_handed_over(told, repo) ? strings{} : loose_ends(told);
  GITMEM_TRY(const auto before, storage::read_file_or_empty(file));
  const auto mark =
      format("<!-- automatic, for the session {} -->\n", json{request.session}.dump());

  changeset changes{repo, "umx: write a handover"};
  if (!lines.empty()) {
    const auto text = notes::encode_handover("- " + join(lines, "\n- "), where.now) + mark;
    changes.operations.emplace_back(put_file{config::layout::automatic_handover, text, before});
  } else if (!before.empty()) {
    // A session that began with this handover and then did work has taken it up.
    const auto written = notes::parse_handovers(before, {});
    const bool took_it_up =
        !written.empty() && written.front().time <= source.meta.started && !told.edits.empty();
    if (took_it_up || contains(before, mark))
      changes.operations.emplace_back(
          remove_file{config::layout::automatic_handover, before.size()});
  }
  if (!changes.operations.empty())
    decided.changes.push_back(std::move(changes));
  return decided;
}

}  // namespace gitmem::edit
