#pragma once

#include "pipeline/report/activity.hpp"

/// What agents were told and what they used, by session.
namespace gitmem::report {

/// Every field that is set must hold.
struct audit_query {
  bool of_uses = false;
  std::string words;
  std::string agent;
  std::string moment;
  std::string session;  ///< The agent's own id for it.
  timestamp since;
  std::size_t limit = 100;
};

struct audit_line {
  saying said;
  std::optional<fact_card> fact;  ///< As it is now. Nothing for a document, or if it has gone.
};

struct audited_session {
  std::string session;
  std::string stored_id;  ///< With `title`, empty unless this project holds it.
  std::string title;
  std::vector<audit_line> lines;
};

struct audit_list {
  std::vector<audited_session> sessions;  ///< The latest first.
  std::size_t total = 0;                  ///< Of lines.
  strings agents;                         ///< With `moments`, what there is to filter by.
  strings moments;
};

result<audit_list> read_audit(const audit_query& query, const source& from);

}  // namespace gitmem::report
