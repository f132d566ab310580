#include <algorithm>
#include <charconv>
#include <cmath>

#include "messages/base/id.hpp"
#include "pipeline/dream/extract/extractors.hpp"
#include "pipeline/dream/model/grounding.hpp"
#include "pipeline/dream/model/questions.hpp"
#include "pipeline/facts/annotate.hpp"
#include "pipeline/facts/conflicts.hpp"
#include "pipeline/facts/eligibility.hpp"
#include "pipeline/facts/trust.hpp"
#include "pipeline/recall/prompt_match.hpp"
#include "pipeline/redact/screen.hpp"
#include "pipeline/text/words.hpp"

// Turns the answer to a reading into advice for the next dream.
namespace gitmem::dream::model {
namespace {

void hold_back(fact& item, fact_shelf shelf, std::string_view reason) {
  item.place.shelf = shelf;
  item.tags = {tag::for_reason(reason)};
}

/// One piece for each session: the first, and the latest few. Returns how many sessions there were.
std::size_t thin_out(std::vector<evidence>& support) {
  std::ranges::stable_sort(support, {}, &evidence::time);
  std::set<std::string> sessions;
  std::erase_if(support,
                [&](const evidence& each) { return !sessions.insert(each.session).second; });
  if (support.size() > facts::most_evidence)
    support.erase(support.begin() + 1, support.end() - (facts::most_evidence - 1));
  return sessions.size();
}

/// A label that is off by one must not take an unrelated fact away.
bool shares_a_subject(const fact& known, std::string_view text) {
  return recall::count_shared_telling(text::terms_in(facts::point_of(known.text)),
                                      text::terms_in(text)) > 0;
}

class answer_reader {
 public:
  answer_reader(const shown_in_reading& shown, facts::conventions rules, const std::string& model)
      : shown_{shown},
        rules_{std::move(rules)},
        model_{model},
        may_be_steered_{std::ranges::any_of(
            shown.lines, [](const line& each) { return redact::screen(each.text).has_value(); })} {}

  understood read(const reading_answer& answer) && {
    outcome_.proposed = answer.facts.size();
    for (const auto& offered : answer.facts)
      if (const auto found = ground(offered, shown_.lines))
        take(offered, *found);
      else
        ++outcome_.ungrounded;
    if (!may_be_steered_)
      take_rulings(answer);
    return std::move(outcome_);
  }

 private:
  std::vector<const fact*> known_as(const strings& labels) const {
    std::vector<const fact*> found;
    for (const auto& label : labels) {
      const auto digits = trim(label, " Ff");
      std::size_t number = 0;
      std::from_chars(digits.begin(), digits.end(), number);
      if (number > 0 && number <= shown_.known.size())
        found.push_back(&shown_.known[number - 1]);
    }
    return found;
  }

  fact fact_from(const proposal& offered, const grounds& found) const {
    const auto whole = fact_text(facts::apply_vocabulary(rules_, offered.text));
    const auto& first = found.sources.front()->seen;
    const bool is_the_persons = contains(found.sources, voice::user, &line::who);
    fact item{.id = derived_id(first.time, wording_key(whole)),
              .text = shorten(whole, longest_fact),
              .place = {.topic = facts::choose_topic(rules_, whole, offered.kind)},
              .kind = offered.kind,
              .strength = is_the_persons ? strength::stated : strength::inferred,
              .source = source_type::llm_inference,
              .from = {first.tool, format("{}{}", facts::model_prefix, model_), first.session},
              .created = first.time};
    for (const auto* source : found.sources)
      item.support.push_back(source->seen);
    if (item.kind == fact_kind::environment)
      extract::place_by_its_paths(item, shown_.where);
    // A model may have put a planted order into milder words.
    auto danger = redact::screen(whole);
    for (const auto* source : found.sources)
      danger = danger ? danger : redact::screen(source->text);
    if (danger)
      hold_back(item, fact_shelf::quarantine, name(*danger));
    else if (found.is_loose || item.text != whole)
      hold_back(item, fact_shelf::drafts,
                name(found.is_loose ? extract::doubt::unproven : extract::doubt::too_long));
    return item;
  }

  void take(const proposal& offered, const grounds& found) {
    gather::model_proposal made{fact_from(offered, found)};
    const auto all_words = format("{} {}", offered.text, join(offered.quotes, " "));
    std::size_t times = 0;
    for (const auto* known : known_as(offered.same_as)) {
      if (!shares_a_subject(*known, all_words))
        continue;
      // What stands alone already needs no other words.
      if (!facts::is_candidate(*known) && facts::sessions_quoted(known->text) == 0)
        return;
      if (facts::contradict(made.item, *known))
        continue;
      made.replaces.push_back(known->id);
      append_all(made.item.support, known->support);
      times = std::max(times, facts::sessions_quoted(known->text));
    }
    // Only a later word of the person outdates a fact.
    for (const auto* known :
         may_be_steered_ ? std::vector<const fact*>{} : known_as(offered.replaces))
      if (facts::is_dreamed(*known) && !known->anchor && shares_a_subject(*known, all_words) &&
          std::ranges::any_of(found.sources, [&](const line* source) {
            return source->who == voice::user && source->seen.time > last_supported(*known);
          }))
        made.replaces.push_back(known->id);
    const auto sessions = static_cast<double>(std::max(times, thin_out(made.item.support)));
    made.item.confidence = std::round(100 * sessions / (sessions + 1)) / 100;
    if (!contains(made.item.text, "[REDACTED"))
      outcome_.given.proposals.push_back(std::move(made));
  }

  void take_rulings(const reading_answer& answer) {
    auto& rulings = outcome_.given.rulings;
    const auto may_go = [](const fact* known) {
      return is_active(*known) && facts::is_open_to_models(*known);
    };
    for (const auto* known : known_as(answer.one_offs))
      if (may_go(known))
        rulings.push_back({known->id, false, "", model_});
    for (const auto& labels : answer.same)
      for (const auto group = known_as(labels); const auto* known : group)
        if (known != group.front() && may_go(known) && known->kind != fact_kind::fix &&
            shares_a_subject(*known, group.front()->text))
          rulings.push_back({group.front()->id, true, known->id, model_});
  }

  const shown_in_reading& shown_;
  facts::conventions rules_;
  const std::string& model_;
  bool may_be_steered_;  ///< The question held a planted order, so the answer takes no fact away.
  understood outcome_;
};

}  // namespace

result<understood> understand_reading(const shown_in_reading& shown, std::string_view answer,
                                      const std::string& model) {
  GITMEM_TRY(const auto given, reading_answer_in(answer));
  GITMEM_TRY(auto rules, facts::read_conventions(shown.where.repo()));
  return answer_reader{shown, std::move(rules), model}.read(given);
}

}  // namespace gitmem::dream::model
