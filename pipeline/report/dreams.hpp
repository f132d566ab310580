#pragma once

#include "pipeline/report/card.hpp"

namespace gitmem::report {

enum class diff_mark { added, removed, changed, held };
constexpr auto names_of(diff_mark) {
  return names("added", "removed", "changed", "held");
}

struct diff_line {
  diff_mark mark = diff_mark::added;
  std::string id;  ///< Empty if there is no such fact any more.
  std::string text;
  std::string remark;
};

struct dream_diff {
  std::string id;
  timestamp time;
  std::string summary;
  strings sessions;
  std::vector<diff_line> lines;
  std::size_t more_lines = 0;
  std::vector<choice> choices;
};

struct dream_list {
  std::vector<dream_diff> dreams;
  std::size_t total = 0;
};

/// This machine's dreams that changed a fact, the newest first.
result<dream_list> list_dreams(std::size_t limit, const source& from);

}  // namespace gitmem::report
