#include "pipeline/sync/fact_merge.hpp"

#include <algorithm>

#include "pipeline/facts/sameness.hpp"
#include "storage/codec/fact_line.hpp"
#include "storage/codec/records.hpp"
#include "storage/state/removals.hpp"

namespace gitmem::sync {
namespace {

/// When the ledger last said each thing of one id.
struct fate {
  timestamp restored;
  timestamp retracted;
  timestamp dreamed_away;
  timestamp removed;  ///< On purpose, or for a reason of a later release.

  bool operator==(const fate&) const = default;
};
using fates = std::map<std::string, fate, std::less<>>;

timestamp fate::* slot_for(const std::string& action) {
  using enum removal_reason;
  const auto reason = from_name<removal_reason>(action);
  if (reason == retract)
    return &fate::retracted;
  if (reason == prune || reason == merge || reason == withdraw)
    return &fate::dreamed_away;
  return action == storage::restoration ? &fate::restored : &fate::removed;
}

fates fates_in(std::string_view ledger) {
  fates found;
  for (const auto& record : storage::parse_records(ledger)) {
    auto& last = found[record["id"].text()].*slot_for(record["action"].text());
    last = std::max(last, record["ts"].time().value_or(last));
  }
  return found;
}

fate fate_of(const fates& all, const std::string& id) {
  const auto found = all.find(id);
  return found == all.end() ? fate{} : found->second;
}

/// Decides on the facts that only one side has.
class removal_judge {
 public:
  explicit removal_judge(const removal_records& records)
      : before_{fates_in(records.ledger_before)}, after_{fates_in(records.ledger)} {
    for (const auto& stone : storage::parse_tombstones(records.tombstones)) {
      const bool is_lifted = fate_of(after_, stone.fact_id).restored >= stone.created;
      if (stone.expires || !contains(stone.suppress_from, "gather") || is_lifted)
        continue;
      buried_ids_.insert(stone.fact_id);
      if (!stone.wording.empty()) {
        auto& last = buried_wordings_[stone.wording];
        last = std::max(last, stone.created);
      }
    }
  }

  bool keeps(const fact& item, const fact* base) {
    const auto [restored, retracted, dreamed_away, removed] = fate_of(after_, item.id);
    const auto forgotten = buried_wordings_.find(storage::wording_digest(item.text));
    const bool deleted_by_hand =
        base != nullptr && fate_of(before_, item.id) == fate_of(after_, item.id);
    if (deleted_by_hand || removed > restored || buried_ids_.contains(item.id) ||
        (forgotten != buried_wordings_.end() && forgotten->second >= item.created))
      return false;
    const auto last_removal = std::max(retracted, dreamed_away);
    if (last_removal <= restored)
      return true;
    // What was replaced is not said anyway, and its record tells that its twins are outdated too.
    const bool was_replaced = base != nullptr && is_active(*base) && !is_active(item);
    if ((was_replaced && dreamed_away > retracted) ||
        (facts::is_vouched_since(base, item) &&
         (base != nullptr || last_supported(item) > last_removal))) {
      spared_.insert(item.id);
      return true;
    }
    // What was retracted may be learned again.
    return dreamed_away <= restored && item.revised && item.revised->time > retracted;
  }

  /// A line is dropped, not answered: a restoration would also undo a `forget` still on its way.
  std::string without_overruled(const std::string& ledger) const {
    if (spared_.empty())
      return ledger;
    std::string kept;
    for (const auto line : lines_of(ledger)) {
      const auto record = json::parse_or_null(line);
      const auto slot = slot_for(record["action"].text());
      if (!spared_.contains(record["id"].text()) || slot == &fate::removed ||
          slot == &fate::restored)
        kept.append(line).push_back('\n');
    }
    return kept;
  }

 private:
  fates before_;
  fates after_;
  std::set<std::string> buried_ids_;
  std::map<std::string, timestamp> buried_wordings_;
  std::set<std::string> spared_;
};

/// Two versions of one fact, merged field by field.
class version_merger {
 public:
  version_merger(const fact* base, const fact& ours, const fact& theirs)
      : base_{base},
        leader_{rank_of(ours) >= rank_of(theirs) ? ours : theirs},
        other_{&leader_ == &ours ? theirs : ours},
        merged_{leader_} {}

