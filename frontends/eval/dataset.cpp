#include "frontends/eval/dataset.hpp"

#include "config/embedded.hpp"
#include "storage/os/files.hpp"
#include "storage/os/gzip.hpp"

namespace gitmem::eval {
namespace {

bool is_data_file(std::string_view path) {
  auto name = lower(path);
  if (name.ends_with(".gz"))
    name.resize(name.size() - 3);
  return name.ends_with(".json") || name.ends_with(".jsonl");
}

result<std::vector<record>> records_of_lines(const data_file& file, std::string_view layout) {
  std::vector<record> records;
  std::size_t number = 0;
  for (const auto line : lines_of(file.content)) {
    ++number;
    if (trim(line).empty())
      continue;
    auto value = json::parse(line);
    if (!value)
      return fail(errc::invalid, "{}, line {}, is not JSON; expected {}", file.name, number,
                  layout);
    records.emplace_back(std::move(*value), format("{}, line {}", file.name, number), layout);
  }
  return records;
}

}  // namespace

std::string as_text(const json& value) {
  if (value.is_null())
    return "";
  return value.unquoted();
}

tl::unexpected<error> record::wrong(std::string_view fault) const {
  return fail(errc::invalid, "{} {}; expected {}", place_, fault, layout_);
}

result<std::string> record::text(std::string_view key) const {
  const auto member = value_[key];
  if (member.is_null() || member.is_array() || member.is_object())
    return wrong(format("has no text under \"{}\"", key));
  return as_text(member);
}

result<strings> record::texts(std::string_view key) const {
  GITMEM_TRY(const auto items, list(key));
  strings found;
  for (const auto& item : items)
    found.push_back(as_text(item.value_));
  return found;
}

result<std::vector<record>> record::list(std::string_view key) const {
  if (!value_[key].is_array())
    return wrong(format("has no list under \"{}\"", key));
  return list_or_none(key);
}

std::vector<record> record::list_or_none(std::string_view key) const {
  std::vector<record> items;
  for (auto& item : value_[key].items())
    items.push_back(part(std::move(item)));
  return items;
}

result<data_file> read_data_file(const fs::path& file) {
  GITMEM_TRY(auto content, storage::read_gzipped_or_plain(file, largest_data_file));
  content.erase(0, content.size() - without_bom(content).size());
  return data_file{file, std::move(content)};
}

result<std::vector<data_file>> read_data(const std::optional<fs::path>& cases,
                                         std::string_view built_in) {
  if (!cases && built_in.empty())
    return fail(errc::usage, "name the data with --cases PATH; gitmem does not ship it");
  if (!cases)
    return std::vector<data_file>{
        {"the built-in cases", std::string{config::embedded(format("eval/{}", built_in))}}};
  std::vector paths{*cases};
  if (storage::is_folder(*cases)) {
    paths.clear();
    for (const auto& name : storage::list_files(*cases, "", storage::depth::recursive))
      if (is_data_file(name))
        paths.push_back(*cases / name);
  }
  if (paths.empty())
    return fail(errc::not_found, "{} holds no .json or .jsonl file", cases->string());
  std::vector<data_file> files;
  for (const auto& path : paths) {
    GITMEM_TRY(files.emplace_back(), read_data_file(path));
  }
  return files;
}

result<std::vector<record>> records_of(const data_file& file, std::string_view layout) {
  const auto whole = json::parse(file.content);
  if (!whole && trim(file.content).starts_with('['))
    return fail(errc::invalid, "{} is not JSON ({}); expected {}", file.name, whole.error().message,
                layout);
  if (!whole)
    return records_of_lines(file, layout);
  std::vector<record> records;
  for (auto& item : whole->as_list())
    records.emplace_back(std::move(item), format("{}, item {},", file.name, records.size() + 1),
                         layout);
  return records;
}

result<std::vector<record>> records_of(const std::vector<data_file>& files,
                                       std::string_view layout) {
  std::vector<record> all;
  for (const auto& file : files) {
    GITMEM_TRY(auto records, records_of(file, layout));
    append_all(all, std::move(records));
  }
  return all;
}

}  // namespace gitmem::eval
