#include "pipeline/report/word_filter.hpp"

#include <algorithm>

#include "storage/index/terms.hpp"

namespace gitmem::report {

word_filter::word_filter(std::string_view typed) {
  storage::visit_tokens(typed, [&](const storage::token& each) {
    if (!each.overlaps)
      words_.push_back(
          {lower(typed.substr(each.begin, each.end - each.begin)), std::string{each.term}});
  });
}

bool word_filter::operator()(std::string_view text) const {
  if (words_.empty())
    return true;
  const word_filter had{text};
  // An unfinished word may have passed the end of its stem, so it is also compared as it is.
  return std::ranges::all_of(words_, [&](const word& wanted) {
    return std::ranges::any_of(had.words_, [&](const word& each) {
      return each.term.starts_with(wanted.term) || each.typed.starts_with(wanted.typed);
    });
  });
}

}  // namespace gitmem::report
