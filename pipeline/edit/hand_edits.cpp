#include "pipeline/edit/hand_edits.hpp"

#include <set>

#include "messages/base/names.hpp"
#include "pipeline/dream/gather/deletions.hpp"
#include "pipeline/redact/redactor.hpp"
#include "storage/codec/fact_paths.hpp"
#include "storage/index/memory.hpp"
#include "storage/os/files.hpp"

namespace gitmem::edit {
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

strings shared_fact_files(const changeset& changes) {
  std::set<std::string> paths;
  const auto add = [&](const fact& item) {
    if (!is_local(item.place))
      paths.insert(storage::path_of(item.place));
  };
  for (const auto& step : changes.operations)
    std::visit(overloaded{[&](const add_fact& each) { add(each.added); },
                          [&](const remove_fact& each) { add(each.before); },
                          [&](const revise_fact& each) {
                            add(each.before);
                            add(each.after);
                          },
                          [](const auto& /*any_other_operation*/) {}},
               step);
  return {paths.begin(), paths.end()};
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

result<void> record_deleted_lines(std::vector<changeset>& changes, const workspace& where) {
  for (auto& set : changes) {
    const auto paths = shared_fact_files(set);
    if (paths.empty() || !storage::is_folder(set.repo.root / ".git"))
      continue;
    GITMEM_TRY(const auto git, storage::git_repo::open(set.repo.root));
    GITMEM_TRY(const auto memory, storage::memory::open(where));
    GITMEM_TRY(const auto deleted, dream::gather::deleted_by_hand(set.repo, git, paths, memory));
    for (const auto& id : deleted)
      set.operations.insert(set.operations.begin(), dream::gather::bury_deleted(id, where.now));
  }
  return {};
}

}  // namespace gitmem::edit
