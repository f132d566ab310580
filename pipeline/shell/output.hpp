#pragma once

#include <string>
#include <string_view>

#include "messages/base/text.hpp"

/// Reads a command's output for a failure and its error.
namespace gitmem::shell {

/// Whether a build, test or other tool says that it failed, whatever its exit code.
bool shows_failure(std::string_view output);

/// The few lines of a failed command's output that say what went wrong, the most telling first.
strings error_lines(std::string_view output);

/// The line of an error that comes from how the command was typed or from the machine, and not
/// from the code under work. Empty if there is none.
std::string avoidable_error(std::string_view output);

/// The line by which a failure is known again: an avoidable error, or one that says enough to mean
/// the same in another session. Empty if there is none.
std::string distinct_error(std::string_view output);
/// Equal for such lines if they differ only in their numbers.
std::string key_of_error(std::string_view line);

/// The key of one line among `error_signatures`.
std::string signature_of(std::string_view line);
/// For an avoidable error that is another with another path or number.
std::string exact_signature_of(std::string_view line);
/// For one that is the same whatever follows its first colon.
std::string signature_of_kind(std::string_view line);

/// Keys that are equal for the same error in another run: its lines in lower case, without paths,
/// numbers and punctuation. They are stored with facts, so their form must not change.
strings error_signatures(std::string_view output);

/// git's own confirmation of a commit, `[main 1a2b3c4] subject`.
struct shown_commit {
  std::string branch;
  std::string hash;
  std::string subject;
};
std::vector<shown_commit> commits_shown_in(std::string_view output);

}  // namespace gitmem::shell
