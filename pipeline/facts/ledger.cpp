#include "pipeline/facts/ledger.hpp"

#include <algorithm>
#include <set>

#include "pipeline/text/statement.hpp"
#include "pipeline/text/words.hpp"

namespace gitmem::facts {
using storage::standing;

/// A term that this many facts have does not tell which of them is meant.
constexpr std::size_t common_term = 64;

result<std::vector<fact>> ledger::ask(const storage::fact_query& query, const postings& fresh,
                                      std::string_view key) const {
  GITMEM_TRY(auto stored, memory_.facts(query));
  auto facts = edits_.revised(std::move(stored));
  for (auto [at, end] = fresh.equal_range(key); at != end; ++at)
    if (const auto* edit = edits_.find(at->second);
        edit->after && std::ranges::count(facts, at->second, &fact::id) == 0)
      facts.push_back(*edit->after);
  return facts;
}

std::vector<fact> ledger::current(const strings& ids) const {
  std::vector<fact> facts;
  for (const auto& id : std::set<std::string>{ids.begin(), ids.end()})
    if (const auto* edit = edits_.find(id); edit == nullptr)
      facts.push_back(loaded_.at(id));
    else if (edit->after)
      facts.push_back(*edit->after);
  return facts;
}

result<std::optional<fact>> ledger::with_id(const std::string& id) const {
  if (const auto* edit = edits_.find(id))
    return edit->after;
  GITMEM_TRY(auto stored, memory_.facts({.state = standing::any, .id = id}));
  return stored.empty() ? std::nullopt : std::optional{std::move(stored.front())};
}

result<std::vector<fact>> ledger::with_subject(const std::string& subject) const {
  if (subject.empty())
    return {};
  return ask({.state = standing::any, .subject = subject}, new_by_subject_, subject);
}

result<std::vector<fact>> ledger::with_wording(std::string_view text) const {
  const auto key = wording_key(text);
  return ask({.state = standing::any, .wording = key}, new_by_wording_, key);
}

result<std::vector<fact>> ledger::from_session(const std::string& session) const {
  return ask({.state = standing::any, .session = session}, proposed_by_session_, session);
}

result<std::vector<fact>> ledger::hand_edited() const {
  return ask({.state = standing::any, .hand_edited = true, .with_secrets = true});
}

const std::vector<text::statement>& ledger::statements_of(const fact& held) {
  const auto [known, is_new] = statements_by_text_.try_emplace(held.text);
  if (is_new)
    for (const auto& text : text::statements_in(held.text))
      known->second.emplace_back(text);
  return known->second;
}

result<std::vector<fact>> ledger::open_tasks() {
  if (!std::exchange(has_tasks_, true)) {
    GITMEM_TRY(auto stored, memory_.facts({.open_tasks = true}));
    for (auto& task : stored) {
      task_ids_.push_back(task.id);
      loaded_.emplace(task_ids_.back(), std::move(task));
    }
  }
  auto tasks = current(task_ids_);
  std::erase_if(
      tasks, [](const fact& item) { return !is_open_task(item) || !item.superseded_by.empty(); });
  return tasks;
}

result<void> ledger::open_terms() {
  GITMEM_TRY(readers_, storage::open_indexes(where_));
  // The store's index of terms holds active facts only.
  GITMEM_TRY(const auto drafts, memory_.facts({.state = standing::draft}));
  for (const auto& item : drafts) {
    index_terms(item);
    loaded_.emplace(item.id, item);
  }
  return {};
}

const strings& ledger::stored_with(const std::string& term) {
  const auto [known, is_new] = stored_by_term_.try_emplace(term);
  if (!is_new)
    return known->second;
  // `text::terms_in` reads "db" as the stem of "database"; the index does not.
  const auto spellings = term == "databas" ? strings{term, "db"} : strings{term};
  for (const auto& reader : readers_)
    for (const auto& spelling : spellings)
      for (const auto& hit : reader.postings(spelling, common_term))
        if (auto found = reader.entry_at(hit.row); found && std::holds_alternative<fact>(*found)) {
          auto& item = std::get<fact>(*found);
          loaded_.emplace(known->second.emplace_back(item.id), std::move(item));
        }
  return known->second;
}

result<std::vector<fact>> ledger::mentioning(const strings& terms) {
  if (!std::exchange(has_terms_, true))
    GITMEM_CHECK(open_terms());
  strings ids;
  strings with_a_common_term;
  for (const auto& term : terms) {
    auto holders = stored_with(term);
    for (auto [at, end] = by_term_.equal_range(term); at != end && holders.size() < common_term;
         ++at)
      holders.push_back(at->second);
    if (holders.size() >= common_term)
      with_a_common_term = std::move(holders);
    else
      std::ranges::move(holders, std::back_inserter(ids));
  }
  if (ids.empty() && terms.size() == 1)
    ids = std::move(with_a_common_term);
  auto facts = current(ids);
  std::erase_if(facts, [](const fact& item) { return !item.superseded_by.empty(); });
  return facts;
}

void ledger::index_terms(const fact& item) {
  for (auto& term : text::terms_in(head_bytes(item.text, 2 * longest_fact)))
    by_term_.emplace(std::move(term), item.id);
}

void ledger::resume(const fact_edit& edit) {
  if (edit.before && edit.after)
    revise(*edit.before, *edit.after);
  else if (edit.before)
    remove(*edit.before, edit.reason);
  if (edit.before || !edit.after)
    return;
  for (const auto& seen : edit.after->support)
    proposed_by_session_.emplace(seen.session, edit.after->id);
  add(*edit.after);
}

void ledger::add(fact item) {
  new_by_subject_.emplace(item.subject, item.id);
  new_by_wording_.emplace(wording_key(item.text), item.id);
  index_terms(item);
  if (is_open_task(item))
    task_ids_.push_back(item.id);
  edits_.add(std::move(item));
}

void ledger::revise(const fact& current, fact after) {
  if (after.subject != current.subject)
    new_by_subject_.emplace(after.subject, after.id);
  edits_.revise(current, std::move(after));
}

void ledger::remove(const fact& current, removal_reason reason) {
  edits_.remove(current, reason);
}

}  // namespace gitmem::facts
