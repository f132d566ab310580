#include "pipeline/dream/model/model_run.hpp"

#include "config/model_settings.hpp"
#include "pipeline/dream/model/questions.hpp"
#include "storage/os/lock.hpp"
#include "storage/state/sessions.hpp"

namespace gitmem::dream::model {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t questions_of_a_run = 20;
constexpr std::size_t sessions_between_runs = 5;
constexpr std::size_t shortest_question = 3000;
constexpr auto between_runs = 24h;
constexpr auto after_a_failure = 15min;
/// After this many, a question is given up, or it would block all that follow.
constexpr int most_unreadable_answers = 2;

std::string reason_not_to_ask(const bookmarks& marks, const workspace& where) {
  if (marks.last_failed && std::chrono::abs(where.now - *marks.last_failed) < after_a_failure)
    return "the provider failed a moment ago; use --force to try it now";
  if (marks.last_finished && !marks.last_failed &&
      std::chrono::abs(where.now - *marks.last_finished) < between_runs &&
      marks.unread(where.repo()).size() < sessions_between_runs)
    return "the last questions are less than a day and five sessions old; use --force to ask now";
  return "";
}

std::size_t room_for_text(const bookmarks& marks, const model_request& request,
                          const workspace& where) {
  // A third of what the instructions leave is for the answer, and Chinese has a token in three
  // bytes.
  constexpr std::size_t tokens_of_the_rest = 700;
  constexpr std::size_t bytes_of_a_token = 3;
  constexpr std::size_t longest_text = 120'000;
  const auto context = providers::smallest_context({request.provider, request.model}, where);
  const auto tokens = context - std::min(context, tokens_of_the_rest);
  const auto bytes = std::min(tokens * bytes_of_a_token * 2 / 3, longest_text);
  return marks.longest_question > 0 ? std::min(bytes, marks.longest_question) : bytes;
}

result<std::optional<inquiry>> next_inquiry(bookmarks& marks, const model_request& request,
                                            const workspace& where) {
  GITMEM_TRY(const auto memory, storage::memory::open(where));
  GITMEM_TRY(const auto filter, private_filter::of(where, memory));
  const material from{where, memory, filter, room_for_text(marks, request, where)};
  if (request.cleans_up)
    return next_old_facts(marks, from);
  GITMEM_TRY(auto reading, next_reading(marks, from));
  if (reading || !where.settings.of<config::model_settings>().judges)
    return reading;
  return next_conflicts(marks, from);
}

result<model_run> count_questions(const model_request& request, const workspace& where) {
  auto marks = bookmarks::read(where.repo());
  if (request.cleans_up)
    marks.judged.clear();
  model_run counted{.is_over = true};
  for (;;) {
    GITMEM_TRY(const auto next, next_inquiry(marks, request, where));
    if (!next)
      return counted;
    ++counted.report.questions;
    counted.report.tokens +=
        estimate_tokens(next->asked.instructions) + estimate_tokens(next->asked.text);
    next->mark(marks);
  }
}

/// Says why the run cannot begin, or takes its lock.
result<std::string> begin(model_run& fresh, const model_request& request, const workspace& where) {
  auto lock = storage::lock_file(where.repo().root / "local/model.lock", 0ms);
  if (!lock && lock.error().code == errc::timeout)
    return "it is reading this project for another job";
  GITMEM_CHECK(lock.map([](const auto&) {}));
  fresh.lock = std::make_shared<storage::descriptor>(std::move(*lock));
  return request.force ? "" : reason_not_to_ask(bookmarks::read(where.repo()), where);
}

result<gather::advice> put(const inquiry& next, const model_request& request,
                           const workspace& where, model_report& report) {
  GITMEM_TRY(const auto answer,
             providers::ask(next.asked, where, {request.provider, request.model}));
  const auto model = answer.author();
  add_once(report.models, model);
  ++report.questions;
  report.tokens += answer.input_tokens + answer.output_tokens;
  GITMEM_TRY(auto outcome, next.understand(answer.text, model));
  report.proposed += outcome.proposed;
  report.ungrounded += outcome.ungrounded;
  report.rulings += outcome.given.rulings.size();
  return std::move(outcome.given);
}

void note_answer(const result<gather::advice>& given, const inquiry& next, bookmarks& marks) {
  const bool is_given_up = !given && given.error().code == errc::invalid &&
                           ++marks.unreadable_answers >= most_unreadable_answers;
  marks.last_failed = given ? std::nullopt : std::optional{now()};
  if (given || is_given_up) {
    next.mark(marks);
    marks.unreadable_answers = 0;
  }
}

}  // namespace

bool is_wanted(const model_request& request, const workspace& where) {
  return !request.provider.empty() || providers::is_configured(where);
}

result<model_run> ask_next(model_run so_far, const model_request& request, const workspace& where,
                           const std::function<bool()>& is_cancelled) {
  if (request.dry_run)
    return count_questions(request, where);
  if (!so_far.lock) {
    GITMEM_TRY(so_far.report.skipped, begin(so_far, request, where));
    so_far.is_over = !so_far.report.skipped.empty();
    if (so_far.is_over)
      return so_far;
  }
  auto marks = bookmarks::read(where.repo());
  // What an earlier clean-up left undecided, or what was undone since, is asked again.
  if (request.cleans_up && so_far.report.questions == 0)
    marks.judged.clear();
  GITMEM_TRY(auto next, next_inquiry(marks, request, where));
  changeset changes{where.repo(), "umx: ask a model"};
  if (!next || (!request.force && so_far.report.questions == questions_of_a_run)) {
    so_far.is_over = true;
    marks.last_failed.reset();
    if (so_far.report.questions > 0)
      marks.last_finished = where.now;
    if (next)
      so_far.report.problem = format("a dream asks at most {} questions", questions_of_a_run);
  } else {
    next->asked.is_cancelled = is_cancelled;
    const auto given = put(*next, request, where, so_far.report);
    const auto half = next->asked.text.size() / 2;
    if (!given && providers::was_too_long(given.error()) && half >= shortest_question) {
      marks.longest_question = half;
    } else if (note_answer(given, *next, marks); !given) {
      so_far.is_over = true;
      so_far.report.problem = given.error().message;
    } else if (!given->empty()) {
      changes.operations.emplace_back(gather::leave(*given));
      so_far.has_advice = true;
    }
  }
  so_far.sessions = storage::list_sessions(where.repo()).size();
  so_far.sessions_read =
      so_far.sessions - std::min(so_far.sessions, marks.unread(where.repo()).size());
  changes.operations.emplace_back(marks.store());
  so_far.changes = {std::move(changes)};
  return so_far;
}

}  // namespace gitmem::dream::model
