#pragma once

#include "config/json.hpp"
#include "pipeline/providers/ask.hpp"

/// Asks a model to answer or judge a suite's question.
namespace gitmem::eval {

enum class history_format { json, nl };
constexpr auto names_of(history_format) {
  return names("json", "nl");
}

/// The user's model, which answers questions from what search found, and the one that judges it.
struct reader {
  workspace user;  ///< The real home: it has the providers' settings, and counts the spend.
  providers::choice answers;
  providers::choice judges;
  history_format shown_as = history_format::json;

  /// Prompts are named by their headings in `config/data/eval/prompts.md`.
  result<std::string> answer(std::string_view prompt, const std::string& text) const;
  result<bool> judge(std::string_view prompt, std::string_view question, std::string_view reference,
                     std::string_view answer) const;

  json::members method() const;
};

}  // namespace gitmem::eval
