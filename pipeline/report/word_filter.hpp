#pragma once

#include "messages/base/text.hpp"

namespace gitmem::report {

/// Tells whether a text has all of some typed words, each of which may be unfinished.
class word_filter {
 public:
  explicit word_filter(std::string_view typed);

  bool operator()(std::string_view text) const;

 private:
  struct word {
    std::string typed;
    std::string term;
  };

  std::vector<word> words_;
};

}  // namespace gitmem::report
