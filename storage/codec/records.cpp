#include "storage/codec/records.hpp"

#include "storage/os/files.hpp"

namespace gitmem::storage::inline codec {

std::vector<json> parse_records(std::string_view content) {
  std::vector<json> records;
  for (const auto line : lines_of(content))
    if (auto record = json::parse(line); record && record->is_object())
      records.push_back(*record);
  return records;
}

result<std::vector<json>> read_records(const fs::path& file) {
  return read_file_or_empty(file).map(parse_records);
}

json read_json(const fs::path& file) {
  return read_file(file).and_then(json::parse).value_or(json{});
}

}  // namespace gitmem::storage::inline codec
