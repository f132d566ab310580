#pragma once

#include "messages/model/commit.hpp"

/// What can be read off a commit's message. The rules are in `config/data/history/messages.txt`.
namespace gitmem::code_history {

/// Fills in the category, the kind of observation, the entities and the feature.
void classify(project_commit& commit);

/// The subject without its type, scope and ticket.
std::string_view description_of(std::string_view subject);
/// Why the subject is that of noise; empty if it is not.
std::string noise_in_subject(std::string_view subject);
bool only_announces(std::string_view subject);
/// What the subject says that it removes or deprecates; empty if nothing.
std::string removed_by(std::string_view subject);

/// What a revert says of itself.
struct revert_claim {
  strings hashes;
  std::string subject;  ///< Of the commit that it takes back, as far as it tells.
  std::string reason;
};
revert_claim claim_of(const project_commit& revert);

/// The identifiers, file names and quoted code of any text.
strings code_words(std::string_view text);

}  // namespace gitmem::code_history
