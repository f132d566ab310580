#pragma once

#include <optional>
#include <string>
#include <vector>

#include "messages/model/fact.hpp"
#include "messages/requests/dream.hpp"

/// Requests that save, confirm and forget facts.
namespace gitmem::inline requests {

/// What a deliberate edit did. A fact that was as wanted already counts as `updated`.
struct edit_report {
  std::vector<fact_change> changes;
};

struct remember_request {
  using report = edit_report;

  std::string text;
  std::string topic;
  std::optional<fact_kind> kind;
  fact_scope scope = fact_scope::project;
  std::string target;  ///< The path of a file or folder scope, or the name of a tool.
  std::string guard;
  strings tags;
  std::string client;  ///< The agent that saves it, if one does.
  std::string commit;  ///< A revision of the project that it is about.

  bool starts_project() const { return scope != fact_scope::user; }
};

struct confirm_request {
  using report = edit_report;

  std::string id;

  bool starts_project() const { return false; }
};

/// Takes an id or a topic.
struct forget_request {
  using report = edit_report;

  std::string id;
  std::string topic;

  bool starts_project() const { return false; }
};

/// An agent looked for something that memory did not have, and found it elsewhere.
struct gap_signal {
  std::string query;
  std::string resolution_context;
  std::string proposed_fact;
  std::string session;
  timestamp time;
};

struct gap_request {
  using report = gap_signal;

  gap_signal signal;

  static constexpr bool only_appends = true;
};

}  // namespace gitmem::inline requests
