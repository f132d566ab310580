#pragma once

// Every actor's interface: the orders that it takes, each with the outcome that it answers.

#include <stop_token>

#include "actors/runtime/caf.hpp"
#include "config/workspace.hpp"
#include "messages/model/decision.hpp"
#include "messages/model/engine_status.hpp"
#include "messages/requests/code_history.hpp"
#include "messages/requests/job.hpp"
#include "pipeline/capture/capture.hpp"
#include "pipeline/dream/consolidate/consolidate.hpp"
#include "pipeline/dream/gather/gather.hpp"
#include "pipeline/dream/model/model_run.hpp"
#include "pipeline/edit/backup/home_restore.hpp"
#include "pipeline/episodes/episodes.hpp"
#include "pipeline/facts/edits.hpp"
#include "pipeline/sync/sync.hpp"
#include "storage/indexer/update.hpp"
#include "storage/repo/writer.hpp"
#include "storage/turns/update.hpp"

namespace gitmem::actors {

/// Ties work to the job that it is for.
struct job_link {
  progress_sink report = [](const progress&) {};
  std::stop_token stop;
};

// -- Writing --------------------------------------------------------------------------------------

/// Answered once the changeset is durable and indexed.
struct write_order {
  using outcome = receipt;
  changeset changes;
};
using storage_actor = actor_of<write_order>;

struct commit_order {
  using outcome = storage::batch_outcome;
  storage::batch work;
};
struct pack_order {
  using outcome = done;
  repo_ref repo;
  environment env;
};
using git_commit_actor = actor_of<commit_order, pack_order>;

struct index_order {
  using outcome = storage::index_update;
  storage::index_order what;
};
/// Brings the index of the project's own commits and files up to its repository.
struct ingest_order {
  using outcome = ingest_report;
  ingest_request request;
  workspace where;
  job_link link;
};
/// Brings the index of episodes up to the project's sessions. Answers how many it read.
struct episodes_order {
  using outcome = std::size_t;
  workspace where;
  episodes::update_scope scope;
};
/// The same for the index of turns, which its readers would otherwise have to wait for.
struct turns_order {
  using outcome = storage::index_update;
  repo_ref repo;
  storage::turns_effort effort = storage::turns_effort::changes;
};
using index_actor = actor_of<index_order, ingest_order, episodes_order, turns_order>;

// -- Steps: each reads, decides, and writes nothing to a repo -------------------------------------

/// Finds a job's workspace, and makes the changes that it asks of the home itself.
struct open_order {
  struct outcome {
    workspace where;
    std::vector<repo_ref> repos;        ///< Those of the workspace that exist.
    std::vector<repo_ref> interrupted;  ///< Those of them whose last write did not end.
  };
  job work;
  fs::path asked_from;  ///< For a part of another job: the folder in which that one works.
};
/// The projects in which to dream.
struct projects_order {
  using outcome = strings;
  workspace from;
};
struct read_backup_order {
  using outcome = std::optional<edit::backup::home_contents>;
  fs::path folder;
};
struct restore_settings_order {
  using outcome = intake_report;
  config::home backup;
  config::home home;
};
using home_actor = actor_of<open_order, projects_order, read_backup_order, restore_settings_order>;

/// One request of a family, answered with its report and the changes that it asks for.
template <class Family>
struct decide_order {
  using outcome = decision<any_report>;
  Family request;
  workspace where;
  std::string job_id;
};

struct find_order {
  using outcome = std::vector<capture::transcript>;
  capture_request request;
  workspace where;
  std::optional<timestamp> changed_since;
};
struct read_order {
  using outcome = decision<std::vector<captured_session>>;
  capture::transcript source;
  workspace where;
  bool dry_run = false;
};
/// A hook's turn is held where no commit is needed, and released into its session afterwards.
struct hold_order {
  using outcome = decision<collect_report>;
  collect_request turn;
  workspace where;
};
struct release_order {
  using outcome = decision<std::size_t>;
  workspace where;
};
using capture_order = decide_order<any_capture_request>;
using capture_actor = actor_of<find_order, read_order, hold_order, release_order, capture_order>;

using edit_order = decide_order<any_edit_request>;
using edit_actor = actor_of<edit_order>;

using note_order = decide_order<any_note_request>;
using notes_actor = actor_of<note_order>;

using code_history_order = decide_order<any_code_history_request>;
using code_history_actor = actor_of<code_history_order>;

/// It talks to remotes, so it has a pool of its own, and an edit never waits for one of its
/// workers.
using review_order = decide_order<any_review_request>;
using proposals_actor = actor_of<review_order>;

struct gather_order {
  using outcome = parcel<dream::gather::gathered>;
  dream_request request;
  workspace where;
  dream::gather::selection wanted;
};
using gather_actor = actor_of<gather_order>;

/// The dream's stored sessions are numbered first, and then its loose ones.
struct extract_order {
  using outcome = dream::extract::findings;
  parcel<dream::gather::gathered> dream;
  std::size_t session = 0;
};
using extract_actor = actor_of<extract_order>;

struct consolidate_order {
  using outcome = dream::consolidate::consolidated;
  parcel<dream::gather::gathered> dream;
  std::vector<dream::extract::findings> found;
};
using consolidate_actor = actor_of<consolidate_order>;

struct lint_order {
  using outcome = std::vector<lint_finding>;
  parcel<dream::gather::gathered> dream;
  facts::fact_edits edits;
};
using lint_actor = actor_of<lint_order>;

struct prune_order {
  using outcome = facts::fact_edits;
  parcel<dream::gather::gathered> dream;
  facts::fact_edits edits;
};
using prune_actor = actor_of<prune_order>;

struct finish_order {
  using outcome = decision<dream_report>;
  parcel<dream::gather::gathered> dream;
  dream::consolidate::consolidated decided;
  std::vector<lint_finding> findings;
};
using finish_actor = actor_of<finish_order>;

struct plan_sync_order {
  using outcome = std::vector<sync::run>;
  sync_request request;
  repo_kind kind = repo_kind::project;
  workspace where;
};
/// The run's next step, which may wait for the network.
struct sync_order {
  using outcome = decision<sync::run>;
  sync::run current;
};
using sync_actor = actor_of<plan_sync_order, sync_order>;

/// These two have pools of their own, so that a slow model holds up neither a step nor a search.
struct question_order {
  using outcome = dream::model::model_run;
  dream::model::model_run so_far;
  model_request request;
  workspace where;
  job_link link;
};
using model_actor = actor_of<question_order>;

struct embed_order {
  using outcome = embed_report;
  embed_request request;
  workspace where;
  job_link link;
};
using embedding_actor = actor_of<embed_order>;

// -- Coordinating ---------------------------------------------------------------------------------

/// A project's dreams run one after another, and beside them those of its turns.
struct dream_order {
  using outcome = dream_report;
  dream_request request;
  workspace where;
  job_link link;
  std::optional<strings> of_turn;  ///< The sessions in which a turn has ended.
};
using coordinator_actor = actor_of<dream_order>;

struct job_order {
  using outcome = any_report;
  job work;
  job_link link;
};
/// Takes one job or one dream through its steps.
using flow_actor = actor_of<job_order, dream_order>;

/// The job ends before its next step. A write in hand is finished.
struct cancel_order {
  using outcome = done;
  std::string job_id;  ///< Without one, every job.
};
struct status_order {
  using outcome = engine_status;
};
/// Internal: a running job has reached a step.
struct progress_order {
  using outcome = done;
  std::string job_id;
  progress reached;
};
/// Passes writes and dreams on, so that no caller holds an actor that has been restarted.
using supervisor_actor =
    actor_of<job_order, cancel_order, status_order, progress_order, write_order, dream_order>;

/// Works out the reply to one call of an MCP client; empty if it was cancelled.
struct rpc_order {
  using outcome = std::string;
  std::function<std::string()> answer;
};
using mcp_actor = actor_of<rpc_order>;

/// The neighbours of a flow.
struct actor_handles {
  home_actor home;
  capture_actor capture;
  edit_actor edit;
  notes_actor notes;
  code_history_actor code_history;
  proposals_actor proposals;
  gather_actor gather;
  extract_actor extract;
  consolidate_actor consolidate;
  lint_actor lint;
  prune_actor prune;
  finish_actor finish;
  git_commit_actor git_commit;
  index_actor index;
  storage_actor storage;
  coordinator_actor dreams;
  sync_actor sync;
  model_actor model;
  embedding_actor embedding;
};

}  // namespace gitmem::actors
