#include "frontends/viewer/actions.hpp"

#include "config/projects.hpp"
#include "messages/requests/lifecycle.hpp"
#include "messages/requests/proposals.hpp"
#include "pipeline/facts/dream_log.hpp"
#include "pipeline/notes/shelves.hpp"
#include "pipeline/redact/redactor.hpp"
#include "pipeline/report/card.hpp"
#include "pipeline/report/snapshot.hpp"
#include "storage/os/files.hpp"
#include "storage/state/removals.hpp"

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

std::string in_quotes(std::string_view title) {
  constexpr std::size_t longest_title = 80;
  return format("“{}”", shorten(one_line(title), longest_title));
}

/// The project that a promoted fact left last; empty if it was never one's own.
std::string project_of_origin(const std::string& id, const config::home& home) {
  std::pair<timestamp, std::string> latest;
  for (const auto& slug : config::list_slugs(home))
    if (const auto removals = storage::removals_of(id, home.project_repo(slug)))
      for (const auto& each : *removals)
        if (each.reason == removal_reason::retract)
          latest = std::max(latest, std::pair{each.time, slug});
  return latest.second;
}

/// The file that an action is about to remove, if its undo needs that.
std::vector<removed_file> files_lost_by(const report::action& wanted, const workspace& where) {
  if (wanted.what == action_kind::drop_draft)
    if (auto filed = notes::find_note(wanted.id, where))
      return {{filed->repo.kind, std::move(filed->path), std::move(filed->content)}};
  if (wanted.what == action_kind::undo_dream &&
      contains(facts::logged_dream_ids(where.repo()), wanted.id))
    if (auto record = storage::read_file(where.repo().root / facts::dream_log_path(wanted.id)))
      return {{repo_kind::project, facts::dream_log_path(wanted.id), std::move(*record)}};
  return {};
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
        return with_fate_of_check(item, edit(update_request{id, wanted_.text, item.text}, "Saved"));
      case action_kind::reword_draft:
        return edit(reword_draft_request{id, wanted_.text}, "Accepted");
      case action_kind::confirm:
        return edit(confirm_request{id}, "Confirmed");
      case action_kind::verify:
        return with_fate_of_check(item, edit(verify_request{id}, "Marked as checked"));
      case action_kind::promote:
        return edit(promote_request{id, promotion::user}, "Promoted to every project");
      case action_kind::make_principle:
        return edit(promote_request{id, promotion::principle, true}, "Made a principle");
      case action_kind::demote:
        return demote(item);
      case action_kind::forget:
        return send(forget_request{id}, {"Forgotten", submitting(restore_request{id})});
      case action_kind::keep:
        return edit(merge_request{id}, "Kept in place of its rival");
      case action_kind::keep_both:
        return edit(keep_both_request{id, wanted_.rival}, "Kept beside its rival");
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
      case action_kind::remember:
        return remember();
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
        return edit(undo_request{id}, "Dream taken back");
      default:
        return fail(errc::not_found, "that fact was forgotten in the meantime");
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
  result<done_action> edit(Request request, std::string deed) {
    GITMEM_TRY(const auto known, here_.read());
    GITMEM_TRY(const auto before, here_.read_with(report::snapshot::take));
    const auto files = files_lost_by(wanted_, known.where);
    GITMEM_TRY(const auto report, here_.submit(std::move(request)));
    auto ids = ids_in(report);
    done_action done{.deed = std::move(deed),
                     .fact_id = wanted_.id.empty() && !ids.empty() ? ids.front() : ""};
    ids.push_back(wanted_.id);
    if (const auto back = here_.read_with([&](auto& where) { return before.reversal(ids, where); });
        back && !(back->facts.empty() && files.empty()))
      done.undo = submitting(revert_request{back->facts, files});
    return done;
  }

  result<done_action> remember() {
    const auto shared = wanted_.repo == repo_kind::user ? fact_scope::user : fact_scope::project;
    return edit(
        remember_request{.text = wanted_.text,
                         .scope = wanted_.is_private ? fact_scope::project_private : shared},
        "Remembered");
  }

  result<done_action> demote(const fact& item) {
    const bool leaves_the_user =
        item.place.repo == repo_kind::user && item.place.shelf != fact_shelf::principles;
    const auto origin = leaves_the_user ? project_of_origin(item.id, here_.home()) : "";
    if (origin.empty())
      return edit(demote_request{item.id}, leaves_the_user ? "Demoted to this project" : "Demoted");
    GITMEM_CHECK(here_.move_to_project(origin));
    GITMEM_TRY(auto done, edit(demote_request{item.id}, "Returned to " + origin));
    if (done.undo)
      done.undo = [origin, undo = done.undo](invocation::context& here) {
        return here.move_to_project(origin).and_then([&] { return undo(here); });
      };
    return done;
  }

  /// Tells if the fact is now checked against other code, or none.
  result<done_action> with_fate_of_check(const fact& before, result<done_action> done) {
    if (!done || !before.anchor)
      return done;
    const auto after =
        here_.read().and_then([&](const reading& now) { return now.memory.find(before.id); });
    if (after && !after->anchor)
      done->remark = format("It is no longer checked against {}, since that code is gone.",
                            before.anchor->path);
    else if (after && after->anchor != before.anchor)
      done->remark = format("It is checked against {} as that is now.", before.anchor->path);
    return done;
  }

  /// The fact is saved first, so that a failure loses nothing.
  result<done_action> settle_gap() {
    GITMEM_TRY(const auto saved, wanted_.what == action_kind::accept_gap
                                     ? edit(remember_request{wanted_.text}, "Remembered")
                                     : done_action{"Dropped"});
    GITMEM_TRY(const auto signal, here_.submit(drop_gap_request{wanted_.id}));
    return done_action{saved.deed, [saved, signal](invocation::context& here) {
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
  if (wanted.id.empty() != (wanted.what == action_kind::remember))
    return fail(errc::invalid, "the action names nothing");
  GITMEM_TRY(const auto store, here.read());
  const report::source from{store.memory, store.where};
  const auto card = report::card_with_id(wanted.id, from);
  const auto rival = report::card_with_id(wanted.rival, from).value_or(report::fact_card{});
  // What a person has just typed has not been through any rule yet.
  const auto redacted = redact::redactor::for_output(store.where);
  if (card && card->seen + rival.seen != wanted.seen)
    return fail(errc::conflict,
                "this fact changed in the meantime, so nothing was done; it reads “{}”",
                redacted(wanted.seen.starts_with(card->seen) && !rival.id.empty() ? rival.text
                                                                                  : card->text));

  action_runner runner{wanted, here};
  auto done = card ? store.memory.find(wanted.id).and_then(
                         [&](const fact& item) { return runner.on_fact(item); })
                   : runner.on_anything();
  const auto title = redacted(card ? card->text : wanted.title);
  if (!done)
    return fail(done.error().code, "{}{}", title.empty() ? "" : in_quotes(title) + ": ",
                redacted(done.error().message));
  done->title = takes_words(wanted.what) ? redacted(wanted.text) : title;
  return done;
}

std::string describe(const done_action& done) {
  return done.title.empty() ? done.deed : format("{}: {}", done.deed, in_quotes(done.title));
}

}  // namespace gitmem::viewer
