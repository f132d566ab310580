#include "pipeline/episodes/story.hpp"

#include <algorithm>
#include <map>

#include "config/json.hpp"
#include "messages/model/episode.hpp"
#include "pipeline/shell/output.hpp"
#include "pipeline/shell/purpose.hpp"
#include "pipeline/text/phrase.hpp"
#include "pipeline/text/words.hpp"

namespace gitmem::episodes {
namespace {

constexpr text::phrase objection{"objection"};
constexpr text::phrase takes_back_message{"takes-back-message"};
constexpr text::phrase not_run{"not-run"};
constexpr text::phrase still_running{"still-running"};

/// People who type write less than this; more is a specification or a paste.
constexpr std::size_t longest_conversation = 1200;
constexpr std::size_t longest_short_message = 500;
constexpr std::size_t output_opening_bytes = 240;
constexpr std::size_t longest_bare_error = 600;
constexpr std::size_t bytes_read_of_an_edit = 4096;

/// `export A=1; make` runs `A=1 make`.
std::vector<shell::command> with_exports(std::vector<shell::command> commands) {
  std::vector<shell::word> exported;
  for (auto& command : commands)
    if (command.words.front().text == "export")
      exported.insert(exported.end(), command.words.begin() + 1, command.words.end());
    else
      command.variables.insert(command.variables.begin(), exported.begin(), exported.end());
  return commands;
}

bool is_instruction_file(const std::string& path) {
  const auto file = lower(fs::path{path}.filename().string());
  return contains(names("claude.md", "agents.md", "gemini.md", "copilot-instructions.md"), file) ||
         contains(path, "/rules/") || contains(path, "/memory/");
}

std::string folder_named_by(const event& call) {
  const auto found = std::ranges::find(call.foreign, "cwd", &foreign_keys::value_type::first);
  return found == call.foreign.end() ? "" : json::parse_or_null(found->second).text();
}

class story_reader {
 public:
  story_reader(const session& source, const fs::path& checkout)
      : told_{.source = source, .checkout = checkout, .turns = {turn{}}} {}

  story read() && {
    const auto& events = told_.source.events;
    for (std::size_t n = 0; n < events.size(); ++n) {
      if (events[n].role == event_role::tool_use)
        read_call(n, events[n]);
      else if (events[n].tool == accepted_plan)
        read_plan(n, events[n]);
      else if (events[n].role == event_role::tool_result)
        read_result(events[n]);
      else if (!events[n].sidechain)
        read_words(n, events[n]);
    }
    told_.turns.back().end = events.size();
    std::ranges::sort(told_.runs, {}, &run::event);
    std::ranges::sort(told_.edits);
    return std::move(told_);
  }

 private:
  void read_words(std::size_t number, const event& item) {
    auto& current = told_.turns.back();
    if (item.role == event_role::assistant) {
      std::ranges::move(text::sentences_of(item.content, number),
                        std::back_inserter(current.replies));
      return;
    }
    const auto opening = replace_all(head_bytes(item.content, output_opening_bytes), "’", "'");
    if (takes_back_message.in(opening))
      current.said.clear();
    current.end = number;
    turn next{.event = number, .prompt = item.content, .said = text::parts_typed_in(item.content)};
    apply_amendment(current, next);
    next.objects =
        (!current.replies.empty() || current.first_tool_call < number) && objection.in(opening);
    next.interrupts = number > 0 && told_.source.events[number - 1].role == event_role::tool_result;
    next.is_brief = item.content.size() > longest_conversation || text::machine_prompt.in(opening);
    told_.turns.push_back(std::move(next));
  }

  void read_plan(std::size_t number, const event& plan) {
    told_.turns.back().end = number;
    told_.turns.push_back(
        {.event = number, .prompt = plan.content, .is_brief = true, .is_plan = true});
  }

  void read_call(std::size_t number, const event& call) {
    auto& current = told_.turns.back();
    current.first_tool_call = std::min(current.first_tool_call, number);
    open_calls_[call.call_id] = number;
  }

  void read_result(const event& result) {
    const auto open = open_calls_.extract(result.call_id);
    if (!open)
      return;
    const auto number = open.mapped();
    const auto& call = told_.source.events[number];
    const bool refused = result.failed || result.exit_code.value_or(0) != 0;
    if (!call.command.empty())
      read_run(number, call, result, refused);
    else if (call.action == tool_action::edit && !refused)
      note_edit(number);
    else if (call.action == tool_action::read && !refused && call.paths.size() == 1)
      note_view(number, call.paths.front(), result.content);
  }

  void read_run(std::size_t number, const event& call, const event& result, bool refused) {
    if (refused && not_run.in(head_bytes(result.content, output_opening_bytes)))
      return;
    run ran{number, with_exports(shell::parse(call.command)), result.content, refused};
    place(ran.commands, call);
    if (std::ranges::any_of(ran.commands, shell::edits_files))
      note_edit(number);
    const bool status_is_known = result.exit_code.has_value();
    // VS Code logs neither a status nor output, so nothing tells that the command worked.
    if (!status_is_known && !refused && result.content.empty())
      return;
    ran.failed |= std::ranges::any_of(ran.commands,
                                      [&](const auto& command) {
                                        return shell::is_goal(command) &&
                                               (command.status_hidden || !status_is_known);
                                      }) &&
                  shell::shows_failure(ran.output);
    // So little output is not a file or a log that merely quotes an error.
    ran.failed |= ran.output.size() <= longest_bare_error && !shell::shown_file(ran.commands) &&
                  !shell::avoidable_error(ran.output).empty();
    ran.worked = !ran.failed && (status_is_known || !trim(ran.output).empty()) &&
                 !still_running.in(head_bytes(ran.output, output_opening_bytes));
    if (const auto file = shell::shown_file(ran.commands); file && !refused)
      note_view(number, *file, result.content);
    told_.runs.push_back(std::move(ran));
  }

