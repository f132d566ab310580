#pragma once

#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "messages/base/text.hpp"

/// Matches the phrase lists of `config/data/dream`.
namespace gitmem::text {

/// Where a phrase stands in a text, in bytes.
struct span {
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// A named list of patterns from `config/data/dream`, compiled when it is first used. Letter case
/// never counts. An unknown name throws, since that is a bug.
class phrase {
 public:
  constexpr explicit phrase(std::string_view name) : name_{name} {}

  /// Whether it occurs in the text, as whole words.
  bool in(std::string_view text) const;
  /// Whether it is the whole text.
  bool is(std::string_view text) const;
  /// Its first occurrence at or after `from`.
  std::optional<span> find(std::string_view text, std::size_t from = 0) const;

 private:
  std::string_view name_;
};

/// Lists by name, each with its patterns.
using phrase_lists = std::map<std::string_view, strings>;

/// Adds the lists of one file. Throws if a name is defined twice.
void read_phrase_lists(const std::vector<std::string_view>& lines, phrase_lists& lists);
/// Every list that there is.
const phrase_lists& all_phrase_lists();

// The lists that several steps read.
inline constexpr phrase aside_start{"aside-start"};
inline constexpr phrase change{"change"};
inline constexpr phrase condition{"condition"};
inline constexpr phrase cosmetic_flag{"cosmetic-flag"};
inline constexpr phrase excuses{"excuses"};
inline constexpr phrase forbids{"forbids"};
inline constexpr phrase hedge{"hedge"};
inline constexpr phrase hypothetical{"hypothetical"};
inline constexpr phrase installs{"installs"};
inline constexpr phrase known_program{"known-program"};
inline constexpr phrase lasting{"lasting"};
inline constexpr phrase leans_back{"leans-back"};
inline constexpr phrase machine_prompt{"machine-prompt"};
inline constexpr phrase negation{"negation"};
inline constexpr phrase of_one_use{"of-one-use"};
inline constexpr phrase opener{"opener"};
inline constexpr phrase order{"order"};
inline constexpr phrase package_manager{"package-manager"};
inline constexpr phrase points{"points"};
inline constexpr phrase polite_request{"polite-request"};
inline constexpr phrase prohibited{"prohibited"};
inline constexpr phrase reaches_ahead{"reaches-ahead"};
inline constexpr phrase reason{"reason"};
inline constexpr phrase setting{"setting"};
inline constexpr phrase source_file{"source-file"};
inline constexpr phrase stative{"stative"};
inline constexpr phrase temporary{"temporary"};
inline constexpr phrase wrong_code{"wrong-code"};

}  // namespace gitmem::text
