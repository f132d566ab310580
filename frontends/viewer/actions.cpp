#include "frontends/viewer/actions.hpp"

#include "messages/requests/lifecycle.hpp"
#include "messages/requests/proposals.hpp"
#include "pipeline/facts/dream_log.hpp"
#include "pipeline/report/card.hpp"
#include "pipeline/report/snapshot.hpp"

namespace gitmem::viewer {
namespace {

using report::action_kind;

template <class Request>
auto submitting(Request request) {
  return
      [request](invocation::context& here) { return here.submit(request).map([](const auto&) {}); };
}

strings ids_in(const auto& report) {
  strings ids;
  for (const auto& change : report.changes)
    ids.push_back(change.id);
  return ids;
}

strings ids_in(const merge_report& report) {
  strings ids;
  for (const auto& each : report.settled)
    ids.push_back(each.loser_id);
  return ids;
}

class action_runner {
 public:
  action_runner(const report::action& wanted, invocation::context& here)
      : wanted_{wanted}, here_{here} {}

  /// Those on a fact, which must be as it was seen.
  result<done_action> on_fact(const fact& item) {
    const auto& id = item.id;
    switch (wanted_.what) {
      case action_kind::edit:
        return edit(update_request{id, wanted_.text, item.text}, "Saved");
      case action_kind::confirm:
        return edit(confirm_request{id}, "Confirmed");
      case action_kind::verify:
        return edit(verify_request{id}, "Marked as checked just now");
      case action_kind::promote:
        return edit(promote_request{id, promotion::user}, "It now holds in every project");
      case action_kind::make_principle:
        return edit(promote_request{id, promotion::principle, true}, "It is a principle now");
      case action_kind::demote:
        return edit(demote_request{id}, "Demoted");
      case action_kind::forget:
        return send(forget_request{id}, {"Forgotten", submitting(restore_request{id})});
      case action_kind::keep:
        return edit(merge_request{id}, "Kept; it replaces what it contradicted");
      case action_kind::open_task:
        return edit(move_task_request{id, task_status::open}, "Reopened");
      case action_kind::block_task:
        return edit(move_task_request{id, task_status::blocked}, "Marked as blocked");
      case action_kind::resolve_task:
        return edit(move_task_request{id, task_status::resolved}, "Resolved");
      case action_kind::abandon_task:
        return edit(move_task_request{id, task_status::abandoned}, "Abandoned");
      default:
        return on_anything();
    }
  }

  result<done_action> on_anything() {
    const auto& id = wanted_.id;
    switch (wanted_.what) {
      case action_kind::accept_draft:
        return edit(drafts_request{verdict::accept, {id}}, "Accepted");
      case action_kind::drop_draft:
        return edit(drafts_request{verdict::drop, {id}}, "Dropped");
      case action_kind::release:
        return edit(quarantine_request{verdict::accept, {id}}, "Released");
      case action_kind::drop_held:
        return edit(quarantine_request{verdict::drop, {id}}, "Dropped");
      case action_kind::restore:
        return send(restore_request{id}, {"Restored", submitting(forget_request{id})});
      case action_kind::mute_finding:
        return send(mute_finding_request{id},
                    {"Ignored", submitting(mute_finding_request{id, false})});
      case action_kind::accept_gap:
      case action_kind::drop_gap:
        return settle_gap();
      case action_kind::approve:
      case action_kind::reject:
        return settle_proposal(wanted_.what == action_kind::approve);
      case action_kind::undo_dream:
        return edit(undo_request{id}, "The dream was taken back");
      default:
        return fail(errc::not_found, "that fact is gone; it was forgotten in the meantime");
    }
  }

 private:
  template <class Request>
  result<done_action> send(Request request, done_action done) {
    GITMEM_CHECK(here_.submit(std::move(request)));
    return done;
  }

  /// Its undo puts back whatever facts the job changed.
  template <class Request>
  result<done_action> edit(Request request, std::string message) {
    GITMEM_TRY(const auto before, here_.read_with(report::snapshot::take));
    GITMEM_TRY(const auto report, here_.submit(std::move(request)));
    auto ids = ids_in(report);
    ids.push_back(wanted_.id);
    done_action done{std::move(message)};
    if (const auto back = here_.read_with([&](auto& where) { return before.reversal(ids, where); });
        back && !back->facts.empty())
      done.undo = submitting(*back);
    return done;
  }

  /// The fact is saved first, so that a failure loses nothing.
  result<done_action> settle_gap() {
    GITMEM_TRY(const auto saved, wanted_.what == action_kind::accept_gap
                                     ? edit(remember_request{wanted_.text}, "Remembered")
                                     : done_action{"Dropped"});
    GITMEM_TRY(const auto signal, here_.submit(drop_gap_request{wanted_.id}));
    return done_action{saved.message, [saved, signal](invocation::context& here) {
                         return (saved.undo ? saved.undo(here) : result<void>{}).and_then([&] {
                           return submitting(gap_request{signal})(here);
                         });
                       }};
  }

  result<done_action> settle_proposal(bool approves) {
    return send(settle_request{.proposal = wanted_.id,
                               .approves = approves,
                               .reason = approves ? "" : "rejected from the inbox",
                               .head = wanted_.seen,
                               .repo = wanted_.repo},
                {approves ? "Approved and merged" : "Rejected"});
  }

  const report::action& wanted_;
  invocation::context& here_;
};

}  // namespace

result<done_action> carry_out(const report::action& wanted, invocation::context& here) {
  if (wanted.id.empty())
    return fail(errc::invalid, "the action names nothing");
  GITMEM_TRY(const auto store, here.read());
  GITMEM_TRY(const auto found,
             store.memory.facts({.state = storage::standing::any, .id = wanted.id}));
  action_runner runner{wanted, here};
  if (found.empty() || !report::may_show(found.front(), store.where))
    return runner.on_anything();
  if (facts::outcome_of(found.front()) != wanted.seen)
    return fail(errc::conflict,
                "this fact changed in the meantime, so nothing was done; it reads “{}”",
                report::card_of(found.front(), {store.memory, store.where}).text);
  return runner.on_fact(found.front());
}

}  // namespace gitmem::viewer
