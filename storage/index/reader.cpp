#include "storage/index/reader.hpp"

#include "config/schema.hpp"
#include "storage/codec/fact_paths.hpp"
#include "storage/index/fingerprints.hpp"
#include "storage/os/files.hpp"

namespace gitmem::storage::inline index {
namespace {

using schema::key_type;
using schema::shelf;

/// The most selective first.
std::vector<std::int64_t> keys_wanted(const fact_query& query) {
  std::vector<std::int64_t> keys;
  const auto add = [&](key_type type, const std::optional<std::string>& value) {
    if (value)
      keys.push_back(schema::key(type, *value));
  };
  const auto add_if = [&](bool wanted, key_type type) {
    if (wanted)
      keys.push_back(schema::key(type));
  };
  add(key_type::id, query.id);
  add(key_type::wording, query.wording);
  add(key_type::subject, query.subject);
  add_if(query.hand_edited, key_type::hand_edited);
  add_if(query.in_conflict, key_type::in_conflict);
  add_if(query.open_tasks, key_type::open_task);
  add(key_type::session, query.session);
  add_if(query.anchored, key_type::anchored);
  add(key_type::topic, query.topic);
  if (query.kind)
    keys.push_back(schema::key(key_type::kind, name(*query.kind)));
  add_if(keys.empty() && query.state == standing::active && !query.with_secrets &&
             query.order == fact_order::most_trusted_first,
         key_type::active);
  return keys;
}

std::string standing_condition(const fact_query& query) {
  const auto number = [](shelf which) { return static_cast<int>(which); };
  switch (query.state) {
    case standing::active:
      return query.with_secrets
                 ? format("standing IN ({}, {})", number(shelf::active), number(shelf::secret))
                 : format("standing = {}", number(shelf::active));
    case standing::draft:
      return format("standing = {}", number(shelf::draft));
    case standing::quarantined:
      return format("standing = {}", number(shelf::quarantined));
    case standing::any:
      break;
  }
  return format("+standing < {}", number(shelf::listed_note));
}

/// Takes the id's part, the least strength and then the keys as parameters.
std::string select_facts(const fact_query& query, std::size_t keys) {
  auto sql =
      format("SELECT body FROM {} WHERE {} AND instr(lower(id), ?1) AND strength >= ?2",
             keys > 0 ? "keys k CROSS JOIN entries e ON e.row = k.row AND k.key = ?3" : "entries e",
             standing_condition(query));
  if (query.shared_only)
    sql += " AND NOT local";
  if (keys > 1)
    sql += format(
        " AND (SELECT count(*) FROM json_each(?4) CROSS JOIN keys o"
        " ON (o.key, o.rank, o.row) = (value, e.rank, e.row)) = {}",
        keys - 1);
  if (query.order == fact_order::most_trusted_first)
    return sql + (keys > 0 ? " ORDER BY k.rank DESC, k.row DESC" : " ORDER BY rank DESC, row DESC");
  return sql + (query.order == fact_order::oldest_first ? " ORDER BY created, e.row"
                                                        : " ORDER BY created DESC, e.row DESC");
}

}  // namespace

result<index_reader> index_reader::open(const repo_ref& repo) {
  GITMEM_CHECK(config::check_schema(repo));
  GITMEM_TRY(auto index, schema::open(repo, database::access::read));
  return index_reader{repo, std::move(index)};
}

result<void> index_reader::status() const {
  auto state = index_.status();
  if (!state && state.error().code == errc::damaged)
    std::ignore = append_to_file(repo_.root / schema::damage_flag, "");
  return state;
}

std::optional<entry> index_reader::unpack(std::string_view body) const {
  auto item = unpack_entry(body);
  if (!item)
    index_.mark_damaged("an entry cannot be read");
  return item;
}

std::vector<fact> index_reader::facts(const fact_query& query) const {
  const auto keys = keys_wanted(query);
  strings other_keys;
  for (std::size_t n = 1; n < keys.size(); ++n)
    other_keys.push_back(std::to_string(keys[n]));
  const auto least_strength =
      query.min_strength > 0 ? query.min_strength : std::numeric_limits<std::int64_t>::min();
  auto rows = index_.query(select_facts(query, keys.size()), lower(query.id_part.value_or("")),
                           least_strength, keys.empty() ? 0 : keys.front(),
                           format("[{}]", join(other_keys, ",")));
  std::vector<fact> found;
  while (found.size() < query.limit.value_or(unlimited) && rows.next())
    if (auto item = unpack(rows.bytes(0)))
      if (auto* held = std::get_if<fact>(&*item);
          held != nullptr &&
          (query.with_secrets || held->place.scope != fact_scope::project_secret))
        found.push_back(std::move(*held));
  return found;
}

std::vector<file_totals> index_reader::totals() const {
  std::vector<file_totals> found;
  for (auto rows = index_.query(
           "SELECT path, facts, active, fragile, strength, newest FROM files ORDER BY path");
       rows.next();)
    if (auto place = place_of(repo_.kind, rows.bytes(0)))
      found.push_back({std::move(*place), rows.count(1), rows.count(2), rows.count(3),
                       rows.count(4), rows.time(5)});
  return found;
}

std::vector<unreadable> index_reader::problems() const {
  return stored_problems(index_);
}

std::vector<row_id> index_reader::rows_with(key_type type, std::string_view value,
                                            std::size_t limit) const {
  std::vector<row_id> found;
  for (auto rows = index_.query("SELECT row FROM keys WHERE key = ? ORDER BY rank DESC, row DESC",
                                schema::key(type, value));
       found.size() < limit && rows.next();)
    found.push_back(rows.integer(0));
  return found;
}

std::optional<entry> index_reader::entry_at(row_id row) const {
  auto rows = index_.query("SELECT standing, body FROM entries WHERE row = ?", row);
  if (!rows.next())
    return std::nullopt;
  const auto where = static_cast<shelf>(rows.integer(0));
  return where == shelf::active || where == shelf::listed_note ? unpack(rows.bytes(1))
                                                               : std::nullopt;
}

std::vector<note> index_reader::notes() const {
  std::vector<note> found;
  for (auto rows = index_.query("SELECT body FROM keys CROSS JOIN entries USING(row) WHERE key = ?",
                                schema::key(key_type::note));
       rows.next();)
    if (auto item = unpack(rows.bytes(0)))
      if (auto* held = std::get_if<note>(&*item))
        found.push_back(std::move(*held));
  return found;
}

corpus_size index_reader::entries_size() const {
  auto state = index_.query("SELECT searchable, terms FROM state");
  return state.next() ? corpus_size{state.count(0), state.count(1)} : corpus_size{};
}

row_id index_reader::last_entry() const {
  return index_.integer("SELECT max(row) FROM entries");
}

std::vector<posting> index_reader::postings(std::string_view term, std::size_t limit) const {
  std::vector<posting> found;
  // A term holds no quote, so quoting it keeps it from being read as syntax.
  for (auto rows = index_.query(
           "SELECT rowid, occurrences(entry_terms) FROM entry_terms(?) ORDER BY rowid DESC",
           format("\"{}\"", term));
       found.size() < limit && rows.next();)
    found.push_back({rows.integer(0), static_cast<int>(rows.integer(1))});
  return found;
}

strings index_reader::terms_starting(char first) const {
  index_.execute(
      "PRAGMA temp_store = MEMORY; CREATE VIRTUAL TABLE IF NOT EXISTS temp.all_terms"
      " USING fts5vocab(main, entry_terms, row)");
  strings terms;
  for (auto rows = index_.query("SELECT term FROM all_terms WHERE term >= ? AND term < ?",
                                std::string{first}, std::string{static_cast<char>(first + 1)});
       rows.next();)
    terms.emplace_back(rows.bytes(0));
  return terms;
}

bool index_reader::is_current() const {
  return looks_current() && outdated_files(repo_, index_).empty() && status();
}

bool index_reader::looks_current() const {
  return knows_graveyard() &&
         index_.integer("SELECT folders FROM state") == folders_fingerprint(repo_);
}

bool index_reader::knows_graveyard() const {
  return storage::knows_graveyard(repo_, index_);
}

bool index_reader::has_current_file(row_id row) const {
  auto file = index_.query(
      "SELECT path, fingerprint FROM files WHERE number = (SELECT file FROM entries WHERE row = ?)",
      row);
  return file.next() && fingerprint_of(repo_, std::string{file.bytes(0)}) == file.integer(1);
}

std::vector<repo_ref> repos_of(const workspace& where) {
  std::vector<repo_ref> repos;
  for (const auto kind : all_of<repo_kind>())
    if ((kind == repo_kind::user || where.has_project()) && is_folder(where.repo(kind).root))
      repos.push_back(where.repo(kind));
  return repos;
}

result<std::vector<index_reader>> open_indexes(const workspace& where) {
  std::vector<index_reader> readers;
  for (const auto& repo : repos_of(where)) {
    GITMEM_TRY(auto reader, index_reader::open(repo));
    readers.push_back(std::move(reader));
  }
  return readers;
}

std::vector<unreadable> stored_problems(const database& index) {
  std::vector<unreadable> found;
  for (auto rows = index.query("SELECT path, line, reason FROM problems ORDER BY path, line");
       rows.next();)
    found.push_back({std::string{rows.bytes(0)}, rows.count(1), std::string{rows.bytes(2)}});
  return found;
}

}  // namespace gitmem::storage::inline index
