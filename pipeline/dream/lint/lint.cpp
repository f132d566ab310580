#include "pipeline/dream/lint/lint.hpp"

#include <algorithm>

#include "pipeline/code_history/codebase.hpp"
#include "pipeline/dream/lint/checks.hpp"
#include "storage/index/memory.hpp"

namespace gitmem::dream::lint {
namespace {

/// Nobody works through more, and the report is committed.
constexpr std::size_t most_of_a_kind = 50;

result<survey> take_survey(const facts::fact_edits& edits, const gather::gathered& dream) {
  survey memory{.where = dream.where, .rules = dream.rules};
  GITMEM_TRY(memory.graveyard, storage::graveyard::read(dream.where.repo(), dream.where.now));
  GITMEM_TRY(memory.usage, storage::usage::read(dream.where.repo()));
  GITMEM_TRY(const auto index, storage::memory::open(dream.where));
  GITMEM_TRY(auto stored, index.facts({.state = storage::standing::any, .with_secrets = true}));
  memory.active = edits.applied_to(std::move(stored));
  std::erase_if(memory.active, [&](const fact& item) {
    const bool is_other = !is_active(item) || item.place.repo != repo_kind::project ||
                          item.place.scope == fact_scope::project_secret ||
                          memory.graveyard.hides(item);
    if (is_other)
      memory.others.push_back(item);
    return is_other;
  });
  return memory;
}

findings capped(const findings& found) {
  findings kept;
  for (const auto kind : all_of<lint_kind>()) {
    std::size_t count = 0;
    for (const auto& finding : found)
      if (finding.kind == kind && ++count <= most_of_a_kind)
        kept.push_back(finding);
    if (count > most_of_a_kind)
      kept.push_back({kind, format("and {} more", count - most_of_a_kind)});
  }
  return kept;
}

}  // namespace

lint_finding about(const fact& item, lint_kind kind, std::string_view remark) {
  return {kind, one_line(format("{} {}", item.id, remark)), is_local(item.place)};
}

result<std::vector<lint_finding>> lint(const facts::fact_edits& edits,
                                       const gather::gathered& dream) {
  // Briefs are hashed file by file, which the dream after each turn does not wait for.
  const bool was_asked_for = dream.where.asked_by == origin::person;
  auto found =
      dream.lint_due || was_asked_for ? code_history::drifted_briefs(dream.where) : findings{};
  if (!dream.lint_due)
    return found;
  GITMEM_TRY(const auto memory, take_survey(edits, dream));
  for (const auto check : {check_wording, check_relations, check_grounding, check_documents})
    check(memory, found);
  return capped(found);
}

}  // namespace gitmem::dream::lint
