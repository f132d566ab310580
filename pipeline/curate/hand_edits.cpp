#include "pipeline/curate/hand_edits.hpp"

#include "messages/names.hpp"
#include "pipeline/redact/redactor.hpp"
#include "storage/fact_paths.hpp"
#include "storage/index/memory.hpp"

namespace gitmem::curate {
namespace {

/// Whether the step does away with the fact, alone or with its whole file.
bool displaces(const operation& step, const fact& item) {
  const auto path = storage::path_of(item.place);
  return std::visit(overloaded{[&](const remove_fact& each) { return each.before.id == item.id; },
                               [&](const put_file& each) { return each.path == path; },
                               [&](const remove_file& each) { return each.path == path; },
                               [](const auto& /*any_other_operation*/) { return false; }},
                    step);
}

void put_clean_text(const fact& typed, const std::string& clean, changeset& changes) {
  for (auto& step : changes.operations) {
    if (displaces(step, typed))
      return;
    if (auto* revising = std::get_if<revise_fact>(&step);
        revising != nullptr && revising->before.id == typed.id) {
      if (revising->after.text == typed.text)
        revising->after.text = clean;
      return;
    }
  }
  auto after = typed;
  after.text = clean;
  changes.operations.emplace_back(revise_fact{typed, std::move(after)});
}

}  // namespace

result<void> redact_hand_edits(std::vector<changeset>& changes, const workspace& where) {
  GITMEM_TRY(const auto redacted, redact::redactor::of(where));
  GITMEM_TRY(const auto memory, storage::memory::open(where));
  for (auto& set : changes) {
    GITMEM_TRY(
        const auto edited,
        memory.facts({.state = storage::standing::any, .hand_edited = true, .shared_only = true},
                     set.repo.kind));
    for (const auto& typed : edited)
      if (const auto clean = redacted(typed.text); clean != typed.text)
        put_clean_text(typed, clean, set);
  }
  return {};
}

}  // namespace gitmem::curate
