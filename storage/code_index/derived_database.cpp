#include "storage/code_index/derived_database.hpp"

#include "storage/index/terms.hpp"

namespace gitmem::storage::inline code_index {

result<database> open_derived(const fs::path& file) {
  GITMEM_TRY(auto sql, database::open(file, database::access::write));
  // It can be derived again, so it is never worth an fsync. What a new redaction pattern takes out
  // must not stay behind in free pages.
  sql.execute(
      "PRAGMA synchronous = OFF; PRAGMA cache_size = -32000; PRAGMA secure_delete = ON;"
      " PRAGMA journal_mode = WAL; BEGIN IMMEDIATE");
  GITMEM_CHECK(sql.status());
  return sql;
}

std::string spelt_as_terms(std::string_view text) {
  std::string terms;
  visit_tokens(text, [&](const token& each) { terms.append(each.term).push_back(' '); });
  return terms;
}

// A term holds no quote, so quoting it keeps it from being read as syntax.
std::string any_of_terms(const strings& terms) {
  return format("\"{}\"", join(terms, "\" OR \""));
}

}  // namespace gitmem::storage::inline code_index
