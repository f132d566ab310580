#pragma once

#include <map>

#include "actors/flows/actor_client.hpp"
#include "messages/requests/requests.hpp"

/// The flows: the orders that each request takes, in their sequence.
namespace gitmem::actors::inline flows {

/// What the flows of one job share.
struct running_job {
  const actor_client& via;
  job work;
  open_order::outcome opened;
  bool has_proposed = false;  ///< Something waits in the outbox that this job is to send.
  std::map<std::string, workspace> others_grown;  ///< By a capture, beside the job's own project.
  std::optional<strings> turn_sessions;  ///< If the job is the end of a turn, those that grew.

  const workspace& where() const { return opened.where; }
  bool asks_for_a_dream() const {
    return work.request.is<dream_request>() || work.request.is<model_request>();
  }
};

// -- job_runner.cpp

/// Opens the job, carries out its request, and sends what it has proposed.
task<any_report> run_job(const actor_client& via, job work, fs::path asked_from = {});

/// Has the actor of the request's family decide it, and storage write that.
task<any_report> decide_and_write(running_job& job, any_edit_request request);
task<any_report> decide_and_write(running_job& job, any_note_request request);
task<any_report> decide_and_write(running_job& job, any_capture_request request);
task<any_report> decide_and_write(running_job& job, any_code_history_request request);
task<any_report> decide_and_write(running_job& job, any_review_request request,
                                  const workspace& where);

template <class Report>
Report report_in(any_report report) {
  return *report.as<Report>();
}

/// Runs a request as a job of its own, which is opened afresh, in another folder if one is given.
template <class Request>
task<typename Request::report> run_part(const running_job& whole, const Request& request,
                                        const fs::path& folder = {}) {
  auto part = whole.work;
  part.request = request;
  if (!folder.empty())
    part.cwd = folder;
  return converted(run_job(whole.via, std::move(part), whole.work.cwd),
                   report_in<typename Request::report>);
}

// -- home.cpp

task<home_report> carry_out(running_job& job, const init_request& request);
task<home_report> carry_out(running_job& job, const init_project_request& request);
task<home_report> carry_out(running_job& job, const configure_request& request);
task<index_report> carry_out(running_job& job, const index_request& request);
/// A failure is left to whoever reads that index next.
task<done> index_turns(running_job& job,
                       storage::turns_effort effort = storage::turns_effort::changes);
task<done> create_repos(running_job& job);
/// Reads the workspace again, which a part may have registered.
task<done> reopen(running_job& job);

// -- capture.cpp

task<capture_report> carry_out(running_job& job, const capture_request& request);
task<ingest_report> carry_out(running_job& job, const ingest_request& request);
/// A hook's turn, which nobody waits for.
task<any_report> hold_turn(running_job& job, const collect_request& turn);
task<std::size_t> release_waiting_turns(running_job& job);

// -- dream.cpp

task<dream_report> carry_out(running_job& job, const dream_request& request);
task<model_report> carry_out(running_job& job, const model_request& request);
task<full_dream_report> carry_out(running_job& job, const full_dream_request& request);
task<dream_all_report> carry_out(running_job& job, const dream_all_request& request);
task<embed_report> carry_out(running_job& job, const embed_request& request);
/// One dream's steps, once the project's coordinator has given it its turn.
task<dream_report> run_dream(const actor_client& via, const dream_order& order);

// -- catch_up.cpp

task<dream_report> carry_out(running_job& job, const catch_up_request& request);
task<dream_report> carry_out(running_job& job, const upkeep_request& request);

// -- sync.cpp

task<connect_report> carry_out(running_job& job, const connect_request& request);
task<sync_report> carry_out(running_job& job, const sync_request& request);
task<sync_report> sync_repos(const actor_client& via, sync_request request, workspace where);

// -- proposals.cpp: the job's write is safe in the outbox by then, so trouble is only told

/// Sends what the job has proposed so far.
task<done> send_new_proposals(running_job& job);
task<done> send_proposals(running_job& job, const publish_request& wanted, const workspace& from);
/// After a review: deletes the branches that are settled, and pulls what was merged.
task<done> follow_review(running_job& job);

// -- hosting.cpp

task<hosting_report> carry_out(running_job& job, const host_user_request& request);
task<mode_report> carry_out(running_job& job, const finish_hosting_request& request);
task<mode_report> carry_out(running_job& job, const set_mode_request& request);

// -- restore.cpp

task<intake_report> carry_out(running_job& job, const import_backup_request& request);

}  // namespace gitmem::actors::inline flows
