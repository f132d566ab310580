#pragma once

#include <functional>

#include "pipeline/text/query.hpp"
#include "storage/code_index/history_index.hpp"

/// Reads a question about the history, and scores commits against it.
namespace gitmem::code_history {

enum class intent { none, changed, why, fix, tried, built, where, how };
constexpr auto names_of(intent) {
  return names("none", "changed", "why", "fix", "tried", "built", "where", "how");
}

struct read_question {
  intent after = intent::none;
  std::string subject;  ///< The question without the words that only say what it is after.
};
read_question read_intent(std::string_view text);

/// The words to look for. Those that name a time select by it and are left out, and a word also
/// stands for what does it, as code names things: `read` for `reader`.
text::query words_of(const read_question& question, const workspace& where);

/// Measures texts of every kind on one scale, which scores of separate indexes are not.
class relevance_scale {
 public:
  /// `holders` counts the texts, of `total`, that have a term.
  relevance_scale(const text::query& asked, std::size_t total,
                  const std::function<std::size_t(const std::string&)>& holders);

  /// From 0 to 1: how much of the question the texts answer, and how prominently.
  double operator()(const storage::searchable& texts) const;
  /// The share of the question that a name takes up; 0 if the name says more than the question.
  double share_named_by(std::string_view name) const;

 private:
  struct form_weight {
    std::size_t word = 0;
    double share = 1;  ///< Less than 1 for a synonym.
  };

  std::vector<double> weights_;  ///< Of each word. They add up to 1.
  std::multimap<std::string, form_weight, std::less<>> forms_;
};

}  // namespace gitmem::code_history
