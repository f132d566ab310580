#pragma once

#include <map>
#include <optional>

#include "messages/base/error.hpp"
#include "messages/model/changeset.hpp"

/// Records how far each input has been dreamed.
namespace gitmem::dream::gather {

/// When this machine last dreamed, and last looked at every fact.
struct dream_times {
  std::optional<timestamp> last_dream;
  std::optional<timestamp> last_full_pass;
};

dream_times read_dream_times(const repo_ref& repo);
put_file record_dream(timestamp when);
put_file record_full_pass(timestamp when);

/// A session, by its id, or a file, by its path, in the state in which a dream has met it.
struct input {
  std::string name;
  std::string state;
};

/// An input with which a dream fails, and which dreams therefore leave out.
struct failed_input {
  input what;
  std::string reason;
  timestamp since;
};

/// Which of the new inputs a dream takes.
struct selection {
  std::optional<strings> only;  ///< Their names. Without them, all.
  /// What was set aside until then gets another try, though it has not changed.
  timestamp retries_until;
};

/// Which inputs were dreamed, and in which state. Losing them costs time and changes no result.
class watermarks {
 public:
  static result<watermarks> read(const repo_ref& repo, selection wanted = {});

  /// Marks the input as dreamed, and says whether that is news.
  bool advance(std::string_view name, std::string state);
  bool advance(const session_file& file);
  /// Has the next dream read the input again, and says whether one had before.
  bool forget(const std::string& name) { return marks_.erase(name) > 0; }
  /// The inputs that were news.
  const std::vector<input>& advanced() const { return advanced_; }
  bool has_advanced() const;

  void set_aside(const failed_input& failing);
  std::vector<failed_input> failed_inputs() const;

  /// In conflict if another dream has ended since the reading, which is why dreams need no lock.
  put_file store() const;

 private:
  struct mark {
    std::string state;
    std::optional<timestamp> set_aside;
    std::string reason;
  };

  /// It was set aside and due for another try, and the dream has not met it.
  bool is_gone(const mark& known) const;

  std::string as_read_;
  selection wanted_;
  std::map<std::string, mark, std::less<>> marks_;
  std::vector<input> advanced_;
};

/// The stored sessions that are new or have grown.
result<std::size_t> count_undreamed(const repo_ref& repo);

/// A state for `watermarks::advance`.
std::string state_of(const file_stamp& stamp);

}  // namespace gitmem::dream::gather
