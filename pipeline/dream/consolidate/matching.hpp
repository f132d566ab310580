#pragma once

#include <vector>

#include "pipeline/dream/consolidate/ledger.hpp"

namespace gitmem::dream::consolidate {

// People name a subject in other words each time, so what a statement refers to is found by its
// terms. Only a statement that says that something has changed or ended is looked up this way.

/// A fact that a change outdates, and the statements of it that still hold.
struct outdated {
  fact held;
  strings remainder;
};

/// What a fact replaces if it announces a change, or came as news.
result<std::vector<outdated>> outdated_by(const fact& change, bool is_news, ledger& facts);

/// The active fact that gives the same instruction, if a person's words made this one.
result<std::optional<fact>> said_in_other_words(const fact& item, ledger& facts);

/// The rules that this one says the opposite of, or asks for with another tool or style.
result<std::vector<fact>> opposite_rules(const fact& rule, ledger& facts);

/// The rules and decisions that these words take back.
result<std::vector<fact>> withdrawn_by(const fact& words, ledger& facts);

/// Whether a report or a second mention is about the same work as a task.
bool is_same_work(std::string_view task, std::string_view text);

}  // namespace gitmem::dream::consolidate
