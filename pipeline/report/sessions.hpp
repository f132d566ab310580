#pragma once

#include "messages/model/session.hpp"
#include "pipeline/report/card.hpp"
#include "storage/code_index/episode_index.hpp"
#include "storage/turns/turn_index.hpp"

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
  bool is_cut = false;
};

struct episode_card {
  std::string title;
  std::size_t event = 0;  ///< Its first.
  timestamp started;
  std::string outcome;
  bool is_finished = true;
  std::size_t edited = 0;  ///< Files.
  std::size_t commits = 0;
};

struct session_card {
  std::string id;
  std::string agent;
  timestamp started;
  std::size_t events = 0;
  std::size_t facts = 0;
  std::string title;  ///< Empty if nothing was said in it.
  std::vector<episode_card> episodes;
  std::string excerpt;      ///< In a search, the best match.
  strings matches;          ///< The words of it that match.
  std::size_t matched = 0;  ///< Its event.
};

struct session_list {
  std::vector<session_card> sessions;
  std::size_t total = 0;  ///< A search counts no further than one past its limit.
};

/// What the indexes know of the project's sessions. It is empty if they cannot be read.
class session_catalog {
 public:
  explicit session_catalog(const workspace& where);

  /// The newest first.
  const std::vector<const storage::indexed_session*>& all() const { return sessions_; }
  std::optional<session_card> card_of(const std::string& id) const;
  std::string title_of(const std::string& id) const;
  /// The id of the session that its agent knows by this one; empty if none is stored.
  std::string id_of(const std::string& agents_id) const;
  /// Empty unless the event is indexed.
  std::string words_at(const std::string& id, std::size_t event) const;
  std::vector<episode> episodes(const storage::episode_query& query) const;

 private:
  const storage::indexed_session* find(const std::string& id) const;

  std::optional<storage::index_reader> index_;
  std::shared_ptr<const storage::turn_index> turns_;
  std::optional<storage::episode_index> episodes_;
  std::vector<const storage::indexed_session*> sessions_;
};

/// The newest first, or with `words` the best.
result<session_list> list_sessions(const std::string& words, std::size_t limit, const source& from);

/// A stretch of a session's events. A call and its result come together, though one lies outside.
struct turn_range {
  std::size_t first = 0;
  std::size_t count = 0;
  std::size_t longest_text = 4000;
  std::optional<std::size_t> whole;  ///< The event that is not cut.
};

struct session_detail {
  session_card card;
  std::vector<turn> turns;
  std::vector<fact_card> facts;  ///< Learned from it.
};

result<session_detail> show_session(const std::string& id, const turn_range& range,
                                    const source& from);

}  // namespace gitmem::report
