#pragma once

#include "pipeline/facts/ledger.hpp"

/// Finds the stored facts that a new one repeats, contradicts, outdates or takes back.
namespace gitmem::facts {

/// The fact that says the same already, an active one if there is any.
result<std::optional<fact>> restated_by(const fact& item, ledger& facts);

/// The active fact that gives the same instruction, if a person's words made this one.
result<std::optional<fact>> said_in_other_words(const fact& item, ledger& facts);

/// A fact that may have to give way, and the statements of it that would still hold.
struct outdated {
  fact held;
  strings remainder;
};

/// What a fact replaces if it announces a change, or came as news. People name a subject in other
/// words each time, so this goes by its terms.
result<std::vector<outdated>> outdated_by(const fact& change, bool is_news, ledger& facts);

/// All that a fact which is about to be active outdates or contradicts, in the project and beyond.
result<std::vector<outdated>> rivals_of(const fact& item, bool is_news, ledger& facts);

/// The rules and decisions that these words take back.
result<std::vector<fact>> withdrawn_by(const fact& words, ledger& facts);

}  // namespace gitmem::facts
