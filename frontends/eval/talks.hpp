#pragma once

#include <memory>

#include "frontends/eval/reader.hpp"
#include "frontends/eval/suite.hpp"

/// Stores and searches the conversations of a suite.
namespace gitmem::eval {

/// One session of a data set.
struct talk {
  std::string name;  ///< The data set's own, which need not be unique.
  timestamp started;
  std::vector<std::pair<event_role, std::string>> turns;
};

struct found_turn {
  const talk* in = nullptr;
  std::size_t turn = 0;  ///< From 0.
};

/// The sessions of a haystack, stored by `collect` and found again by `search`.
class talks {
 public:
  void add(talk next);
  result<void> store(const scratch_home& home) const;

  result<std::vector<const talk*>> search_sessions(const scratch_home& home,
                                                   const std::string& question,
                                                   std::size_t limit) const;
  result<std::vector<found_turn>> search_turns(const scratch_home& home,
                                               const std::string& question,
                                               std::size_t limit) const;

 private:
  std::vector<talk> all_;
  std::map<std::string, std::size_t> by_session_id_;
};

haystack stack_of_talks(const std::shared_ptr<const talks>& sessions, std::vector<trial> trials);
strings names_of_talks(const std::vector<const talk*>& found);

/// The sessions for a model to read, oldest first.
std::string history_of(std::vector<const talk*> found, history_format shown_as);

}  // namespace gitmem::eval