  /// Claude Code's shell stays where the last call left it; the others start afresh each time.
  void place(std::vector<shell::command>& commands, const event& call) {
    const auto named = folder_named_by(call);
    const bool persists = told_.source.meta.tool == "claude-code" && !call.sidechain;
    const auto start =
        fs::path{told_.source.meta.cwd} / (named.empty() && persists ? folder_ : named);
    for (auto& command : commands) {
      const auto known = command.directory.find_first_of("~$") == std::string::npos;
      const auto inside = known ? told_.in_checkout(start / command.directory) : std::nullopt;
      if (persists)
        folder_ = inside ? (start / command.directory).lexically_normal().string() : "";
      command.directory = inside.value_or("/");
    }
  }

  void note_edit(std::size_t number) {
    told_.edits.push_back(number);
    auto& current = told_.turns.back();
    const auto& call = told_.source.events[number];
    // Beside other edits, an instruction file is only kept up to date with the work.
    const bool only_writes_down = std::ranges::any_of(call.paths, is_instruction_file) &&
                                  (!current.edits || !current.written_down.empty());
    current.edits = true;
    if (!only_writes_down)
      current.written_down.clear();
    else
      for (const auto line : lines_of(head_bytes(call.content, bytes_read_of_an_edit)))
        if (line.starts_with('+'))
          append_all(current.written_down, text::terms_in(line));
  }

  void note_view(std::size_t number, const fs::path& named, std::string_view content) {
    if (auto inside = told_.in_checkout(told_.source.meta.cwd / named))
      told_.views.push_back({number, std::move(*inside), content});
  }

  story told_;
  std::string folder_;  ///< Of the agent's shell; empty where the session started.
  std::map<std::string_view, std::size_t> open_calls_;
};

/// Agents keep worktrees inside the checkout, as in `.claude/worktrees/NAME`.
std::string_view without_worktree(std::string_view path) {
  constexpr std::string_view folder = "worktrees/";
  const auto at = path.find(folder);
  if (!path.starts_with('.') || at == std::string_view::npos)
    return path;
  return path.substr(std::min(path.find('/', at + folder.size()), path.size()));
}

}  // namespace

const turn& story::turn_at(std::size_t event) const {
  return *(std::ranges::upper_bound(turns, event, {}, &turn::event) - 1);
}

const turn* story::before(const turn& current) const {
  return &current == &turns.front() ? nullptr : &current - 1;
}

const turn* story::after(const turn& current) const {
  return &current == &turns.back() ? nullptr : &current + 1;
}

std::span<const run> story::runs_of(const turn& current) const {
  return {std::ranges::lower_bound(runs, current.event, {}, &run::event),
          std::ranges::lower_bound(runs, current.end, {}, &run::event)};
}

bool story::edited_between(std::size_t first, std::size_t last) const {
  const auto next = std::ranges::upper_bound(edits, first);
  return next != edits.end() && *next <= last;
}

std::optional<std::string> story::in_checkout(const fs::path& path) const {
  for (const auto& root : {checkout, fs::path{source.meta.cwd}})
    if (const auto inside = path.lexically_normal().lexically_relative(root).string();
        !inside.empty() && !inside.starts_with("..") && !inside.starts_with('~'))
      return std::string{trim(inside == "." ? "" : without_worktree(inside), "/")};
  return std::nullopt;
}

strings story::files_edited(std::size_t first, std::size_t end) const {
  strings files;
  for (auto edit = std::ranges::lower_bound(edits, first); edit != edits.end() && *edit < end;
       ++edit)
    for (const auto& path : source.events[*edit].paths)
      add_once(files, in_checkout(fs::path{source.meta.cwd} / path).value_or(""));
  return files;
}

scorer::context story::context_of(const text::passage& words, const text::message_part& said,
                                  const turn& current) const {
  const auto terms = current.written_down.empty() ? strings{} : text::terms_in(words.text());
  return {.opens_session = before(current) == &turns.front(),
          .in_long_message = current.prompt.size() > longest_short_message,
          .listed = said.listed,
          .interrupts = current.interrupts,
          .written_down = terms.size() > 1 &&
                          2 * text::count_shared(terms, current.written_down) > terms.size()};
}

evidence story::evidence_at(std::size_t event) const {
  const auto& meta = source.meta;
  const auto stamped = source.events[event].time;
  return {meta.id, event, stamped == timestamp{} ? meta.started : stamped, meta.tool};
}

story read_story(const session& source, const fs::path& checkout) {
  return story_reader{source, checkout}.read();
}

}  // namespace gitmem::episodes