  void merge_into(fact_map& facts) && {
    if (!facts::have_the_same_wording(leader_, other_) && stands_by_text(leader_) &&
        stands_by_text(other_))
      keep_both_wordings(facts);
    else
      merge_fields();
    facts.insert_or_assign(leader_.id, std::move(merged_));
  }

 private:
  /// A person's word comes first, and then the later one.
  std::tuple<bool, bool, std::optional<revision>, std::string, fact_place> rank_of(
      const fact& item) const {
    return {facts::is_vouched_since(base_, item), is_confirmed(item), item.revised,
            storage::encode_fact(item), item.place};
  }

  bool stands_by_text(const fact& item) const {
    return base_ == nullptr || base_->text != item.text || facts::is_vouched_since(base_, item);
  }

  void keep_both_wordings(fact_map& facts) {
    const auto copy = facts::split_off(other_, merged_);
    facts.emplace(copy.id, copy);  // A side that has this copy already has the last word on it.
  }

  void merge_fields() {
    take_changed(&fact::text, &fact::place, &fact::kind, &fact::source, &fact::subject,
                 &fact::value, &fact::applies_to, &fact::anchor, &fact::cues, &fact::from,
                 &fact::foreign);
    take_greater(&fact::strength, &fact::confidence, &fact::verified, &fact::status, &fact::task,
                 &fact::guard, &fact::supersedes, &fact::superseded_by, &fact::expires,
                 &fact::last_verified);
    merged_.created = std::min(leader_.created, other_.created);
    for (const auto list : {&fact::tags, &fact::corroborating_tools, &fact::corroborating_facts,
                            &fact::conflicts_with})
      unite(list, std::identity{});
    unite(&fact::support,
          [](const evidence& seen) { return std::tie(seen.time, seen.session, seen.event); });
  }

  /// Takes the field from the side that alone has changed it; false if both have.
  template <class Value>
  bool take_if_one_sided(Value fact::* field) {
    const bool leader_kept = base_ != nullptr && leader_.*field == base_->*field;
    if (leader_kept)
      merged_.*field = other_.*field;
    return leader_kept || leader_.*field == other_.*field ||
           (base_ != nullptr && other_.*field == base_->*field);
  }

  void take_changed(auto... fields) { (take_if_one_sided(fields), ...); }

  void take_greater(auto... fields) {
    const auto take = [this](auto field) {
      if (!this->take_if_one_sided(field))
        merged_.*field = std::max(leader_.*field, other_.*field);
    };
    (take(fields), ...);
  }

  template <class Item>
  void unite(std::vector<Item> fact::* field, auto key) {
    if (take_if_one_sided(field))
      return;
    const auto has = [&](const fact* holder, const Item& item) {
      return holder != nullptr && contains(holder->*field, item);
    };
    auto& list = merged_.*field;
    std::erase_if(list, [&](const Item& item) { return has(base_, item) && !has(&other_, item); });
    for (const auto& item : other_.*field)
      if (!has(base_, item) && !has(&leader_, item))
        list.push_back(item);
    std::ranges::sort(list, {}, key);
  }

  const fact* base_;
  const fact& leader_;
  const fact& other_;
  fact merged_;
};

}  // namespace

merged_facts merge_facts(const versions<fact_map>& sides, const removal_records& records) {
  removal_judge removals{records};
  fact_map merged;
  for (const auto& [id, ours] : sides.ours) {
    const auto* base = find_fact(sides.base, id);
    const auto* theirs = find_fact(sides.theirs, id);
    if (theirs == nullptr && !removals.keeps(ours, base))
      continue;
    if (theirs == nullptr || *theirs == ours || (base != nullptr && *theirs == *base))
      merged.insert_or_assign(id, ours);
    else if (base != nullptr && ours == *base)
      merged.insert_or_assign(id, *theirs);
    else
      version_merger{base, ours, *theirs}.merge_into(merged);
  }
  for (const auto& [id, theirs] : sides.theirs)
    if (!sides.ours.contains(id) && removals.keeps(theirs, find_fact(sides.base, id)))
      merged.insert_or_assign(id, theirs);
  facts::reconcile({sides.base, sides.ours, sides.theirs}, merged);
  return {std::move(merged), removals.without_overruled(records.ledger)};
}

}  // namespace gitmem::sync
