#include <algorithm>

#include "messages/base/id.hpp"
#include "pipeline/code_history/commit_status.hpp"
#include "pipeline/code_history/decide.hpp"
#include "pipeline/code_history/messages.hpp"
#include "pipeline/facts/edits.hpp"
#include "pipeline/redact/screen.hpp"
#include "storage/state/removals.hpp"

namespace gitmem::code_history {
namespace {

constexpr std::size_t most_reverts_remembered = 25;
/// Older reverts are still found by `query`, but are not worth an agent's attention unasked.
constexpr std::chrono::days life_of_a_revert{14};
constexpr std::chrono::days life_with_a_reason{180};
constexpr std::size_t most_paths_of_a_revert = 4;

/// Every machine derives the same id, and so does a rebase.
fact undone_fact(const project_commit& tried, const project_commit& revert, timestamp now) {
  constexpr std::size_t longest_attempt = 120;
  const auto reason = claim_of(revert).reason;
  const auto text = format("Tried and undone: \"{}\" was reverted on {}{}",
                           shorten(description_of(tried.subject), longest_attempt),
                           iso_date(revert.authored), reason.empty() ? "." : ": " + reason);
  fact item{.id = derived_id(tried.authored, format("undone {}", tried.subject)),
            .text = fact_text(shorten(text, longest_fact)),
            .place = {.topic = std::string{facts::anti_pattern_topic}},
            .kind = fact_kind::finding,
            .source = source_type::tool_output,
            .tags = {std::string{facts::undone_tag}, facts::commit_tag(revert.hash),
                     facts::commit_tag(tried.hash)},
            .from = {.tool = "git", .extracted_by = "ingest"},
            .created = now};
  item.expires = revert.authored + (reason.empty() ? life_of_a_revert : life_with_a_reason);
  if (tried.files.size() <= most_paths_of_a_revert && tried.repo.empty())
    for (const auto& file : tried.files)
      if (file.how == file_change::added)
        item.cues.paths.push_back(file.path);
  return item;
}

/// Of a reverted branch, only the first features say what was tried.
std::vector<project_commit> attempts_undone_by(const project_commit& revert,
                                               const storage::history_index& index) {
  constexpr std::size_t most_attempts = 3;
  auto attempts = index.reverted_by(revert);
  std::erase_if(attempts, [&](const project_commit& tried) {
    return !tried.skipped.empty() || tried.category == commit_category::revert ||
           !undoer_of(tried, undoing::reverted, index);
  });
  const auto is_no_feature = [](const project_commit& tried) { return tried.feature.empty(); };
  if (!std::ranges::all_of(attempts, is_no_feature))
    std::erase_if(attempts, is_no_feature);
  std::ranges::sort(attempts, {}, [](const project_commit& tried) {
    return std::pair{tried.authored, tried.number};
  });
  keep_first(attempts, most_attempts);
  return attempts;
}

std::vector<fact> undone_facts(const storage::history_index& index, timestamp now) {
  std::vector<fact> facts;
  for (const auto& revert :
       index.commits({.skipped = false, .reverts = true, .limit = most_reverts_remembered}))
    if (revert.branch.empty())
      for (const auto& tried : attempts_undone_by(revert, index))
        if (auto item = undone_fact(tried, revert, now); item.expires > now &&
                                                         !redact::screen(item.text) &&
                                                         !contains(facts, item.id, &fact::id))
          facts.push_back(std::move(item));
  return facts;
}

/// A clone that is merely behind knows neither of this, and so takes nothing back.
bool is_put_back(const fact& item, const strings& dropped_reverts,
                 const storage::history_index& index) {
  return std::ranges::any_of(facts::commits_named_by(item), [&](const std::string& hash) {
    const auto named = index.find(hash);
    return named ? named->category == commit_category::revert &&
                       undoer_of(*named, undoing::reverted, index)
                 : contains(dropped_reverts, hash);
  });
}

}  // namespace
result<decision<edit_report>> decide(const reverts_request& request, const workspace& where) {
  GITMEM_TRY(const auto index, open_history(where));
  GITMEM_TRY(const auto memory, storage::memory::open(where));
  GITMEM_TRY(const auto graves, storage::graveyard::read(where.repo(), where.now));
  const auto undone = undone_facts(index, where.now);
  facts::fact_edits edits;
  for (const auto& item : undone) {
    GITMEM_TRY(const auto same, memory.facts({.state = storage::standing::any, .id = item.id}));
    GITMEM_TRY(const auto alike, memory.facts({.wording = wording_key(item.text)}));
    if (same.empty() && alike.empty() && !graves.holds(item))
      graves.removal_of(item.id) ? edits.restore(item) : edits.add(item);
  }
  GITMEM_TRY(const auto traps, facts::anti_patterns(memory));
  for (const auto& item : traps)
    if (contains(item.tags, facts::undone_tag) && !is_confirmed(item) &&
        !contains(undone, item.id, &fact::id) && is_put_back(item, request.dropped_reverts, index))
      edits.remove(item, removal_reason::retract);
  GITMEM_CHECK(index.status());
  return decision<edit_report>{edits.changesets(where, "umx: remember what was tried and undone"),
                               {edits.describe()}};
}

}  // namespace gitmem::code_history
