#include "storage/index/catalog.hpp"

namespace gitmem::storage::inline index {
namespace {

constexpr auto active_shelf = static_cast<std::int64_t>(schema::shelf::active);

}  // namespace

result<catalog> catalog::open(const repo_ref& repo) {
  GITMEM_TRY(auto index, schema::open(repo, database::access::read));
  index.execute("BEGIN");  // Rows that were listed must still be there to be read.
  return catalog{std::move(index)};
}

std::vector<catalog_row> catalog::list(const catalog_filter& filter) const {
  auto sql = format(
      "SELECT created, row FROM entries INDEXED BY entries_by_age WHERE standing = {}"
      " AND (?1 = ',,' OR instr(agents, ?1))",
      active_shelf);
  if (filter.scope)
    sql += format(" AND scope = {}", static_cast<int>(*filter.scope));
  if (filter.kind)
    sql += format(" AND kind = {}", static_cast<int>(*filter.kind));
  if (filter.min_strength > 0)
    sql += format(" AND strength >= {}", filter.min_strength);
  if (filter.marked)
    sql +=
        format(" AND +row IN (SELECT row FROM keys WHERE key = {})", schema::key(*filter.marked));
  std::vector<catalog_row> found;
  for (auto rows = index_.query(sql + " ORDER BY created DESC", format(",{},", filter.agent));
       rows.next();)
    found.push_back({rows.time(0), rows.integer(1)});
  return found;
}

std::vector<schema::row_id> catalog::rows_with_terms(const strings& terms, bool open_ended) const {
  std::vector<schema::row_id> found;
  // A term holds no quote, so quoting it keeps it from being read as syntax.
  for (auto rows = index_.query("SELECT rowid FROM entry_terms(?) ORDER BY rowid",
                                format("\"{}\"{}", join(terms, "\" \""), open_ended ? "*" : ""));
       rows.next();)
    found.push_back(rows.integer(0));
  return found;
}

std::optional<fact> catalog::fact_at(schema::row_id row) const {
  auto rows = index_.query("SELECT body FROM entries WHERE row = ?", row);
  auto item = rows.next() ? unpack_entry(rows.bytes(0)) : std::nullopt;
  if (item && std::holds_alternative<fact>(*item))
    return std::get<fact>(std::move(*item));
  index_.mark_damaged("an entry cannot be read");
  return std::nullopt;
}

std::size_t catalog::count(schema::shelf standing) const {
  return static_cast<std::size_t>(index_.integer("SELECT count(*) FROM entries WHERE standing = ?",
                                                 static_cast<std::int64_t>(standing)));
}

strings catalog::agents() const {
  strings found;
  for (auto rows =
           index_.query("SELECT DISTINCT agents FROM entries WHERE standing = ?", active_shelf);
       rows.next();)
    for (const auto agent : split(rows.bytes(0), ","))
      add_once(found, agent);
  return found;
}

}  // namespace gitmem::storage::inline index
