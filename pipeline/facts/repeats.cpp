#include "pipeline/facts/repeats.hpp"

#include <algorithm>
#include <map>

#include "pipeline/facts/links.hpp"
#include "pipeline/facts/sameness.hpp"
#include "pipeline/facts/trust.hpp"
#include "pipeline/text/statement.hpp"
#include "pipeline/text/words.hpp"

namespace gitmem::facts {
namespace {

/// Order counts, since "pnpm before build" is not "build before pnpm".
std::string sentence_key(const fact& item) {
  std::string key;
  for (const auto& word : text::words_in_order(item.text))
    key.append(text::stem_of(word)).push_back(' ');
  return key;
}

/// Equal for facts that hold in the same places. The user's hold wherever the project's do.
std::string standing_key(const fact& item) {
  const fact placed{.place = item.place.scope == fact_scope::user ? fact_place{} : item.place,
                    .applies_to = item.applies_to};
  return circumstances_of(placed).append(item.task ? name(*item.task) : "") + '\n';
}

/// The kept fact gets all that spoke for the repeat, and all that brought it to mind.
void absorb(fact& kept, const fact& repeated) {
  for (const auto& seen : repeated.support) {
    auto restatement = repeated;
    restatement.support = {seen};
    kept = with_support(std::move(kept), restatement);
  }
  kept.strength = std::max(kept.strength, repeated.strength);
  kept.verified = std::max(kept.verified, repeated.verified);
  kept.last_verified = std::max(kept.last_verified, repeated.last_verified);
  if (!kept.kind)
    kept.kind = repeated.kind;
  if (kept.guard.empty())
    kept.guard = repeated.guard;
  for (const auto cues :
       {&triggers::commands, &triggers::complies, &triggers::paths, &triggers::errors})
    for (const auto& trigger : repeated.cues.*cues)
      add_once(kept.cues.*cues, trigger);
  for (const auto& label : repeated.tags)
    if (label != tag::untrusted)
      add_once(kept.tags, label);
}

class repeat_finder {
 public:
  explicit repeat_finder(const workspace& where) : where_{where} {}

  /// Facts must come in the order of their claim to be kept.
  void take(const fact& item) {
    const auto standing = standing_key(item);
    const auto sentence = standing + sentence_key(item);
    const auto value = subject_and_value_of(item);
    const auto* kept = first_under(sentence, item, [](const fact&) { return true; });
    if (kept == nullptr && !value.empty())
      kept = first_under(standing + value, item, [&](const fact& other) {
        return restates(text::statement{item.text}, text::statement{other.text});
      });
    if (kept != nullptr) {
      found.push_back({kept, &item});
      if (!item.guard.empty())
        inherited_guards_.emplace(kept, item.guard);
      return;
    }
    kept_.emplace(sentence, &item);
    if (!value.empty())
      kept_.emplace(standing + value, &item);
  }

  std::vector<repeat> found;

 private:
  const fact* first_under(const std::string& key, const fact& item, auto is_alike) const {
    constexpr std::size_t most_compared = 32;
    auto at = kept_.lower_bound(key);
    for (std::size_t n = 0; n < most_compared && at != kept_.end() && at->first == key; ++n, ++at)
      if (may_join(*at->second, item) && is_alike(*at->second))
        return at->second;
    return nullptr;
  }

  bool may_join(const fact& kept, const fact& item) const {
    const auto inherited = inherited_guards_.find(&kept);
    const auto& guard = inherited == inherited_guards_.end() ? kept.guard : inherited->second;
    // A project's repeat of a user's fact must not take anything with it.
    const bool is_covered = kept.strength >= item.strength && item.guard.empty() &&
                            item.place.shelf != fact_shelf::principles;
    return kept.id != item.id && !(where_.asked_by == origin::agent && is_confirmed(item)) &&
           (kept.place.repo == item.place.repo || is_covered) &&
           (item.guard.empty() || guard.empty() || item.guard == guard) &&
           (!are_marked_in_conflict(kept, item) || have_the_same_wording(kept, item));
  }

  const workspace& where_;
  std::multimap<std::string, const fact*> kept_;  ///< By sentence, and by subject and value.
  std::map<const fact*, std::string> inherited_guards_;
};

}  // namespace

std::vector<repeat> find_repeats(const std::vector<fact>& facts, const workspace& where) {
  std::vector<const fact*> ranked;
  ranked.reserve(facts.size());
  for (const auto& item : facts)
    ranked.push_back(&item);
  std::ranges::stable_sort(ranked, std::greater{}, [&](const fact* item) {
    return std::tuple{item->place.repo == repo_kind::user,
                      item->place.shelf == fact_shelf::principles, item->strength,
                      trust(*item, where.settings)};
  });
  repeat_finder finder{where};
  for (const auto* item : ranked)
    finder.take(*item);
  return std::move(finder.found);
}

void join_repeat(fact& kept, fact& repeated) {
  if (kept.place.repo != repeated.place.repo) {
    give_way(repeated, kept);
    return;
  }
  absorb(kept, repeated);
  supersede(kept, repeated);
}

}  // namespace gitmem::facts
