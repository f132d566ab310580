#include "pipeline/extract/story.hpp"

#include <algorithm>
#include <map>

#include "pipeline/extract/goal.hpp"
#include "pipeline/extract/phrase.hpp"
#include "pipeline/shell/output.hpp"

namespace gitmem::extract {
namespace {

constexpr phrase objection{"objection"};
constexpr phrase machine_prompt{"machine-prompt"};
constexpr phrase takes_back_message{"takes-back-message"};
constexpr phrase injected{"injected"};
constexpr phrase slip{"slip"};

/// People who type write less than this; more is a specification or a paste.
constexpr std::size_t longest_conversation = 1200;
constexpr std::size_t output_opening_bytes = 240;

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

class story_reader {
 public:
  story_reader(const session& source, const fs::path& checkout)
      : told_{.source = source, .checkout = checkout, .turns = {turn{}}} {}

  story read() && {
    const auto& events = told_.source.events;
    for (std::size_t n = 0; n < events.size(); ++n) {
      if (events[n].role == event_role::tool_use)
        read_call(n, events[n]);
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
      std::ranges::move(sentences_of(item.content, number), std::back_inserter(current.replies));
      return;
    }
    const auto opening = replace_all(head_bytes(item.content, output_opening_bytes), "’", "'");
    if (takes_back_message.in(opening))
      current.said.clear();
    current.end = number;
    turn next{.event = number, .prompt = item.content};
    if (!injected.in(opening))
      next.said = clauses_of(item.content);
    apply_amendment(current, next);
    next.objects =
        (!current.replies.empty() || current.first_tool_call < number) && objection.in(opening);
    next.is_brief = item.content.size() > longest_conversation || machine_prompt.in(opening);
    told_.turns.push_back(std::move(next));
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
    if (refused && slip.in(head_bytes(result.content, output_opening_bytes)))
      return;
    run ran{number, with_exports(shell::parse(call.command)), result.content, refused};
    if (std::ranges::any_of(ran.commands, edits_files))
      note_edit(number);
    const bool status_is_known = result.exit_code.has_value();
    // VS Code logs neither a status nor output, so nothing tells that the command worked.
    if (!status_is_known && !refused && result.content.empty())
      return;
    ran.failed |= std::ranges::any_of(ran.commands,
                                      [&](const auto& command) {
                                        return is_goal(command) &&
                                               (command.status_hidden || !status_is_known);
                                      }) &&
                  shell::shows_failure(ran.output);
    if (const auto file = shown_file(ran.commands); file && !refused)
      note_view(number, *file, result.content);
    told_.runs.push_back(std::move(ran));
  }

  void note_edit(std::size_t number) {
    told_.edits.push_back(number);
    told_.turns.back().edits = true;
  }

  void note_view(std::size_t number, const fs::path& named, std::string_view content) {
    const fs::path cwd = told_.source.meta.cwd;
    const auto file = (cwd / named).lexically_normal();
    // A session from another worktree or machine has its own checkout, where it ran.
    for (const auto& root : {told_.checkout, cwd})
      if (const auto inside = file.lexically_relative(root).string();
          !inside.empty() && !inside.starts_with("..") && !inside.starts_with('~')) {
        told_.views.push_back({number, inside, content});
        return;
      }
  }

  story told_;

  std::map<std::string_view, std::size_t> open_calls_;
};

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

std::span<const std::size_t> story::edits_of(const turn& current) const {
  return {std::ranges::lower_bound(edits, current.event),
          std::ranges::lower_bound(edits, current.end)};
}

std::size_t story::first_tool_call() const {
  return std::ranges::min_element(turns, {}, &turn::first_tool_call)->first_tool_call;
}

std::span<const run> story::runs_of(const turn& current) const {
  return {std::ranges::lower_bound(runs, current.event, {}, &run::event),
          std::ranges::lower_bound(runs, current.end, {}, &run::event)};
}

bool story::edited_between(std::size_t first, std::size_t last) const {
  const auto next = std::ranges::upper_bound(edits, first);
  return next != edits.end() && *next <= last;
}

story read_story(const session& source, const fs::path& checkout) {
  return story_reader{source, checkout}.read();
}

}  // namespace gitmem::extract
