#include "storage/indexer/entry_writer.hpp"

#include <algorithm>
#include <unordered_map>

#include "storage/index/query.hpp"
#include "storage/index/terms.hpp"

namespace gitmem::storage::inline indexer {
namespace {

using schema::shelf;

shelf standing_of(const entry& item, const graveyard& kept_out) {
  const auto* held = std::get_if<fact>(&item);
  if (held == nullptr)
    return std::get<note>(item).shelf == note_shelf::quarantine ? shelf::quarantined_note
                                                                : shelf::listed_note;
  if (!held->superseded_by.empty())
    return shelf::superseded;
  if (kept_out.hides(*held))
    return shelf::buried;
  if (held->place.shelf == fact_shelf::drafts)
    return shelf::draft;
  if (held->place.shelf == fact_shelf::quarantine)
    return shelf::quarantined;
  return held->place.scope == fact_scope::project_secret ? shelf::secret : shelf::active;
}

bool is_searchable(shelf standing) {
  return standing == shelf::active || standing == shelf::listed_note;
}

struct spelled_terms {
  std::string text;
  std::int64_t length = 0;
};

spelled_terms terms_to_store(const entry& item) {
  spelled_terms terms;
  visit_tokens(schema::own_text(item), [&](const token& each) {
    terms.text.append(each.term).push_back(' ');
    terms.length += each.overlaps ? 0 : 1;
  });
  visit_tokens(schema::context_text(item),
               [&](const token& each) { terms.text.append(each.term).push_back(' '); });
  return terms;
}

/// Each name stands between commas, so that SQL can look for one.
std::string agents_of(const fact& item) {
  auto agents = format(",{},", item.from.tool);
  for (const auto& tool : item.corroborating_tools)
    agents.append(tool).push_back(',');
  return agents;
}

void count_into(file_totals& totals, const fact& item, shelf standing) {
  ++totals.facts;
  totals.newest = std::max(totals.newest, item.created);
  if (standing != shelf::active && standing != shelf::secret)
    return;
  ++totals.active;
  totals.fragile += item.status == consolidation::fragile ? 1 : 0;
  totals.strength_sum += static_cast<std::size_t>(std::max(item.strength, 0));
}

}  // namespace

entry_writer::entry_writer(database index)
    : index_{std::move(index)}, last_row_{index_.integer("SELECT max(row) FROM entries")} {}

void entry_writer::replace(const std::string& path, std::int64_t fingerprint,
                           const std::vector<entry>& items, const graveyard& kept_out) {
  index_.run("INSERT OR IGNORE INTO files(path) VALUES(?)", path);
  const auto file = index_.integer("SELECT number FROM files WHERE path = ?", path);
  std::unordered_multimap<std::int64_t, schema::row_id> unclaimed;
  for (auto rows = index_.query("SELECT digest, row FROM entries WHERE file = ?", file);
       rows.next();)
    unclaimed.emplace(rows.integer(0), rows.integer(1));

  file_totals totals;
  for (const auto& item : items) {
    const auto standing = standing_of(item, kept_out);
    const auto body = pack(item);
    const auto digest =
        static_cast<std::int64_t>(stable_hash(body) + static_cast<std::uint64_t>(standing));
    if (!unclaimed.extract(digest))
      add(file, digest, item, standing, body);
    if (const auto* held = std::get_if<fact>(&item))
      count_into(totals, *held, standing);
  }
  // FTS5 writes a new segment whenever row numbers step back.
  std::vector<schema::row_id> gone;
  gone.reserve(unclaimed.size());
  for (const auto& [digest, row] : unclaimed)
    gone.push_back(row);
  std::ranges::sort(gone);
  for (const auto row : gone)
    remove(row);
  index_.run(
      "UPDATE files SET (fingerprint, facts, active, fragile, strength, newest) = (?, ?, ?, ?, ?, "
      "?)"
      " WHERE number = ?",
      fingerprint, totals.facts, totals.active, totals.fragile, totals.strength_sum,
      totals.newest.time_since_epoch().count(), file);
}

void entry_writer::drop(const std::string& path) {
  replace(path, 0, {}, {});
  index_.run("DELETE FROM files WHERE path = ?", path);
}

strings entry_writer::misjudged_files(const graveyard& kept_out) const {
  strings paths;
  for (auto rows = index_.query("SELECT standing, body, file FROM entries"); rows.next();)
    if (const auto item = unpack_entry(rows.bytes(1));
        !item || standing_of(*item, kept_out) != static_cast<shelf>(rows.integer(0)))
      if (auto file = index_.query("SELECT path FROM files WHERE number = ?", rows.integer(2));
          file.next())
        paths.emplace_back(file.bytes(0));
  return paths;
}

void entry_writer::add(std::int64_t file, std::int64_t digest, const entry& item, shelf standing,
                       std::string_view body) {
  const auto terms = is_searchable(standing) ? terms_to_store(item) : spelled_terms{};
  last_row_ = schema::entry_row(last_row_, static_cast<std::size_t>(terms.length));
  const auto* held = std::get_if<fact>(&item);
  const auto rank = held != nullptr ? schema::rank_of(*held) : 0;
  const auto scope = held != nullptr ? static_cast<std::int64_t>(held->place.scope) : -1;
  const auto kind = held != nullptr && held->kind ? static_cast<std::int64_t>(*held->kind) : -1;
  const auto agents = held != nullptr ? agents_of(*held) : "";
  std::visit(
      [&](const auto& either) {
        index_.run("INSERT INTO entries VALUES(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", last_row_,
                   file, digest, either.id, static_cast<std::int64_t>(standing),
                   held != nullptr && is_local(held->place),
                   std::int64_t{held != nullptr ? held->strength : 0}, rank,
                   either.created.time_since_epoch().count(), scope, kind, agents, blob{body});
      },
      item);
  for (const auto key : schema::keys_of(item, standing))
    new_keys_.push_back({key, rank, last_row_});
  if (!is_searchable(standing))
    return;
  index_.run("INSERT INTO entry_terms(rowid, terms) VALUES(?, ?)", last_row_, terms.text);
  ++added_searchable_;
  added_terms_ += terms.length;
}

void entry_writer::remove(schema::row_id row) {
  auto stored =
      index_.query("DELETE FROM entries WHERE row = ? RETURNING standing, rank, body", row);
  const auto item = stored.next() ? unpack_entry(stored.bytes(2)) : std::nullopt;
  if (!item) {
    index_.mark_damaged("an entry cannot be read");
    return;
  }
  const auto standing = static_cast<shelf>(stored.integer(0));
  const auto rank = stored.integer(1);
  stored.next();
  for (const auto key : schema::keys_of(*item, standing))
    index_.run("DELETE FROM keys WHERE (key, rank, row) = (?, ?, ?)", key, rank, row);
  if (!is_searchable(standing))
    return;
  const auto terms = terms_to_store(*item);
  index_.run("INSERT INTO entry_terms(entry_terms, rowid, terms) VALUES('delete', ?, ?)", row,
             terms.text);
  --added_searchable_;
  added_terms_ -= terms.length;
}

void entry_writer::finish() {
  // Each segment costs every look-up a seek, so a large load is merged into one.
  constexpr std::int64_t large_load = 1000;
  std::ranges::sort(new_keys_);
  for (const auto& [key, rank, row] : new_keys_)
    index_.run("INSERT OR IGNORE INTO keys VALUES(?, ?, ?)", key, rank, row);
  if (added_searchable_ != 0 || added_terms_ != 0)
    index_.run("UPDATE state SET searchable = searchable + ?, terms = terms + ?", added_searchable_,
               added_terms_);
  if (added_searchable_ >= large_load)
    index_.run("INSERT INTO entry_terms(entry_terms) VALUES('optimize')");
}

}  // namespace gitmem::storage::inline indexer
