#pragma once

#include "messages/model/session.hpp"
#include "pipeline/report/card.hpp"

namespace gitmem::report {

/// An event of a session, cut to a length that can be shown.
struct turn {
  std::size_t number = 0;
  timestamp time;
  event_role role = event_role::user;
  std::string text;
  std::string tool;
  std::string target;  ///< A call's command, or its files.
  std::string call_id;
  std::optional<int> exit_code;
  bool failed = false;
  bool sidechain = false;
};

struct session_card {
  std::string id;
  std::string agent;
  timestamp started;
  std::size_t events = 0;
  std::size_t facts = 0;
  std::string title;        ///< The first request or, in a search, the best match.
  std::size_t matched = 0;  ///< The event of that match.
};

struct session_list {
  std::vector<session_card> sessions;
  std::size_t total = 0;
};

/// The newest first, or with `words` the best.
result<session_list> list_sessions(const std::string& words, std::size_t limit, const source& from);

/// A stretch of a session's events.
struct turn_range {
  std::size_t first = 0;
  std::size_t count = 0;
  std::size_t longest_text = 4000;
};

struct session_detail {
  session_card card;
  std::vector<turn> turns;
  std::vector<fact_card> facts;  ///< Learned from it.
  strings edited_files;          ///< Relative to where the agent ran.
};

result<session_detail> show_session(const std::string& id, const turn_range& range,
                                    const source& from);

}  // namespace gitmem::report
