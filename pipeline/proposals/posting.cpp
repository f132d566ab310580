#include "pipeline/proposals/posting.hpp"

#include <algorithm>

#include "pipeline/proposals/proposal_store.hpp"
#include "pipeline/redact/redactor.hpp"
#include "storage/os/files.hpp"

namespace gitmem::proposals {
namespace {

/// A dream's proposal gives way: it is laid on whatever becomes of the others.
result<void> check_overlap(const delta& changes, const std::string& branch,
                           const proposal_store& store) {
  GITMEM_TRY(const auto all_open, store.open_proposals());
  std::map<std::string, const open_proposal*> by_id;
  std::map<std::string, const open_proposal*> by_wording;
  for (const auto& pending : all_open)
    for (const auto& edit : pending.changes.facts.all())
      if (pending.branch != branch && !kind_of(pending.branch).is_rolling) {
        by_id[subject_of(edit).id] = &pending;
        if (!edit.before)
          by_wording[wording_key(subject_of(edit).text)] = &pending;
      }
  for (const auto& edit : changes.facts.all()) {
    const auto& item = subject_of(edit);
    const auto* rival = edit.before ? by_id[item.id] : by_wording[wording_key(item.text)];
    if (rival != nullptr)
      return fail(errc::refused, "{} waits for review in {} already; see 'gitmem review show {}'",
                  edit.before ? "a change of " + item.id : "that fact",
                  rival->number() > 0 ? format("pull request #{}", rival->number()) : "a proposal",
                  rival->branch);
  }
  return {};
}

result<void> check_proposal(const delta& changes, const std::string& branch,
                            const proposal_store& store) {
  const auto edits = changes.facts.all();
  if (store.where().asked_by == origin::agent && std::ranges::any_of(edits, [&](const auto& edit) {
        return store.settled.has_rejected(edit);
      }))
    return fail(errc::refused, "a reviewer has rejected this; only a person can propose it again");
  return check_overlap(changes, branch, store);
}

/// Leaves each line's metadata alone, in which an id would pass for a secret.
std::string redacted_lines(std::string_view content, const redact::redactor& clean_text) {
  const auto marked = replace_all(content, "<!-- umx:", "\x01<!-- umx:");
  std::string clean;
  for (const auto part : split(marked, "\x01")) {
    const auto words = part.starts_with("<!-- umx:") ? std::min(part.find('\n'), part.size()) : 0;
    clean.append(part.substr(0, words)).append(clean_text(part.substr(words)));
  }
  return clean;
}

}  // namespace

result<std::string> post(const delta& changes, const addressing& to, repo_kind repo,
                         const workspace& where, std::vector<operation>& operations) {
  if (changes.empty())
    return std::string{};
  queued_proposal queued{.branch = to.branch};
  auto wanted = changes;
  if (storage::is_folder(where.repo(repo).root / ".git")) {
    GITMEM_TRY(const auto store, proposal_store::open(where, repo));
    const auto& kind = kind_of(to.branch);
    if (kind.is_rolling) {
      if (const auto open = store.open_branch(kind.prefix); !open.empty())
        queued.branch = open;
      wanted = store.settled.without_rejected(changes);
    } else {
      GITMEM_CHECK(check_proposal(changes, to.branch, store));
    }
    for (const auto& held : store.outbox)
      if (kind.is_rolling ? held.branch.starts_with(kind.prefix) : held.branch == to.branch)
        queued = held;
  }
  if (wanted.empty())
    return std::string{};
  fold(queued.unsent, wanted);
  ++queued.writes;
  queued.wants_pull = to.wants_pull;
  operations.emplace_back(enqueue(queued));
  return queued.branch;
}

result<delta> redacted(delta changes, const workspace& where) {
  GITMEM_TRY(const auto clean_text, redact::redactor::of(where));
  for (auto& edit : changes.facts.all())
    if (edit.after && brings_text(edit)) {
      edit.after->text = clean_text(edit.after->text);
      take_edit(changes.facts, edit);
    }
  for (auto& [path, edit] : changes.files)
    edit.after = redacted_lines(edit.after, clean_text);
  return changes;
}

result<void> check_remote(const workspace& where, repo_kind repo, bool on_github) {
  const auto url = storage::origin_of(where.repo(repo), where.env);
  if (url.empty() || (on_github && !storage::github::repository_at(url, where.env)))
    return fail(errc::refused, "the {} repo has no remote{}; see 'gitmem setup-remote{}'",
                name(repo), on_github ? " on GitHub" : "",
                repo == repo_kind::user ? " --user" : "");
  return {};
}

snapshot work_tree_of(const repo_ref& repo) {
  return {repo.kind, [root = repo.root](const std::string& path) {
            return storage::read_file(root / path).value_or("");
          }};
}

void put_back(const strings& paths, const snapshot& wanted, const snapshot& current,
              std::vector<operation>& operations) {
  for (const auto& path : paths) {
    auto now = current.read(path);
    if (auto content = wanted.read(path); !content.empty())
      operations.emplace_back(put_file{path, std::move(content), std::move(now)});
    else
      operations.emplace_back(remove_file{path, now.size()});
  }
}

}  // namespace gitmem::proposals
