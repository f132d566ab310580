#include "pipeline/dream/model/model_run.hpp"

#include "config/model_settings.hpp"
#include "pipeline/dream/model/answers.hpp"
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
/// After this many, the fault may lie with the question, which would block all that follow.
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

void start_over(bookmarks& marks, const model_request& request) {
  // What an earlier clean-up left undecided, or what was undone since, is asked again.
  if (request.cleans_up)
    marks.judged.clear();
  if (request.rereads)
    marks.sessions.clear();
}

result<model_run> count_questions(const model_request& request, const workspace& where) {
  auto marks = bookmarks::read(where.repo());
  start_over(marks, request);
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

/// A provider that is out of credit may say so in place of every answer, which is no question's
/// fault.
bool answers_readably(const model_request& request, const workspace& where) {
  const providers::question trivial{.text = R"(Answer with this JSON alone: {"facts": []})"};
  const auto answer = providers::ask(trivial, where, {request.provider, request.model});
  return answer && reading_answer_in(answer->text);
}

/// Halves a question that is at fault, or skips it if it is small. Returns why the run ends, if it
/// does.
std::string note_failure(const error& failure, const inquiry& next, const model_request& request,
                         const workspace& where, bookmarks& marks) {
  const bool is_never_understood = failure.code == errc::invalid &&
                                   ++marks.unreadable_answers >= most_unreadable_answers &&
                                   answers_readably(request, where);
  const auto half = next.asked.text.size() / 2;
  if ((is_never_understood || providers::was_too_long(failure)) && half >= shortest_question) {
    marks.longest_question = half;
    marks.unreadable_answers = 0;
    return "";
  }
  marks.last_failed = now();
  if (!is_never_understood)
    return failure.message;
  next.mark(marks);
  marks.unreadable_answers = 0;
  return format("{}, so one short question was skipped", failure.message);
}

}  // namespace

bool is_wanted(const model_request& request, const workspace& where) {
  return !request.provider.empty() || providers::is_configured(where);
}

result<model_run> ask_next(model_run so_far, const model_request& request, const workspace& where,
                           const std::function<bool()>& is_cancelled) {
  if (request.dry_run)
    return count_questions(request, where);
  const bool is_first_question = !so_far.lock;
  if (is_first_question) {
    GITMEM_TRY(so_far.report.skipped, begin(so_far, request, where));
    so_far.is_over = !so_far.report.skipped.empty();
    if (so_far.is_over)
      return so_far;
  }
  auto marks = bookmarks::read(where.repo());
  if (is_first_question)
    start_over(marks, request);
  GITMEM_TRY(auto next, next_inquiry(marks, request, where));
  changeset changes{where.repo(), "umx: ask a model"};
  if (!next || (!request.force && so_far.report.questions == questions_of_a_run)) {
    so_far.is_over = true;
    marks.last_failed.reset();
    if (so_far.report.questions > 0)
      marks.last_finished = where.now;
    if (next)
      so_far.report.problem = format("a dream asks at most {} questions", questions_of_a_run);
    else
      marks.longest_question = 0;  // The next run may have another model.
  } else {
    next->asked.is_cancelled = is_cancelled;
    const auto given = put(*next, request, where, so_far.report);
    if (given) {
      next->mark(marks);
      marks.last_failed.reset();
      marks.unreadable_answers = 0;
    } else {
      so_far.report.problem = note_failure(given.error(), *next, request, where, marks);
      so_far.is_over = !so_far.report.problem.empty();
    }
    if (given && !given->empty()) {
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
