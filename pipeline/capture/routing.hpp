#pragma once

#include "config/json.hpp"
#include "config/locator.hpp"
#include "pipeline/capture/capture.hpp"

/// Which project each turn of a session belongs to.
namespace gitmem::capture {

/// A run of events that belongs to one project: that of `folder`, as it was at `since`.
struct stay {
  fs::path folder;
  timestamp since;
  bool is_nobodys = false;  ///< It has touched two closed projects, and may go to neither.
  bool is_kept = false;     ///< By the project that is reading.
};

/// Where a transcript has been, as far as it was read.
struct route {
  std::vector<stay> stays;
  stay home;        ///< Where a person last started, resumed or moved the session.
  fs::path folder;  ///< The agent's, as of the last record.
  fs::path last_event_folder;
  timestamp last_event_time;
};

json encode(const route& taken);
route decode_route(const json& saved);

/// The projects of one session's folders, seen from the project that reads it.
class session_sites {
 public:
  session_sites(const transcript& source, const workspace& where);

  config::locator& locator() { return sites_; }
  config::site at(const fs::path& path, timestamp when) {
    return sites_.at(path, when, file_made_);
  }
  config::site of(const stay& visit);
  bool is_own(const stay& visit) { return !visit.is_nobodys && of(visit).is(own_); }
  /// Adds a folder of each other project that may store some of these events.
  void add_others(const route& taken, std::vector<fs::path>& folders);

 private:
  config::locator sites_;
  timestamp file_made_;
  config::site own_;
  config::site start_;
  config::site filed_in_;
};

/// Follows one transcript from event to event.
///
/// A turn belongs to the project in which its prompt was typed. Once it touches one that is sealed
/// or has opted out, the rest of it belongs to that. An agent's own `cd` takes no turn out of such
/// a project; only a person does, by resuming or moving the session.
class router {
 public:
  /// `first` is the stay to begin with, if `taken` has none yet.
  router(route& taken, session_sites& sites, stay first, fs::path user_home);

  /// What a subagent touches comes back in its report, and so counts for its parent's turn.
  void count_in(const route& subagent);
  /// Comes before the events of each record, with the folder that it names, if any.
  void begin_record(std::string_view folder);
  /// Whether the event belongs to the project that is reading.
  bool keeps(const event& item);

 private:
  /// `none` in a format that is read whole.
  enum class record_kind { none, undecided, result };

  bool opens_turn(const event& item);
  void begin_turn(timestamp when);
  void visit(const stay& touched);
  void visit_paths(const event& call);
  void go_to(stay next);

  route& taken_;
  session_sites& sites_;
  fs::path user_home_;
  std::vector<stay> of_subagents_;
  record_kind record_ = record_kind::none;
};

/// The stay in which a subagent was started.
stay stay_at(const route& parent, timestamp when);

/// Where a session has been: as capture has noted it, or else read now. It has at least one stay.
route route_of(const transcript& source, const workspace& where);

/// The project of a workspace, which may have no checkout or no slug yet.
config::site site_of(const workspace& where, config::locator& sites);

/// The project in which the agent was started, as far as its folder tells.
config::site start_of(const transcript& source, config::locator& sites);

/// The folder that the end of a log names; empty if it names none.
fs::path last_folder_of(const transcript& source);

}  // namespace gitmem::capture
