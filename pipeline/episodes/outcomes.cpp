#include <algorithm>
#include <ranges>

#include "config/json.hpp"
#include "pipeline/episodes/parts.hpp"
#include "pipeline/shell/output.hpp"
#include "pipeline/text/phrase.hpp"
#include "pipeline/text/words.hpp"

// What the agent reported, what it took for the cause, and what it left undone.
namespace gitmem::episodes {
namespace {

constexpr text::phrase names_a_cause{"names-a-cause"};
constexpr text::phrase offers_more{"offers-more"};
constexpr text::phrase left_undone{"unfinished"};
constexpr text::phrase postpones{"postpones"};
constexpr text::phrase explains{"explains"};
constexpr text::phrase reports_a_problem{"reports-a-problem"};
constexpr text::phrase narrates{"narration"};

constexpr std::size_t longest_report = 200;
constexpr std::size_t fewest_words_of_a_report = 6;
constexpr std::size_t fewest_terms_of_a_cause = 4;
constexpr std::size_t most_next_steps = 4;

/// The sentences of the message with which the agent ended the turn.
std::span<const text::sentence> closing_message(const turn& current) {
  const auto& replies = current.replies;
  if (replies.empty())
    return {};
  return {std::ranges::find(replies, replies.back().event, &text::sentence::event), replies.end()};
}

bool is_a_report(const text::sentence& reply) {
  const auto& words = reply.words.own_words();
  return reply.words.word_count() >= fewest_words_of_a_report && !words.ends_with(':') &&
         !words.ends_with("：") && !words.ends_with('?') && !narrates.in(words);
}

bool ends_with_a_commit(const stretch& work) {
  auto backwards = work.events() | std::views::reverse;
  const auto call = std::ranges::find(backwards, event_role::tool_use, &event::role);
  return call != backwards.end() &&
         (contains(call->command, "git commit") || contains(call->command, "git push"));
}

/// How the last turn broke off, if the agent never got to its answer.
std::string interruption_of(const stretch& work) {
  auto backwards = work.events() | std::views::reverse;
  const auto last = std::ranges::find(backwards, false, &event::sidechain);
  if (last == backwards.end() || last->role == event_role::assistant)
    return "";
  if (last->role != event_role::user && !ends_with_a_commit(work))
    return "It stopped in the middle of that.";
  // Thanks and farewells need no answer.
  const auto wants_one = [](const text::message_part& said) {
    const auto words = split(said.words.own_words());
    return said.asks || (words.size() > 2 && text::order.is(words.front()));
  };
  return last->role == event_role::user && std::ranges::any_of(work.turns.back().said, wants_one)
             ? format("\"{}\" got no answer.", excerpt_of(last->content, longest_report))
             : "";
}

/// A turn that changed files and then left its last command failing.
std::string failure_left_by(const stretch& work, bool was_interrupted) {
  const auto runs = work.told.runs_of(work.turns.back());
  if (runs.empty() || !runs.back().failed || !(work.turns.back().edits || was_interrupted))
    return "";
  // `grep` also fails when it finds nothing.
  const auto errors = shell::error_lines(runs.back().output);
  return errors.empty() ? ""
                        : format("`{}` still failed, with the output \"{}\".",
                                 excerpt_of(work.told.source.events[runs.back().event].command,
                                            longest_report / 2),
                                 excerpt_of(errors.front(), longest_report));
}

/// The steps of the agent's last to-do list that it did not tick off.
strings open_steps_of(const stretch& work) {
  for (const auto& call : work.events() | std::views::reverse) {
    const auto tool = lower(call.tool);
    if (call.role != event_role::tool_use || call.sidechain ||
        !(contains(tool, "todo") || tool == "update_plan"))
      continue;
    const auto input = json::parse_or_null(call.content);
    strings steps;
    for (const auto& item : input[input["plan"].is_array() ? "plan" : "todos"].items())
      if (const auto status = item["status"].text(); status == "pending" || status == "in_progress")
        steps.push_back("To do: " + excerpt_of(item["content"].text() + item["step"].text() +
                                                   item["description"].text(),
                                               longest_report));
    return steps;
  }
  return {};
}

/// What the closing message calls undone, and the offer with which it ends.
strings loose_ends_of(const turn& last) {
  strings ends;
  const auto closing = closing_message(last);
  for (const auto& reply : closing) {
    const auto& words = reply.words.own_words();
    const bool is_offer = &reply == &closing.back() && offers_more.in(words) &&
                          reply.words.word_count() >= fewest_words_of_a_report;
    if (is_offer || (left_undone.in(words) && is_a_report(reply)))
      if (const auto said = excerpt_of(reply.words.text(), longest_report); !said.empty())
        ends.push_back(format("It {}: \"{}\"", is_offer ? "offered" : "said", said));
  }
  return ends;
}

/// The last plain statement of this kind, unless the person has objected since.
const text::sentence* last_undisputed(const stretch& work, const auto& is_of_the_kind) {
  for (const auto& each : work.turns | std::views::reverse) {
    const auto* next = work.told.after(each);
    if (next != nullptr && next->objects)
      return nullptr;
    for (const auto& reply : each.replies | std::views::reverse)
      if (is_of_the_kind(reply) && is_a_report(reply) && !text::hedge.in(reply.words.own_words()) &&
          text::terms_in(reply.words.text()).size() >= fewest_terms_of_a_cause)
        return &reply;
  }
  return nullptr;
}

}  // namespace

std::string outcome_of(const stretch& work) {
  const bool has_edits = std::ranges::any_of(work.turns, &turn::edits);
  for (const auto& each : work.turns | std::views::reverse)
    if (each.edits || !has_edits)
      for (const auto& reply : closing_message(each))
        if (!reply.listed && is_a_report(reply))
          return excerpt_of(reply.words.text(), longest_report);
  return "";
}

const text::sentence* cause_in(const stretch& work) {
  const auto* named = last_undisputed(work, [](const text::sentence& reply) {
    return names_a_cause.in(reply.words.own_words()) ||
           (names_a_cause.is(reply.heading) && !reply.listed);
  });
  const auto& first = work.turns.front();
  if (named != nullptr || first.is_plan || first.is_brief ||
      !reports_a_problem.in(head_bytes(first.prompt, longest_report * 2)))
    return named;
  return last_undisputed(work, [&](const text::sentence& reply) {
    return reply.event < first.end && !reply.listed && explains.in(reply.words.own_words()) &&
           reply.event == first.replies.back().event;
  });
}

std::string cause_of(const stretch& work) {
  const auto* cause = cause_in(work);
  return cause == nullptr ? "" : excerpt_of(cause->words.text(), longest_report);
}

strings next_steps_of(const stretch& work) {
  // A person who went on to other work has seen how this one ended.
  const bool was_begun = std::ranges::any_of(
      work.events(), [](const event& each) { return each.role != event_role::user; });
  if (!was_begun || work.told.after(work.turns.back()) != nullptr)
    return {};
  strings steps;
  add_once(steps, interruption_of(work));
  add_once(steps, failure_left_by(work, !steps.empty()));
  for (const auto& list : {open_steps_of(work), loose_ends_of(work.turns.back())})
    for (const auto& step : list)
      add_once(steps, step);
  keep_first(steps, most_next_steps);
  return steps;
}

strings postponed_in(const stretch& work) {
  strings sentences;
  for (const auto& each : work.turns) {
    // Where the agent set to work, the words were a request.
    if (each.is_plan || each.is_brief || each.first_tool_call != std::string::npos)
      continue;
    for (const auto& said : each.said)
      if (!said.asks && postpones.in(said.words.own_words()) &&
          text::terms_in(said.words.text()).size() >= fewest_terms_of_a_cause)
        add_once(sentences, excerpt_of(said.words.text(), longest_report));
  }
  keep_first(sentences, most_next_steps);
  return sentences;
}

}  // namespace gitmem::episodes
