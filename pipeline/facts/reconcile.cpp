#include "pipeline/facts/reconcile.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "messages/base/id.hpp"
#include "pipeline/facts/conflicts.hpp"
#include "pipeline/facts/links.hpp"
#include "pipeline/facts/sameness.hpp"
#include "pipeline/facts/trust.hpp"

namespace gitmem::facts {
namespace {

using fact_group = std::vector<fact*>;

/// Of more rivals than this on one side only the newest are linked, so that links stay linear.
constexpr std::size_t most_rivals = 16;

std::string key_by_wording(const fact& item) {
  return item.task && !is_open_task(item) ? "" : circumstances_of(item) + wording_key(item.text);
}

/// Two dreams may find one fact in other words. What somebody saved keeps its own.
std::string key_by_value(const fact& item) {
  const bool was_dreamed = !item.support.empty() && !is_confirmed(item) && !item.task;
  const auto value = was_dreamed ? subject_and_value_of(item) : "";
  return value.empty() ? "" : circumstances_of(item) + value;
}

void absorb_twin(fact& head, const fact& twin) {
  head = with_support(std::move(head), twin);
  if (twin.verified != verification::corroborated)
    head.strength = std::max(head.strength, twin.strength);
  head.guard = std::max(head.guard, twin.guard);
}

bool stands(const fact_map& facts, const std::string& id) {
  const auto* item = find_fact(facts, id);
  return item != nullptr && is_active(*item);
}

class reconciler {
 public:
  reconciler(const merge_sides& sides, fact_map& merged) : sides_{sides}, merged_{merged} {
    for (auto& [id, item] : merged) {
      const auto* ours = find_fact(sides.ours, id);
      const auto* theirs = find_fact(sides.theirs, id);
      const auto* base = find_fact(sides.base, id);
      if (ours != nullptr && theirs != nullptr) {
        if (ours->superseded_by != theirs->superseded_by)
          disputed_.push_back(&item);
      } else if (is_active(item) && base != nullptr) {
        spared_.push_back(&item);
      } else if (is_active(item) && ours != theirs) {
        newcomers_.at(ours != nullptr ? 0 : 1).push_back(&item);
      }
    }
  }

  /// A fact that gave way to one that has since been removed or replaced goes with it if whoever
  /// did that knew of both. Otherwise it stands again, as it would had they met the other way
  /// round.
  void follow_ended_successors() {
    for_each_one_sided_link([this](fact& item, const std::string& next, const fact_map& side) {
      if (!stands(side, next) && stands(sides_.base, next) && !stands(merged_, next))
        item.superseded_by = next;
    });
    for_each_one_sided_link([this](fact& item, const std::string& next, const fact_map& side) {
      if (stands(side, next) && side.at(next).supersedes != item.id && !stands(merged_, next))
        released_.push_back(&item);
    });
    for (auto* item : released_)
      item->superseded_by.clear();
  }

  /// Two successors of one fact. A person's words beat a dream's; otherwise a person must choose.
  void relate_successors() {
    for_each_pair([this](const fact& item) { return item.supersedes.empty() ? "" : root_of(item); },
                  [this](fact& one, fact& other) {
                    auto& weaker = is_confirmed(one) ? other : one;
                    const auto& stronger = is_confirmed(one) ? one : other;
                    if (is_rewording(stronger) && !is_confirmed(weaker))
                      weaker.superseded_by = std::max(weaker.superseded_by, stronger.id);
                    else if (key_by_value(one).empty() || key_by_value(one) != key_by_value(other))
                      open_conflict(one, other);
                  });
  }

  void relate_rivals() {
    for_each_pair(
        [](const fact& item) {
          return item.subject.empty() || item.task ? ""
                                                   : reach_of(item.place) + '\n' + item.subject;
        },
        [](fact& one, fact& other) {
          if (are_in_conflict(one, other))
            open_conflict(one, other);
        });
  }

  /// That one side has joined a fact to its twin must not hide that the other has replaced it.
  void keep_true_successors() {
    for (auto* item : disputed_) {
      const auto is_twin = [&](const std::string& id) {
        const auto* other = find_fact(merged_, id);
        return other != nullptr && have_the_same_wording(*other, *item);
      };
      const auto* base = find_fact(sides_.base, item->id);
      for (const auto* side : {&sides_.ours, &sides_.theirs})
        if (const auto& next = side->at(item->id).superseded_by;
            is_twin(item->superseded_by) && !next.empty() && !is_twin(next) &&
            (base == nullptr || base->superseded_by != next))
          item->superseded_by = next;
    }
  }

