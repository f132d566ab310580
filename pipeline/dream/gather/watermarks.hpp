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
  strings without;  ///< The names of those that this very dream has set aside.
  /// The sessions whose turn has just ended. Their dream is a quick one.
  std::optional<strings> of_turn;
};

/// Which inputs were dreamed, and in which state. Losing them costs time and changes no result.
class watermarks {
 public:
  static result<watermarks> read(const repo_ref& repo, selection wanted = {});

  /// Marks the input as dreamed, and says whether that is news.
  bool advance(std::string_view name, std::string state);
  /// With a seal, only the end of the session is read, and a later dream is to read it whole.
  void advance(const session_file& file, std::string_view seal = {});
  bool is_news(const session_file& file) const;
  /// Empty unless the session was last marked with one.
  std::string_view seal_of(const std::string& id) const;
  /// Has a dream read a session again that one has read, and tells it so.
  void repeat(const std::string& id);
  bool is_repeated(const std::string& id) const;
  /// Has the next dream read the input again.
  void forget(const std::string& name) { marks_.erase(name); }
  /// Some news is left to a later dream.
  void leave_some() { takes_all_ = false; }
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

  bool is_news(const std::string& name, std::string_view state) const;
  std::string_view marked_state(const std::string& name) const;
  /// An archived session cannot grow, though its archive can.
  std::string state_to_mark(const session_file& file) const;
  /// It was set aside and due for another try, and the dream has not met it.
  bool is_gone(const mark& known) const;

  std::string as_read_;
  selection wanted_;
  std::map<std::string, mark, std::less<>> marks_;
  std::vector<input> advanced_;
  bool has_repeats_ = false;
  bool takes_all_ = true;
};

/// The stored sessions that are new or have grown.
result<std::size_t> count_undreamed(const repo_ref& repo);

/// A state for `watermarks::advance`.
std::string state_of(const file_stamp& stamp);

}  // namespace gitmem::dream::gather
