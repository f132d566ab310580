#pragma once

#include <map>
#include <optional>

#include "messages/changeset.hpp"
#include "messages/error.hpp"

namespace gitmem::gather {

/// When this machine last dreamed, and last looked at every fact.
struct dream_times {
  std::optional<timestamp> last_dream;
  std::optional<timestamp> last_full_pass;
};

dream_times read_dream_times(const repo_ref& repo);
put_file record_dream(timestamp when);
put_file record_full_pass(timestamp when);

/// Which inputs were dreamed, and in which state. Losing them costs time and changes no result.
class watermarks {
 public:
  static result<watermarks> read(const repo_ref& repo);

  /// Marks the input as dreamed, and says whether that is news.
  bool advance(std::string_view input, std::string state);
  bool advance(const session_file& file);
  /// Has the next dream read the input again.
  void forget(const std::string& input) { states_.erase(input); }
  bool has_advanced() const { return has_advanced_; }

  /// In conflict if another dream has ended since the reading, which is why dreams need no lock.
  put_file store() const;

 private:
  std::string as_read_;
  std::map<std::string, std::string, std::less<>> states_;
  bool has_advanced_ = false;
};

/// A state for `watermarks::advance`.
std::string state_of(const file_stamp& stamp);

}  // namespace gitmem::gather
