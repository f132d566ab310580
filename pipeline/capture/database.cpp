#include "pipeline/capture/database.hpp"

#include "pipeline/capture/lines.hpp"

namespace gitmem::capture {

bool is_database(const fs::path& file) {
  // Closing a file drops every lock that this process has on it, also another worker's in SQLite.
  if (file.extension() == ".db")
    return true;
  bool matches = false;
  return for_each_line(file, 0,
                       [&](const line& first) {
                         matches = first.text.starts_with("SQLite format 3");
                         return then::stop;
                       }) &&
         matches;
}

result<storage::database> open_database(const fs::path& file) {
  return storage::database::open(file, storage::database::access::visit);
}

bool has_table(const storage::database& source, std::string_view table) {
  return source.integer("SELECT count(*) FROM sqlite_master WHERE name = ?1", table) > 0;
}

bool has_column(const storage::database& source, std::string_view table, std::string_view column) {
  return source.integer("SELECT count(*) FROM pragma_table_info(?1) WHERE name = ?2", table,
                        column) > 0;
}

result<void> for_each_row(storage::database::rows rows, const storage::database& source,
                          const std::function<void(node)>& visit) {
  for (document parser; rows.next();)
    visit(parser.parse(rows.bytes(0)));
  return source.status().map_error([](const error& cause) {
    return error{errc::invalid, "cannot read the agent's database: " + cause.message};
  });
}

}  // namespace gitmem::capture
