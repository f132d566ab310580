#include "pipeline/dream/consolidate/recurrence.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <ranges>

#include "messages/base/id.hpp"
#include "pipeline/dream/extract/extractors.hpp"
#include "pipeline/facts/eligibility.hpp"
#include "pipeline/facts/trust.hpp"
#include "pipeline/shell/purpose.hpp"
#include "pipeline/text/phrase.hpp"
#include "pipeline/text/statement.hpp"

namespace gitmem::dream::consolidate {
namespace {

constexpr text::phrase fragment{"fragment"};
constexpr text::phrase obvious{"obvious"};
constexpr text::phrase of_one_task{"of-one-task"};

// The unit is one session in which the scorer is sure of the words.
constexpr double enough_for_a_rule = 1.25;
constexpr double enough_for_a_draft = 0.7;
/// As an exponent. Many sessions with unsure words count for more than their sum.
constexpr double doubt_forgiven = 0.8;
constexpr double least_weight_of_a_quotation = 0.5;
constexpr double least_weight_of_an_order = 0.3;
constexpr double least_in_common = 0.5;
constexpr double terms_of_a_full_quotation = 4;
constexpr std::ptrdiff_t most_sessions_compared = 200;
constexpr std::size_t fewest_sessions = 2;
constexpr double weight_once_stopped = 0.5;
/// A command is chosen by the last few sessions, so that a new form soon replaces an old one.
constexpr std::size_t sessions_that_choose = 10;

/// What the sightings come to. Without one to quote, nothing.
struct summary {
  const sighting* quoted = nullptr;
  candidate independent;  ///< The oldest first.
  std::string text;
  double weight = 0;
  bool is_enough = true;
  bool fails_every_time = true;
};

/// Two messages with nearly the same words are one prompt, sent again or filled from a template.
bool is_same_message(const sighting& one, const sighting& other) {
  const auto shared = std::ranges::count_if(
      one.message, [&](std::uint16_t hash) { return contains(other.message, hash); });
  const auto most = std::max(std::ssize(one.message), std::ssize(other.message));
  return most > 0 && 8 * shared >= 7 * most;
}

candidate independent_among(candidate sightings) {
  std::ranges::stable_sort(sightings, std::greater{}, &sighting::weight);
  candidate kept;
  for (const auto* each : sightings)
    if (std::ranges::none_of(kept, [&](const sighting* other) {
          return other->seen.session == each->seen.session || is_same_message(*each, *other);
        }))
      kept.push_back(each);
  std::ranges::stable_sort(kept, {}, [](const sighting* each) { return each->seen.time; });
  return kept;
}

/// A fragment cannot be quoted alone, nor can words that point at something. An instruction that
/// names a number or a piece of code was meant for that one.
bool can_be_quoted(const sighting& words, const text::weighted_terms& terms) {
  const bool orders = text::order.find(words.text).value_or(text::span{1}).begin == 0;
  return words.weight >= (orders ? least_weight_of_an_order : least_weight_of_a_quotation) &&
         terms.term_count() > 1 && !text::points.in(words.text) &&
         (words.kind == fact_kind::environment ||
          (!fragment.in(words.text) && !of_one_task.in(words.text)));
}

/// Quotes the words that the most and the surest others bear out, with the least of their own task
/// in them.
summary of_words(const candidate& sightings, const text::meanings& meanings) {
  auto all = independent_among(sightings);
  all.erase(all.begin(), all.end() - std::min(std::ssize(all), most_sessions_compared));
  // A setting is what it was last said to be.
  if (all.back()->kind == fact_kind::environment)
    std::erase_if(all,
                  [latest = text::statement{all.back()->text}.value_key()](const sighting* each) {
                    return text::statement{each->text}.value_key() != latest;
                  });
  std::vector<text::weighted_terms> terms;
  for (const auto* each : all)
    terms.emplace_back(each->text, meanings);
  summary best;
  double highest = 0;
  for (std::size_t n = 0; n < all.size(); ++n) {
    summary made{all[n]};
    std::vector<const text::weighted_terms*> alike;
    for (std::size_t other = 0; other < all.size(); ++other)
      if (const auto likeness = terms[n].likeness_to(terms[other]); likeness >= text::alike) {
        alike.push_back(&terms[other]);
        made.independent.push_back(all[other]);
        made.weight += likeness * std::pow(all[other]->weight, doubt_forgiven);
      }
    const auto count = static_cast<double>(alike.size());
    const auto common =
        terms[n].share_common_to(alike, std::clamp(count / 3, std::min(2.0, count), count));
    const auto fullness =
        std::sqrt(std::min(static_cast<double>(terms[n].term_count()), terms_of_a_full_quotation));
    const auto worth = made.weight * std::sqrt(all[n]->weight) * common * fullness;
    if (worth > highest && common >= least_in_common && can_be_quoted(*all[n], terms[n])) {
      highest = worth;
      best = std::move(made);
    }
  }
  if (best.weight < enough_for_a_draft)
    return {};
  best.text = facts::as_quotation(best.quoted->text, best.quoted->kind, best.independent.size());
  best.is_enough = best.independent.size() >= fewest_sessions && best.weight >= enough_for_a_rule;
  return best;
}

summary of_commands(const candidate& sightings) {
  strings recent;
  std::map<std::string_view, candidate> by_form;
  for (const auto* each : sightings | std::views::reverse) {
    add_once(recent, each->seen.session);
    if (recent.size() > sessions_that_choose)
      break;
    by_form[each->text].push_back(each);
  }
  const auto& [form, uses] = *std::ranges::max_element(by_form, {}, [](const auto& each) {
    return std::pair{each.second.size(), -std::ssize(each.first)};
  });
  constexpr auto actions =
      names("Run the tests", "Lint", "Type-check", "Format", "Build", "Check", "Deploy");
  const auto what = from_name<shell::purpose>(uses.front()->key);
  if (!what || uses.size() < fewest_sessions || obvious.is(form))
    return {};
  const auto commands = shell::parse(form);
  const auto folder = commands.empty() ? "" : commands.front().directory;
  return {uses.back(), independent_among(uses),
          format("{}{}{} with `{}`.", actions.at(static_cast<std::size_t>(*what)),
                 folder.empty() ? "" : " in ", folder, form),
          static_cast<double>(uses.size())};
}

summary of_mistakes(const candidate& sightings) {
  // One with its cure, then the commonest, then the latest.
  const auto* best =
      *std::ranges::max_element(sightings | std::views::reverse, {}, [&](const sighting* each) {
        return std::pair{each->weight, std::ranges::count(sightings, each->text, &sighting::text)};
      });
  summary made{best, independent_among(sightings), best->text};
  for (const auto* each : made.independent)
    made.weight += each->weight;
  made.fails_every_time =
      std::ranges::all_of(sightings, [](const sighting* each) { return each->worked_in.empty(); });
  const bool has_stopped = sightings.back()->worked_in.size() == sessions_that_disprove;
  if (made.weight < 1 || (has_stopped && (best->weight < 1 || made.independent.size() == 1)))
    return {};
  if (!made.fails_every_time)
    made.text = extract::as_intermittent(made.text);
  if (has_stopped)
    made.weight = weight_once_stopped;
  return made;
}

std::optional<fact> fact_from(const std::string& id, const candidate& sightings,
                              const gather::gathered& dream, const text::meanings& meanings) {
  if (sightings.empty())
    return std::nullopt;
  const auto kind = sightings.front()->kind;
  const auto made = kind == fact_kind::command ? of_commands(sightings)
                    : kind == fact_kind::fix   ? of_mistakes(sightings)
                                               : of_words(sightings, meanings);
  if (made.quoted == nullptr)
    return std::nullopt;
  const auto& quoted = *made.quoted;
  const bool is_words = quoted.key.empty();
  fact item{.id = kind == fact_kind::command ? derived_id({}, id + made.text) : id,
            .text = shorten(made.text, longest_fact),
            .place = {.topic = facts::choose_topic(dream.rules, made.text, quoted.kind)},
            .kind = quoted.kind,
            .confidence = std::round(100 * made.weight / (made.weight + 1)) / 100,
            .source = is_words ? source_type::user_prompt : source_type::tool_output,
            .subject = is_words ? "" : format("{} for {}", name(kind), quoted.key),
            .value = kind == fact_kind::command ? quoted.text
                     : is_words                 ? ""
                                                : "seen",
            .cues = quoted.cues,
            .from = {quoted.seen.tool, format("{}{}", facts::seen_prefix, name(quoted.kind)),
                     quoted.seen.session},
            .created = made.independent.front()->seen.time};
  if (!made.fails_every_time)
    item.cues.commands.clear();
  for (const auto* each : made.independent)
    item.support.push_back(each->seen);
  if (item.support.size() > facts::most_evidence)
    item.support.erase(item.support.begin() + 1, item.support.end() - (facts::most_evidence - 1));
  if (item.support.size() >= fewest_sessions && made.is_enough) {
    item.strength = strength::supported;
    item.verified = verification::corroborated;
  }
  if (item.kind == fact_kind::environment)
    extract::place_by_its_paths(item, dream.where);
  if (!made.is_enough) {
    item.place.shelf = fact_shelf::drafts;
    item.tags = {tag::for_reason(name(extract::doubt::may_be_one_off))};
  }
  return item;
}

}  // namespace

std::optional<fact> fact_of(const std::string& id, const candidate& sightings,
                            const gather::gathered& dream, const text::meanings& meanings) {
  auto users = sightings;
  const bool has_others = std::erase_if(users, std::mem_fn(&sighting::by_others)) > 0;
  auto own = fact_from(id, users, dream, meanings);
  if (!has_others || (own && is_active(*own)))
    return own;
  auto shared = fact_from(id, sightings, dream, meanings);
  if (!shared || !is_active(*shared))
    return own;
  shared->place.shelf = fact_shelf::drafts;
  shared->tags = {tag::for_reason(name(extract::doubt::said_by_others))};
  return shared;
}

}  // namespace gitmem::dream::consolidate
