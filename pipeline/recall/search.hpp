#pragma once

#include <optional>
#include <vector>

#include "config/workspace.hpp"
#include "messages/model/session.hpp"
#include "messages/requests/models.hpp"
#include "storage/index/packing.hpp"

namespace gitmem::recall {

struct search_request {
  std::string text;  ///< Plain words; double quotes ask for a phrase.
  std::size_t limit = 10;
  /// These two leave notes out, and mean nothing for turns.
  std::optional<fact_kind> kind;
  std::optional<fact_scope> scope;
  std::string agent;  ///< The tool that a fact came from, or that ran a session.
  std::optional<timestamp> since;
  std::optional<timestamp> before;
  /// The slugs of the projects to search in place of the workspace's own. Of any other than that,
  /// nothing private is found, and nothing at all if it is sealed.
  strings projects;
  /// The vector of the text. With it, hits are found by their meaning too.
  text_vector meaning;

  bool covers(timestamp time) const {
    return time >= since.value_or(timestamp::min()) && time < before.value_or(timestamp::max());
  }
  bool takes_agent(std::string_view tool) const {
    return agent.empty() || lower(tool) == lower(agent);
  }
};

/// One line around the best match.
struct snippet {
  struct piece {
    std::string text;
    bool matches = false;
  };
  std::vector<piece> pieces;

  /// With `mark` on both sides of each match.
  std::string text(std::string_view mark = {}) const;
};

struct hit {
  double score = 0;      ///< Orders the hits of one search.
  double relevance = 0;  ///< From 0 to 1: how much of the query it answers.
  snippet excerpt;
  std::string project;  ///< Its slug; empty for the user's memory.
};

/// A fact or a note.
struct entry_hit : hit {
  storage::entry item;
  std::string id;
  std::string topic;   ///< Of a note, its kind.
  std::string text;    ///< Of a note, its title and body.
  int strength = 0;    ///< 0 for a note.
  double cosine = 0;   ///< With the query, if both have a vector.
  bool stale = false;  ///< The asking checkout no longer agrees with its anchor.
};

struct turn_hit : hit {
  std::string session;
  std::string agent;
  std::size_t event = 0;
  event_role role = event_role::user;
  timestamp time;
};

/// Searches the project and the user together, best first. The indexes must be current.
result<std::vector<entry_hit>> search_entries(const search_request& request,
                                              const workspace& where);

}  // namespace gitmem::recall