  /// A fact that one side replaced while a person confirmed it on the other stands, in conflict.
  void uphold_confirmations() {
    std::map<std::string, fact_group> successors;
    for (const auto& side : newcomers_)
      for (auto* item : side)
        if (!item->supersedes.empty())
          successors[root_of(*item)].push_back(item);
    const auto oppose_successors = [&](fact& item) {
      for (auto* later : successors[root_of(item)])
        open_conflict(item, *later);
    };
    for (auto* item : spared_)
      if (is_confirmed(*item))
        oppose_successors(*item);
    for (auto* item : disputed_) {
      const auto* base = find_fact(sides_.base, item->id);
      const auto upholds = [&](const fact_map& side) {
        const auto& version = side.at(item->id);
        return is_active(version) && is_vouched_since(base, version);
      };
      const auto successor = merged_.find(item->superseded_by);
      if (is_active(*item) || (!upholds(sides_.ours) && !upholds(sides_.theirs)))
        continue;
      item->superseded_by.clear();
      if (successor != merged_.end())
        open_conflict(*item, successor->second);
      oppose_successors(*item);
    }
  }

  /// A conflict between two of one descent passes to a successor that was made unaware of it.
  void hand_down_conflicts() {
    for (const auto& side : newcomers_)
      for (auto* item : side) {
        const auto& maker = sides_.ours.contains(item->id) ? sides_.ours : sides_.theirs;
        for (const auto* earlier : forebears_of(*item))
          for (const auto& id : earlier->conflicts_with)
            if (id != item->id && is_active(*item) && stands(merged_, id) &&
                !knows_conflict(sides_.base, earlier->id, id) &&
                !knows_conflict(maker, earlier->id, id) &&
                root_of(merged_.at(id)) == root_of(*item))
              open_conflict(*item, merged_.at(id));
      }
  }

  /// Two people who settled one conflict each their own way would otherwise lose both facts.
  void break_cycles() {
    for (auto* start : disputed_) {
      fact_group chain{start};
      for (auto next = merged_.find(start->superseded_by);
           next != merged_.end() && !contains(chain, &next->second);
           next = merged_.find(next->second.superseded_by))
        chain.push_back(&next->second);
      if (chain.size() == 1 || chain.back()->superseded_by != start->id)
        continue;
      for (auto* item : chain)
        open_conflict(*item, merged_.at(std::exchange(item->superseded_by, "")));
    }
  }

  void join_twins(std::string (*key_of)(const fact&)) {
    std::map<std::string, fact_group> groups;
    for (auto& [id, item] : merged_)
      if (auto key = key_of(item); !key.empty())
        groups[std::move(key)].push_back(&item);
    for (const auto& [key, group] : groups)
      if (group.size() > 1 && meets_anew(group))
        join_group(group);
  }

 private:
  /// Each fact that has a successor on one side only, unless a person has confirmed it on the
  /// other.
  void for_each_one_sided_link(auto visit) {
    const auto look = [&](fact& item, const fact_map& side, const fact_map& other) {
      const auto* linked = find_fact(side, item.id);
      const auto* unlinked = find_fact(other, item.id);
      if (linked != nullptr && !linked->superseded_by.empty() &&
          (unlinked == nullptr ||
           (is_active(*unlinked) && !is_vouched_since(find_fact(sides_.base, item.id), *unlinked))))
        visit(item, linked->superseded_by, side);
    };
    for (auto& [id, item] : merged_) {
      look(item, sides_.ours, sides_.theirs);
      look(item, sides_.theirs, sides_.ours);
    }
  }

  /// Each of our newcomers with each of theirs that has the same key and other words.
  void for_each_pair(auto key_of, auto relate) {
    std::map<std::string, std::array<fact_group, 2>> groups;
    for (std::size_t side = 0; side < newcomers_.size(); ++side)
      for (auto* item : newcomers_.at(side))
        if (const std::string key = key_of(*item); !key.empty())
          groups[key].at(side).push_back(item);
    for (auto& [key, group] : groups) {
      for (auto& side : group)
        side.erase(side.begin(), side.end() - std::min(std::ssize(side), long{most_rivals}));
      for (auto* one : group[0])
        for (auto* other : group[1])
          if (!have_the_same_wording(*one, *other))
            relate(*one, *other);
    }
  }

  static bool knows_conflict(const fact_map& side, const std::string& one,
                             const std::string& other) {
    const auto* item = find_fact(side, one);
    return item != nullptr && contains(item->conflicts_with, other);
  }

