#include "pipeline/dream/model/model_run.hpp"

#include "config/model_settings.hpp"
#include "pipeline/dream/model/questions.hpp"
#include "storage/os/lock.hpp"

namespace gitmem::dream::model {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t questions_of_a_sitting = 20;
constexpr std::size_t sessions_between_sittings = 5;
constexpr auto between_sittings = 24h;
constexpr auto after_a_failure = 15min;
/// After this many, a question is given up, or it would block all that follow.
constexpr int most_unreadable_answers = 2;

std::string reason_not_to_ask(const bookmarks& marks, const workspace& where) {
  if (marks.last_failed && std::chrono::abs(where.now - *marks.last_failed) < after_a_failure)
    return "the provider failed a moment ago; use --force to try it now";
  if (marks.last_finished && !marks.last_failed &&
      std::chrono::abs(where.now - *marks.last_finished) < between_sittings &&
      marks.unread(where.repo()).size() < sessions_between_sittings)
    return "the last questions are less than a day and five sessions old; use --force to ask now";
  return "";
}

result<std::optional<inquiry>> next_inquiry(bookmarks& marks, const workspace& where) {
  GITMEM_TRY(const auto memory, storage::memory::open(where));
  GITMEM_TRY(const auto filter, private_filter::of(where, memory));
  GITMEM_TRY(auto reading, next_reading(marks, filter, memory, where));
  if (reading || !where.settings.of<config::model_settings>().judges)
    return reading;
  return next_judging(marks, filter, memory, where);
}

result<model_run> count_questions(bookmarks marks, const workspace& where) {
  model_run counted{.is_over = true};
  while (counted.report.questions < questions_of_a_sitting) {
    GITMEM_TRY(const auto next, next_inquiry(marks, where));
    if (!next)
      break;
    ++counted.report.questions;
    counted.report.tokens +=
        estimate_tokens(next->asked.instructions) + estimate_tokens(next->asked.text);
    next->mark(marks);
  }
  return counted;
}

/// Says why the model_run cannot begin, or takes its lock.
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
    return count_questions(bookmarks::read(where.repo()), where);
  if (!so_far.lock) {
    GITMEM_TRY(so_far.report.skipped, begin(so_far, request, where));
    so_far.is_over = !so_far.report.skipped.empty();
    if (so_far.is_over)
      return so_far;
  }
  auto marks = bookmarks::read(where.repo());
  GITMEM_TRY(auto next, next_inquiry(marks, where));
  changeset changes{where.repo(), "umx: ask a model"};
  if (!next || so_far.report.questions == questions_of_a_sitting) {
    so_far.is_over = true;
    marks.last_failed.reset();
    if (so_far.report.questions > 0)
      marks.last_finished = where.now;
    if (next)
      so_far.report.problem = format("a dream asks at most {} questions", questions_of_a_sitting);
  } else {
    next->asked.is_cancelled = is_cancelled;
    const auto given = put(*next, request, where, so_far.report);
    note_answer(given, *next, marks);
    so_far.is_over = !given;
    if (!given) {
      so_far.report.problem = given.error().message;
    } else if (!given->empty()) {
      changes.operations.emplace_back(gather::leave(*given));
      so_far.has_advice = true;
    }
  }
  changes.operations.emplace_back(marks.store());
  so_far.changes = {std::move(changes)};
  return so_far;
}

}  // namespace gitmem::dream::model
