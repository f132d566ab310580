#pragma once

#include <optional>

#include "config/json.hpp"
#include "messages/model/repo.hpp"

/// Reads a suite's data files.
namespace gitmem::eval {

/// The largest published file, LongMemEval-M, has 2.7 GB.
inline constexpr std::size_t largest_data_file = std::size_t{4} << 30;

/// One item of a data set, whose errors say where it stands and what was expected.
class record {
 public:
  record(json value, std::string place, std::string_view layout)
      : value_{std::move(value)}, place_{std::move(place)}, layout_{layout} {}

  json operator[](std::string_view key) const { return value_[key]; }
  const json& value() const { return value_; }

  /// A member that must be there. Numbers are taken as they are written.
  result<std::string> text(std::string_view key) const;
  result<strings> texts(std::string_view key) const;
  result<std::vector<record>> list(std::string_view key) const;
  /// The same for a list that may be left out.
  std::vector<record> list_or_none(std::string_view key) const;
  record part(json value) const { return {std::move(value), place_, layout_}; }

  tl::unexpected<error> wrong(std::string_view fault) const;

 private:
  json value_;
  std::string place_;
  std::string_view layout_;
};

/// A scalar as a person would write it; empty for null.
std::string as_text(const json& value);

/// The content of a data file, gzipped or not.
struct data_file {
  std::string name;  ///< Its path, or what a built-in set is called.
  std::string content;
};

result<data_file> read_data_file(const fs::path& file);

/// The file itself, or every `.json` and `.jsonl` below a folder. Without a path, the small set
/// `built_in` of `config/data/eval`.
result<std::vector<data_file>> read_data(const std::optional<fs::path>& cases,
                                         std::string_view built_in = {});

/// The items of a JSON array, or the values of JSON lines. `layout` names what is expected.
result<std::vector<record>> records_of(const data_file& file, std::string_view layout);
result<std::vector<record>> records_of(const std::vector<data_file>& files,
                                       std::string_view layout);

}  // namespace gitmem::eval
