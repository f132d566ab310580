#include <algorithm>
#include <cctype>
#include <map>

#include "pipeline/edit/approval.hpp"
#include "pipeline/edit/decide.hpp"
#include "pipeline/facts/contradictions.hpp"
#include "pipeline/facts/edits.hpp"
#include "pipeline/facts/precedence.hpp"
#include "pipeline/facts/trust.hpp"
#include "pipeline/facts/wording.hpp"
#include "pipeline/notes/doubles.hpp"
#include "storage/index/terms.hpp"

namespace gitmem::edit {
namespace {

constexpr auto idle_words = names("a", "an", "the", "please", "always", "we", "you", "our", "just",
                                  "remember", "note", "that", "here");

/// A sentence's words in their order, without endings and those that add nothing. Order counts,
/// since "pnpm before build" is not "build before pnpm", and so does every sign inside a word.
std::string sentence_key(std::string_view text) {
  std::string key;
  const auto wording = wording_key(text);
  for (const auto typed : split(wording)) {
    const auto word = typed.substr(0, typed.find_last_not_of(",.:;!") + 1);
    const bool is_plain =
        std::ranges::all_of(word, [](unsigned char c) { return std::isalpha(c) != 0; });
    if (!contains(idle_words, word))
      key.append(is_plain ? join(storage::terms_of(word), " ") : word).push_back(' ');
  }
  return key;
}

/// Equal for facts that hold in the same places. The user's hold wherever the project's do.
std::string standing_key(fact item) {
  if (item.place.scope == fact_scope::user)
    item.place = {};
  const auto& [env, os, machine, branch] = item.applies_to;
  return format("{}|{}|{}|{}|{}|{}|", facts::reach_of(item.place), env, os, machine, branch,
                item.task ? name(*item.task) : "");
}

/// The survivor gets all that spoke for the repeat, and all that brought it to mind.
void absorb(fact& survivor, const fact& repeat) {
  for (const auto& seen : repeat.support) {
    auto restatement = repeat;
    restatement.support = {seen};
    survivor = facts::with_support(std::move(survivor), restatement);
  }
  survivor.strength = std::max(survivor.strength, repeat.strength);
  survivor.verified = std::max(survivor.verified, repeat.verified);
  survivor.last_verified = std::max(survivor.last_verified, repeat.last_verified);
  if (!survivor.kind)
    survivor.kind = repeat.kind;
  if (survivor.guard.empty())
    survivor.guard = repeat.guard;
  for (const auto cues :
       {&triggers::commands, &triggers::complies, &triggers::paths, &triggers::errors})
    for (const auto& trigger : repeat.cues.*cues)
      add_once(survivor.cues.*cues, trigger);
  for (const auto& label : repeat.tags)
    if (label != tag::untrusted)
      add_once(survivor.tags, label);
}

class deduplicator {
 public:
  explicit deduplicator(const workspace& where) : where_{where} {}

  /// Facts must come in the order of their claim to survive.
  void take(const fact& item) {
    const auto standing = standing_key(item);
    const auto words = standing + sentence_key(item.text);
    const auto claim =
        item.subject.empty() ? "" : format("{}{}\n{}", standing, item.subject, item.value);
    auto* survivor = same_as(item, words, claim);
    if (survivor != nullptr && may_join(*survivor, item)) {
      join_into(*survivor, item);
      return;
    }
    auto& kept = survivors_.insert_or_assign(item.id, item).first->second;
    by_words_.emplace(words, &kept);
    if (!claim.empty())
      by_claim_.emplace(claim, &kept);
  }

  facts::fact_edits edits;
  merge_report report;

 private:
  fact* same_as(const fact& item, const std::string& words, const std::string& claim) const {
    constexpr std::size_t most_compared = 32;
    if (const auto found = by_words_.find(words); found != by_words_.end())
      return found->second;
    std::size_t compared = 0;
    for (auto [at, end] = by_claim_.equal_range(claim); at != end && ++compared <= most_compared;
         ++at)
      if (facts::gist{item.text}.restates(facts::gist{at->second->text}))
        return at->second;
    return nullptr;
  }

  bool may_join(const fact& survivor, const fact& repeat) const {
    const bool crosses = survivor.place.repo != repeat.place.repo;
    // A project's repeat of a user's fact must not take anything with it.
    const bool is_covered = survivor.strength >= repeat.strength && repeat.guard.empty() &&
                            repeat.place.shelf != fact_shelf::principles;
    return !(where_.asked_by == origin::agent && is_confirmed(repeat)) &&
           (!crosses || is_covered) &&
           (repeat.guard.empty() || survivor.guard.empty() || repeat.guard == survivor.guard) &&
           !contains(survivor.conflicts_with, repeat.id);
  }

  void join_into(fact& survivor, const fact& repeat) {
    auto replaced = repeat;
    const bool crosses = survivor.place.repo != repeat.place.repo;
    if (crosses) {
      replaced.superseded_by = survivor.id;
    } else {
      const auto before = survivor;
      absorb(survivor, repeat);
      supersede(survivor, replaced);
      edits.revise(before, survivor);
    }
    edits.revise(repeat, std::move(replaced));
    report.settled.push_back({survivor.id, survivor.text, repeat.id, repeat.text,
                              crosses ? "holds in every project" : "says the same"});
  }

  const workspace& where_;
  std::map<std::string, fact> survivors_;
  std::map<std::string, fact*> by_words_;
  std::multimap<std::string, fact*> by_claim_;
};

}  // namespace

result<decision<merge_report>> decide(const dedupe_request& request, const workspace& where) {
  GITMEM_TRY(const auto memory, storage::memory::open(where));
  GITMEM_TRY(auto facts, memory.facts({}));
  std::ranges::stable_sort(facts, std::greater{}, [&](const fact& item) {
    return std::tuple{item.place.repo == repo_kind::user,
                      item.place.shelf == fact_shelf::principles, item.strength,
                      facts::trust(item, where.settings)};
  });
  deduplicator joined{where};
  for (const auto& item : facts)
    joined.take(item);
  const auto message = format("umx: dedupe, {} joined", joined.report.settled.size());
  decision<merge_report> decided{joined.edits.changesets(where, message), std::move(joined.report)};
  if (auto doubles = notes::merge_doubles(where); !doubles.settled.empty()) {
    decided.changes.push_back({where.repo(), "umx: dedupe notes", std::move(doubles.operations)});
    append_all(decided.report.settled, std::move(doubles.settled));
  }
  if (request.dry_run)
    decided.changes.clear();
  return decided;
}

}  // namespace gitmem::edit
