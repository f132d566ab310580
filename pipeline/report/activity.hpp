#pragma once

#include <limits>

#include "pipeline/report/card.hpp"

namespace gitmem::report {

/// One time that something was handed to an agent.
struct saying {
  timestamp time;
  std::string id;
  std::string moment;
  std::string agent;
  std::string session;
  std::string reason;
  std::string source;  ///< The file that it came from.
  std::size_t tokens = 0;
  std::string text;  ///< As it was said. Empty if it was not recorded.
};

struct saying_query {
  std::string id;  ///< Only of this fact.
  timestamp since;
  std::size_t limit = std::numeric_limits<std::size_t>::max();
};

/// From the audits of the project and the user, the newest first.
result<std::vector<saying>> read_sayings(const saying_query& query, const workspace& where);

/// Each time that an agent went on to use something, the newest first. These have no words.
result<std::vector<saying>> read_uses(timestamp since, const workspace& where);

/// What happened on one day (in UTC), or over several.
struct day_figures {
  timestamp day;
  std::size_t facts = 0;  ///< Of today's active facts, those that were known by its end.
  std::size_t learned = 0;
  std::size_t said = 0;
  std::size_t used = 0;
};

struct helpful_fact {
  fact_card fact;
  std::size_t said = 0;
  std::size_t used = 0;
};

struct overview {
  day_figures week;
  std::vector<day_figures> days;     ///< The last thirty.
  std::vector<fact_card> learned;    ///< The newest.
  std::vector<helpful_fact> helped;  ///< The most used, and then the most said, in those days.
};
result<overview> take_overview(const source& from);

}  // namespace gitmem::report
