#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace gitmem::extract {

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

/// Every list that there is.
std::vector<phrase> all_phrases();

// The lists that several steps read.
inline constexpr phrase negation{"negation"};
inline constexpr phrase prohibited{"prohibited"};
inline constexpr phrase reason{"reason"};
inline constexpr phrase hedge{"hedge"};
inline constexpr phrase symptom{"symptom"};
inline constexpr phrase temporary{"temporary"};
inline constexpr phrase request{"request"};
inline constexpr phrase chatter{"chatter"};
inline constexpr phrase lasting{"lasting"};
inline constexpr phrase narration{"narration"};
inline constexpr phrase stative{"stative"};
inline constexpr phrase stop_word{"stop-word"};
inline constexpr phrase aside_start{"aside-start"};
inline constexpr phrase at_hand{"at-hand"};
inline constexpr phrase background_heading{"background-heading"};
inline constexpr phrase cosmetic_flag{"cosmetic-flag"};
inline constexpr phrase deictic{"deictic"};
inline constexpr phrase expected{"expected"};
inline constexpr phrase generic{"generic"};
inline constexpr phrase installs{"installs"};
inline constexpr phrase known_program{"known-program"};
inline constexpr phrase leans_back{"leans-back"};
inline constexpr phrase package_manager{"package-manager"};
inline constexpr phrase passing_state{"passing-state"};
inline constexpr phrase past{"past"};
inline constexpr phrase prescribes{"prescribes"};
inline constexpr phrase scaffolds{"scaffolds"};
inline constexpr phrase setting{"setting"};
inline constexpr phrase source_file{"source-file"};
inline constexpr phrase status{"status"};

}  // namespace gitmem::extract
