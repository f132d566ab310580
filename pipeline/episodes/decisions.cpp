#include <algorithm>

#include <re2/re2.h>

#include "config/json.hpp"
#include "pipeline/episodes/parts.hpp"
#include "pipeline/text/phrase.hpp"

// A person's picks among the options that an agent offered, with its question tool or in a list.
namespace gitmem::episodes {
namespace {

constexpr std::size_t longest_option = 140;
constexpr std::size_t longest_pick = 200;
constexpr std::size_t most_decisions = 12;

struct option {
  std::string name;  ///< Its label, letter or number.
  std::string text;
  std::string description;
};

episode_decision decision_among(const std::vector<option>& options, const option* picked,
                                std::string_view question) {
  episode_decision made{.question = excerpt_of(question, longest_option)};
  for (const auto& each : options)
    if (&each == picked) {
      made.answer = excerpt_of(each.text, longest_option);
      made.reason = excerpt_of(each.description, longest_option);
    } else {
      made.rejected.push_back(excerpt_of(each.text, longest_option));
    }
  return made;
}

/// The answers follow the call as the person's messages, in the order of the questions.
void add_answers(const event& call, std::span<const event> later,
                 std::vector<episode_decision>& all) {
  auto answer = later.begin();
  for (const auto& asked : json::parse_or_null(call.content)["questions"].items()) {
    answer = std::find_if(answer, later.end(),
                          [](const event& each) { return each.role != event_role::tool_result; });
    if (answer == later.end() || answer->role != event_role::user)
      return;
    std::vector<option> options;
    for (const auto& each : asked["options"].items())
      options.push_back({each["label"].text(), each["label"].text(), each["description"].text()});
    const auto picked = std::ranges::find(options, answer->content, &option::name);
    all.push_back(decision_among(options, picked == options.end() ? nullptr : &*picked,
                                 asked["question"].text()));
    // Several may have been picked.
    std::erase_if(all.back().rejected,
                  [&](const std::string& label) { return contains(answer->content, label); });
    all.back().answer = excerpt_of(answer++->content, longest_option);
  }
}

/// A numbered list is a list of steps, unless its items are called options.
std::vector<option> options_in(std::string_view reply) {
  static const RE2 item{R"(^[\s#*-]*(?:(?i:option) ([A-D1-4])\b|([A-D])[).:])[\s*:).—–-]*(.+))"};
  std::vector<option> options;
  for (const auto line : lines_of(reply))
    if (std::string called, lettered, words;
        RE2::PartialMatch(line, item, &called, &lettered, &words) &&
        !contains(options, called + lettered, &option::name))
      options.push_back({called + lettered, replace_all(words, "**", "")});
  return options;
}

std::optional<episode_decision> pick_in(const turn& next, const stretch& work) {
  static const RE2 pick{
      R"((?i)(?:\b(?:option|with) ([a-d1-4])(?:[\s,.]|$)|^([b-d1-4])\b|^(a)\W*$))"};
  const auto& last = *work.told.before(next);
  std::string named;
  std::string alone;
  std::string first;
  if (last.replies.empty() || next.prompt.size() > longest_pick || text::forbids.in(next.prompt) ||
      !RE2::PartialMatch(next.prompt, pick, &named, &alone, &first))
    return std::nullopt;
  const auto options = options_in(work.told.source.events[last.replies.back().event].content);
  const auto picked = std::ranges::find(options, lower(named + alone + first),
                                        [](const option& each) { return lower(each.name); });
  if (options.size() < 2 || picked == options.end())
    return std::nullopt;
  auto made = decision_among(options, &*picked, last.prompt);
  if (const auto why = text::reason.find(next.prompt))
    made.reason = excerpt_of(next.prompt.substr(why->end), longest_option);
  return made;
}

}  // namespace

std::vector<episode_decision> decisions_of(const stretch& work) {
  std::vector<episode_decision> all;
  const auto events = work.events();
  for (std::size_t n = 0; n < events.size(); ++n)
    if (events[n].role == event_role::tool_use && contains(events[n].content, "\"questions\""))
      add_answers(events[n], events.subspan(n + 1), all);
  for (const auto& each : work.turns.subspan(1))
    if (auto made = pick_in(each, work))
      all.push_back(std::move(*made));
  keep_first(all, most_decisions);
  return all;
}

}  // namespace gitmem::episodes