  /// The facts that it descends from, the nearest first.
  std::vector<const fact*> forebears_of(const fact& item) const {
    std::vector<const fact*> line;
    // Edited files can hold a cycle.
    for (const auto* earlier = find_fact(merged_, item.supersedes);
         earlier != nullptr && !contains(line, earlier);
         earlier = find_fact(merged_, earlier->supersedes))
      line.push_back(earlier);
    return line;
  }

  /// Unlike a dream's replacement, a person's rewording keeps the date of what it replaces.
  bool is_rewording(const fact& item) const {
    const auto* earlier = find_fact(merged_, item.supersedes);
    return is_confirmed(item) && (earlier == nullptr || item.created <= earlier->created);
  }

  /// The id of the first fact in its line of descent.
  std::string root_of(const fact& item) const {
    const auto line = forebears_of(item);
    const auto& first = line.empty() ? item : *line.back();
    return first.supersedes.empty() ? first.id : first.supersedes;
  }

  bool has_changed(const fact_group& group, const fact_map& side) const {
    return std::ranges::any_of(group, [&](const fact* item) {
      const auto* version = find_fact(side, item->id);
      const auto* base = find_fact(sides_.base, item->id);
      return version != nullptr && (base == nullptr || *base != *version);
    });
  }

  bool meets_anew(const fact_group& group) const {
    return (has_changed(group, sides_.ours) && has_changed(group, sides_.theirs)) ||
           std::ranges::find_first_of(group, released_) != group.end();
  }

  /// Whether `ended` was replaced after `twin` was last stated. It
  /// reads nothing of the successor but its id, since a third machine may change or remove that.
  static bool outdates(const fact& ended, const fact& twin) {
    const auto successor_made = time_of_id(ended.superseded_by).value_or(ended.created);
    const bool was_reworded = successor_made <= ended.created;
    const auto when = was_reworded && ended.revised ? ended.revised->time : successor_made;
    return (was_reworded || !is_confirmed(twin)) &&
           when > std::max(twin.created, twin.last_verified.value_or(twin.created));
  }

  /// One stays active, and is the successor of the rest. Those that an earlier merge joined take
  /// part again, so that the same one is chosen in any order.
  void join_group(const fact_group& group) const {
    std::map<std::string_view, const fact*> members;
    for (const auto* item : group)
      members.emplace(item->id, item);
    std::map<std::string_view, const fact*> ended;
    for (const auto* item : group)
      if (const auto next = members.find(item->superseded_by);
          !is_active(*item) && (next == members.end() || next->second->supersedes == item->id))
        ended.emplace(item->id, item);

    fact_group living;
    for (auto* item : group) {
      if (ended.contains(item->id) || ended.contains(item->superseded_by))
        continue;
      const auto replaced = std::ranges::find_if(ended, [&](const auto& other) {
        return !members.contains(other.second->superseded_by) && outdates(*other.second, *item);
      });
      if (replaced != ended.end())
        item->superseded_by = replaced->first;
      else
        living.push_back(item);
    }
    if (living.empty())
      return;
    auto& head = **std::ranges::min_element(living, {}, [](const fact* item) {
      return std::tuple{!is_confirmed(*item), item->place.shelf != fact_shelf::principles,
                        item->id};
    });
    head.superseded_by.clear();
    for (auto* twin : living)
      if (twin != &head) {
        twin->superseded_by = head.id;
        absorb_twin(head, *twin);
      }
  }

  const merge_sides& sides_;
  fact_map& merged_;
  std::array<fact_group, 2> newcomers_;  ///< Ours and theirs: active, and unknown to the other.
  fact_group disputed_;                  ///< The sides differ on their successor.
  fact_group released_;                  ///< They stand again.
  fact_group spared_;  ///< One side removed them, and the other's word has kept them.
};

}  // namespace

bool is_vouched_since(const fact* before, const fact& item) {
  return is_confirmed(item) &&
         (before == nullptr || !is_confirmed(*before) ||
          before->last_verified != item.last_verified || before->text != item.text);
}

fact split_off(fact other, fact& leader) {
  other.id = derived_id(other.created, other.id + other.text);
  other.supersedes.clear();
  if (is_confirmed(leader) && !is_confirmed(other))
    give_way(other, leader);
  else
    open_conflict(leader, other);
  return other;
}

void reconcile(const merge_sides& sides, fact_map& merged) {
  reconciler facts{sides, merged};
  facts.keep_true_successors();
  facts.uphold_confirmations();
  facts.break_cycles();
  facts.follow_ended_successors();
  facts.relate_successors();
  facts.relate_rivals();
  facts.hand_down_conflicts();
  facts.join_twins(key_by_wording);
  facts.join_twins(key_by_value);
}

}  // namespace gitmem::facts
