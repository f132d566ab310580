#pragma once

#include <optional>

#include "pipeline/text/values.hpp"

/// Parses a sentence into what it is about and what it says of that.
namespace gitmem::text {

/// One sentence, in the form in which facts are compared. Not to be shared between threads.
class statement {
 public:
  explicit statement(std::string_view text);

  const std::string& text() const { return text_; }

  // These are read off the words alone, which a hook can afford.

  /// The terms that carry its meaning, sorted.
  const strings& terms() const { return terms_; }
  /// Those of them that stand after a "never", "not" or the like.
  const strings& denied() const { return denied_; }
  /// The rest of them.
  strings wanted() const;

  // The others compile phrase lists. The grammar is parsed when it is first asked for.

  /// Equal for statements that ask for the same, whatever their spelling, word order and filling.
  /// Empty if it asks for nothing.
  std::string key() const;

  /// The terms of what it is about, in order.
  const strings& subject() const { return parsed().subject; }
  /// Those of them that are under a negation.
  const strings& denied_subject() const { return parsed().denied_subject; }
  /// The starts of the words that say where it holds, such as `staging`.
  const strings& qualifiers() const { return parsed().qualifiers; }
  const std::optional<concrete_value>& value() const { return parsed().value; }
  /// As in "up from 50".
  const strings& former_values() const { return parsed().former_values; }
  /// The terms of what it gives up, as in "moved from Jest".
  const strings& retired() const { return parsed().retired; }
  bool announces_change() const { return parsed().announces_change; }

  /// What a fact stores as its subject: equal whatever the word order, and empty if it has none.
  std::string subject_key() const;
  std::string value_key() const;

 private:
  struct grammar {
    strings subject;
    strings denied_subject;
    strings qualifiers;
    std::optional<concrete_value> value;
    strings former_values;
    strings retired;
    bool announces_change = false;
    bool is_one_of_many = false;  ///< "The API uses Redis" leaves room for its using Postgres too.

    explicit grammar(std::string_view whole);
    void choose_value(std::string_view text);
  };

  const grammar& parsed() const;

  std::string text_;
  strings terms_;
  strings denied_;
  mutable std::optional<grammar> grammar_;
};

/// "Staging is at A, live is B" as its two statements; any other text as it is.
strings statements_in(std::string_view text);

/// The terms of a piece of work, without those that say that it is open or why.
strings work_terms(std::string_view text);

}  // namespace gitmem::text
