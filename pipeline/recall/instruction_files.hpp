#pragma once

#include "pipeline/recall/entry_ranking.hpp"

namespace gitmem::recall {

/// The instruction files and memories that an agent loads by itself, as `import` last saw them.
class instruction_files {
 public:
  instruction_files(text::indexes stores, const std::string& client);
  explicit instruction_files(std::string_view text) : text_{lower(text) + '\n'} {}

  /// Whether one of their lines says this already.
  bool say(std::string_view text, std::optional<fact_kind> kind) const;

 private:
  std::string text_;  ///< In lower case.
};

}  // namespace gitmem::recall
