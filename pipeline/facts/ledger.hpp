#pragma once

#include <map>
#include <optional>
#include <vector>

#include "pipeline/facts/edits.hpp"
#include "pipeline/text/statement.hpp"
#include "storage/index/memory.hpp"
#include "storage/index/reader.hpp"

/// The stored facts as the edits so far have left them.
namespace gitmem::facts {

/// Every question is answered through an index, the store's or one of its own, so that no fact is
/// compared with all others.
class ledger {
 public:
  ledger(const workspace& where, storage::memory memory)
      : where_{where}, memory_{std::move(memory)} {}

  result<std::optional<fact>> with_id(const std::string& id) const;
  /// Of any standing.
  result<std::vector<fact>> with_subject(const std::string& subject) const;
  result<std::vector<fact>> with_wording(std::string_view text) const;
  result<std::vector<fact>> from_session(const std::string& session) const;
  result<std::vector<fact>> open_tasks();
  /// The active facts and drafts that have one of these terms, common ones aside.
  result<std::vector<fact>> mentioning(const strings& terms);
  result<std::vector<fact>> hand_edited() const;
  /// Remembered, since every newcomer on a subject is held against the same facts.
  const std::vector<text::statement>& statements_of(const fact& held);

  /// Takes an edit that an earlier dream has proposed as made.
  void resume(const fact_edit& edit);
  void add(fact item);
  void revise(const fact& current, fact after);
  void remove(const fact& current, removal_reason reason);

  fact_edits take_edits() && { return std::move(edits_); }

 private:
  using postings = std::multimap<std::string, std::string, std::less<>>;

  /// The answer to a query, with the new facts that `key` leads to.
  result<std::vector<fact>> ask(const storage::fact_query& query, const postings& fresh = {},
                                std::string_view key = {}) const;
  std::vector<fact> current(const strings& ids) const;
  void index_terms(const fact& item);
  result<void> open_terms();
  const strings& stored_with(const std::string& term);

  const workspace& where_;
  storage::memory memory_;
  std::vector<storage::index_reader> readers_;
  fact_edits edits_;
  postings new_by_subject_;
  postings new_by_wording_;
  postings proposed_by_session_;
  std::map<std::string, fact, std::less<>> loaded_;
  postings by_term_;  ///< New facts and drafts.
  std::map<std::string, strings> stored_by_term_;
  std::map<std::string, std::vector<text::statement>> statements_by_text_;
  strings task_ids_;
  bool has_terms_ = false;
  bool has_tasks_ = false;
};

}  // namespace gitmem::facts
