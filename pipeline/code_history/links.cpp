#include "pipeline/code_history/links.hpp"

#include <algorithm>
#include <set>

#include "pipeline/code_history/authorship.hpp"
#include "pipeline/code_history/commit_status.hpp"
#include "pipeline/code_history/messages.hpp"
#include "pipeline/code_history/policy.hpp"
#include "pipeline/redact/typed_text.hpp"
#include "pipeline/text/vocabulary.hpp"
#include "storage/index/terms.hpp"

namespace gitmem::code_history {
namespace {

using storage::schema::key_type;

constexpr std::size_t most_rows_a_lead = 100;
constexpr std::size_t most_ties = 12;

/// The files, folders and globs that a fact is tied to.
strings places_of(const fact& item) {
  auto places = item.cues.paths;
  if (is_path_scope(item.place.scope))
    add_once(places, decode_scope_path(item.place.topic));
  if (item.anchor)
    add_once(places, item.anchor->path);
  return places;
}

bool mentions(const strings& terms, std::string_view entity) {
  const auto wanted = storage::terms_of(entity);
  return !wanted.empty() && (wanted.size() > 1 || !text::is_plain(wanted.front())) &&
         !std::ranges::search(terms, wanted).empty();
}

std::optional<fact_tie> tie_between(const fact& item, const subject_matter& matter) {
  for (const auto& named : facts::commits_named_by(item))
    if (std::ranges::any_of(matter.hashes,
                            [&](const auto& hash) { return hash.starts_with(named); }))
      return fact_tie::named;
  if (std::ranges::any_of(item.support, [&](const evidence& seen) {
        return contains(matter.sessions, seen.session);
      }))
    return fact_tie::session;
  // The user's own facts hold in every project, and so are about none's files.
  if (item.place.repo == repo_kind::user)
    return std::nullopt;
  for (const auto& place : places_of(item))
    if (std::ranges::any_of(matter.paths,
                            [&](const auto& path) { return matches_glob(place, path); }))
      return fact_tie::entity;
  const auto terms = storage::terms_of(item.text);
  if (std::ranges::any_of(matter.entities,
                          [&](const auto& entity) { return mentions(terms, entity); }))
    return fact_tie::entity;
  return std::nullopt;
}

std::set<storage::row_id> rows_near(const subject_matter& matter,
                                    const storage::index_reader& store) {
  std::set<storage::row_id> rows;
  const auto by_key = [&](key_type type, std::string_view value) {
    std::ranges::copy(store.rows_with(type, value, most_rows_a_lead),
                      std::inserter(rows, rows.end()));
  };
  const auto by_words = [&](std::string_view text) {
    if (const auto terms = storage::terms_of(text); !terms.empty())
      for (const auto& found : store.postings(join(terms, " "), most_rows_a_lead))
        rows.insert(found.row);
  };
  constexpr std::size_t longest_abbreviation = 12;
  for (const auto& hash : matter.hashes) {
    by_words(hash);
    for (auto size = project_commit{.hash = hash}.short_hash().size(); size <= longest_abbreviation;
         ++size)
      by_words(hash.substr(0, size));
  }
  for (const auto& id : matter.sessions)
    by_key(key_type::session, id);
  for (const auto& path : matter.paths) {
    by_words(fs::path{path}.filename().native());
    for (fs::path place = path; !place.empty(); place = place.parent_path())
      by_key(key_type::path, place.native());
  }
  by_key(key_type::glob, {});
  by_key(key_type::anchored, {});
  std::ranges::for_each(matter.entities, by_words);
  return rows;
}

}  // namespace

void subject_matter::add(const project_commit& commit, const storage::history_index& history) {
  add_once(hashes, commit.hash);
  for (const auto& hash : history.former_hashes(commit.hash))
    add_once(hashes, hash);
  for (const auto& entity : commit.entities)
    if (std::ranges::none_of(commit.files, [&](const changed_file& file) {
          return fs::path{file.path}.filename() == entity;
        }))
      add_once(entities, entity);
}

std::vector<tied_fact> facts_about(const subject_matter& matter,
                                   std::span<const storage::index_reader> stores) {
  std::vector<tied_fact> tied;
  for (const auto& store : stores)
    for (const auto row : rows_near(matter, store))
      if (auto found = store.entry_at(row))
        if (auto* item = std::get_if<fact>(&*found))
          if (const auto tie = tie_between(*item, matter)) {
            redact::clean_typed_text(*item);
            tied.push_back({std::move(*item), *tie});
          }
  std::ranges::stable_sort(tied, std::greater{}, [](const tied_fact& each) {
    return std::tuple{each.tie == fact_tie::named, facts::is_anti_pattern(each.item),
                      each.item.kind == fact_kind::decision, each.item.strength, each.item.created};
  });
  keep_first(tied, most_ties);
  return tied;
}

result<std::vector<tied_commit>> commits_of_fact(const fact& item, const workspace& where) {
  constexpr std::size_t most_by_entity = 3;
  GITMEM_TRY(const auto history, open_history(where));
  std::vector<tied_commit> tied;
  const auto add = [&](project_commit commit, fact_tie tie) {
    if (tied.size() < most_ties && (tie == fact_tie::named || commit.skipped.empty()) &&
        std::ranges::none_of(tied,
                             [&](const auto& each) { return each.commit.hash == commit.hash; }))
      tied.push_back({std::move(commit), tie});
  };
  for (const auto& hash : facts::commits_named_by(item))
    if (auto commit = history.find(hash))
      add(std::move(*commit), fact_tie::named);
    else if (contains(item.tags, facts::commit_tag(hash)))
      add({.hash = hash, .subject = "(not ingested)"}, fact_tie::named);
  if (!history.exists() || item.place.repo == repo_kind::user)
    return tied;
  for (const auto& seen :
       std::span{item.support}.first(std::min(item.support.size(), most_by_entity)))
    for (auto& commit : commits_made_in(seen.session, history, where.repo(), seen.event))
      add(std::move(commit), fact_tie::session);
  for (const auto& place : places_of(item))
    for (auto& commit :
         history.commits({.repo = "", .path = place, .skipped = false, .limit = most_by_entity}))
      add(std::move(commit), fact_tie::entity);
  const auto terms = storage::terms_of(item.text);
  std::size_t by_entity = 0;
  for (auto& commit : history.best_commits(terms, most_rows_a_lead))
    if (std::ranges::any_of(commit.entities,
                            [&](const auto& entity) { return mentions(terms, entity); }) &&
        by_entity++ < most_by_entity)
      add(std::move(commit), fact_tie::entity);
  return tied;
}

result<std::vector<project_commit>> commits_of_session(std::string_view id,
                                                       const workspace& where) {
  GITMEM_TRY(const auto history, open_history(where));
  return history.exists() ? commits_made_in(id, history, where.repo())
                          : std::vector<project_commit>{};
}

}  // namespace gitmem::code_history
