#include "pipeline/edit/importers/stores.hpp"

#include "config/limits.hpp"
#include "messages/base/id.hpp"
#include "messages/base/plain_text.hpp"
#include "storage/index/sqlite.hpp"
#include "storage/os/files.hpp"

namespace gitmem::edit::importers {

result<std::vector<table_row>> read_table(const fs::path& database, std::string_view table,
                                          const strings& columns) {
  const auto unreadable = [&] {
    return fail(
        errc::invalid,
        "{} cannot be read as an SQLite database; it is damaged, locked or another kind of file",
        database.string());
  };
  const auto opened = storage::database::open(database, storage::database::access::visit);
  if (!opened)
    return unreadable();
  strings present;
  for (auto rows = opened->query("SELECT lower(name) FROM pragma_table_info(?)", table);
       rows.next();)
    present.emplace_back(rows.bytes(0));
  strings selected;
  for (const auto& column : columns)
    selected.push_back(contains(present, column) ? format("\"{}\"", column) : "''");
  std::vector<table_row> found;
  if (!present.empty())
    for (auto rows = opened->query(format("SELECT {} FROM {}", join(selected, ", "), table));
         rows.next();) {
      auto& row = found.emplace_back();
      for (std::size_t n = 0; n < columns.size(); ++n)
        row[columns[n]] = trim(plain_text(rows.bytes(static_cast<int>(n))));
    }
  if (!opened->status())
    return unreadable();
  return found;
}

result<std::string> read_markdown(const fs::path& file) {
  GITMEM_TRY(const auto bytes, storage::read_file(file, limits::imported_file));
  const auto text = without_bom(bytes);
  if (text.find('\0') != std::string_view::npos || valid_utf8(text) != text)
    return fail(errc::invalid, "{} is not UTF-8 text; convert it", file.string());
  return plain_text(trim(text));
}

note memo_of(std::string_view tool, std::string_view identity, std::string_view title,
             std::string body) {
  const auto key = format("{}:{:016x}", tool, stable_hash(identity));
  return {.id = derived_id({}, key),
          .kind = note_kind::memo,
          .key = key,
          .title = one_line(title),
          .body = std::move(body),
          .source = std::string{tool}};
}

}  // namespace gitmem::edit::importers
