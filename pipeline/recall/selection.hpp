#pragma once

#include <functional>
#include <set>

#include "pipeline/recall/applicability.hpp"
#include "pipeline/recall/instruction_files.hpp"
#include "pipeline/recall/session_log.hpp"
#include "pipeline/text/statement.hpp"

namespace gitmem::recall {

struct near_miss {
  remark unsaid;
  omission why = omission::too_weak;
};

/// A block while it is being filled. Remarks are offered in order of importance, and it takes those
/// that are true here, new to the session and within the budget.
class selection {
 public:
  /// The bytes that a remark adds to a block that has the others.
  using pricing = std::function<std::size_t(const remark& next, std::span<const remark> others)>;

  selection(const cue& question, const workspace& place, text::indexes readers,
            const session_log& told, std::size_t bytes, pricing price);

  const cue& asked;
  const workspace& where;
  text::indexes stores;

  /// Returns whether the remark holds a place: now, or from earlier in the session.
  bool offer(remark next);
  /// For a shorter form of a remark that did not fit.
  void offer_again(remark shorter);
  /// Offers each until the block is full, or they have taken `bytes`.
  void offer_all(std::vector<remark> remarks, std::size_t bytes = storage::index_reader::unlimited);
  void pass_over(remark unsaid, omission why);

  std::size_t budget() const { return budget_; }
  std::size_t room() const { return budget_ - spent_; }
  bool is_full() const;
  const std::vector<remark>& chosen() const { return chosen_; }
  const std::vector<near_miss>& misses() const { return misses_; }
  /// The facts that hold a place.
  std::size_t fact_count() const { return placed_.size(); }
  bool found_index_behind() const { return vetting_.found_index_behind(); }

 private:
  /// What later remarks are compared with.
  struct placed_fact {
    std::string id;
    fact item;
    int specificity = 0;
    text::statement meaning;
  };

  std::optional<omission> overlap(const placed_fact& next, strings& rivals) const;
  std::vector<remark> rivals_of(remark& next);
  bool is_instructed(const remark& next);

  const session_log& told_;
  vetting vetting_;
  std::optional<instruction_files> instructions_;  ///< Read when first needed.
  pricing price_;
  std::size_t budget_;
  std::size_t spent_ = 0;
  std::set<std::string> offered_;
  std::vector<placed_fact> placed_;
  std::vector<remark> chosen_;
  std::vector<near_miss> misses_;
};

}  // namespace gitmem::recall
