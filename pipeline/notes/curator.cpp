#include "pipeline/notes/curator.hpp"

#include <algorithm>
#include <set>

#include "config/limits.hpp"
#include "pipeline/facts/relations.hpp"
#include "pipeline/facts/sameness.hpp"
#include "pipeline/notes/credentials.hpp"
#include "pipeline/notes/generated_paths.hpp"
#include "pipeline/notes/learning.hpp"
#include "pipeline/text/statement.hpp"

namespace gitmem::notes {
namespace {

constexpr int score_to_keep = 3;
constexpr int score_to_skip = -3;
constexpr double least_file_overlap = 0.8;
constexpr std::size_t most_files_listed = 200;

struct signal {
  bool present = false;
  int points = 0;
  std::string_view name;
};

bool links_a_pull_request(const learning& work) {
  const auto is_link = [](const std::string& text) {
    return contains(text, "://") &&
           (contains(text, "/pull/") || contains(text, "/merge_requests/"));
  };
  return is_link(work.goal) || std::ranges::any_of(work.links, is_link) ||
         std::ranges::any_of(work.actions, is_link);
}

std::vector<signal> signals_of(const learning& work) {
  const auto outcome = lower(work.outcome);
  std::vector<signal> signals{{!work.decisions.empty(), 3, "a decision"},
                              {!work.findings.empty(), 3, "a finding"},
                              {!work.errors.empty(), 3, "an error"},
                              {!work.test_results.empty(), 3, "test results"},
                              {links_a_pull_request(work), 3, "a pull request"},
                              {outcome == "merged", 5, "merged"},
                              {outcome.starts_with("analysis"), 3, "an analysis"},
                              {!work.changed_files.empty(), 2, "changed files"},
                              {!work.recommendations.empty(), 1, "a recommendation"},
                              {!work.actions.empty(), 1, "actions"},
                              {!work.commands.empty(), 1, "commands"}};
  std::erase_if(signals, [](const signal& each) { return !each.present; });
  return signals;
}

/// "Attempt 2" is the same task as "Attempt 3".
text::statement task_of(std::string goal) {
  std::erase_if(goal, [](char c) { return c >= '0' && c <= '9'; });
  return text::statement{goal};
}

bool touch_the_same_files(const strings& some, const strings& others) {
  std::set<std::string_view> all{some.begin(), some.end()};
  const auto own = all.size();
  const std::set<std::string_view> theirs{others.begin(), others.end()};
  all.insert(theirs.begin(), theirs.end());
  return static_cast<double>(own + theirs.size() - all.size()) >=
         least_file_overlap * static_cast<double>(all.size());
}

bool adds_to(const strings& items, const strings& known) {
  const std::vector<text::statement> meanings{known.begin(), known.end()};
  return std::ranges::any_of(items, [&](const std::string& item) {
    const text::statement meaning{item};
    return !contains(known, item) && std::ranges::none_of(meanings, [&](auto& other) {
      return facts::restates(meaning, other);
    });
  });
}

void drop_blanks_and_repeats(strings& items) {
  std::set<std::string> seen{""};
  std::erase_if(items, [&](const std::string& item) { return !seen.insert(item).second; });
}

/// Leaves the changed files relative to the checkout, and returns the generated ones.
strings sort_out_files(strings& files, const workspace& where) {
  for (auto& file : files)
    if (const auto inside = config::path_within(file, where.project.checkout);
        inside && file.starts_with('/'))
      file = *inside;
    else if (file.starts_with("./"))
      file.erase(0, 2);
  drop_blanks_and_repeats(files);
  auto generated = generated_paths{where.settings}.take_from(files);
  if (const auto count = files.size(); count > most_files_listed) {
    files.resize(most_files_listed);
    files.push_back(format("and {} more", count - most_files_listed));
  }
  return generated;
}

result<void> check_limits(learning& work) {
  if (one_line(work.goal).empty())
    return fail(errc::invalid, "the work has no goal; give --goal, or the field 'goal'");
  std::size_t items = 0;
  std::size_t bytes = 0;
  result<void> outcome;
  visit_texts(work, [&](std::string_view field, const std::string& text) {
    items += text.empty() ? 0U : 1U;
    bytes += text.size();
    if (const auto length = count_characters(text); length > limits::note_entry_characters)
      outcome =
          fail(errc::invalid, "an entry of '{}' has {} characters and may have {}; shorten it",
               field, length, limits::note_entry_characters);
  });
  if (items > limits::note_entries + work.changed_files.size() || bytes > limits::note_record)
    return fail(errc::invalid, "a note takes at most {} entries and {} KB; split it",
                limits::note_entries, limits::note_record >> 10);
  return outcome;
}

}  // namespace

appraisal appraise(const learning& work, std::string_view project) {
  auto signals = signals_of(work);
  if (signals.empty())
    return {.explanation = "it has no changed file, decision, finding, error or other content"};
  const bool is_temporary = contains({"tmp", "temp", "temporary", "scratch"}, lower(project));
  if (is_temporary)
    signals.push_back({true, -5, "a temporary project"});
  appraisal judged{note_verdict::kept, note_reason::substance};
  strings parts;
  for (const auto& each : signals) {
    judged.score += each.points;
    parts.push_back(format("{} {:+}", each.name, each.points));
  }
  judged.explanation = format("it scores {} ({})", judged.score, join(parts, ", "));
  if (judged.score >= score_to_keep)
    return judged;
  judged.verdict = judged.score <= score_to_skip ? note_verdict::skipped : note_verdict::drafted;
  judged.reason = is_temporary ? note_reason::temporary_project : note_reason::little_substance;
  judged.explanation += format(", and {} keeps a note", score_to_keep);
  return judged;
}

bool is_near_repeat(const learning& later, const learning& earlier) {
  if (std::abs(days_between(earlier.time.value_or(timestamp{}), later.time.value_or(timestamp{}))) >
          1 ||
      !touch_the_same_files(later.changed_files, earlier.changed_files) ||
      (!later.outcome.empty() && lower(later.outcome) != lower(earlier.outcome)))
    return false;
  const auto task = task_of(later.goal);
  const auto earlier_task = task_of(earlier.goal);
  const bool is_same_task = later.goal == earlier.goal || facts::restates(task, earlier_task) ||
                            facts::restates(earlier_task, task);
  constexpr std::array telling{&learning::decisions,    &learning::findings,
                               &learning::errors,       &learning::recommendations,
                               &learning::test_results, &learning::actions};
  return is_same_task && std::ranges::none_of(telling, [&](auto section) {
           return adds_to(later.*section, earlier.*section);
         });
}

result<checked_learning> check_learning(const learn_request& request, const workspace& where) {
  if (request.allow_credentials)
    GITMEM_CHECK(facts::require_person(where, "give --allow-credentials"));
  checked_learning checked{request.work};
  auto& work = checked.work;
  checked.generated_files = sort_out_files(work.changed_files, where);
  GITMEM_CHECK(check_limits(work));
  GITMEM_TRY(auto check, credential_check::create(where));
  auto as_typed = work;
  visit_texts(work, [&](std::string_view field, std::string& text) {
    // Joining lines can bring a name and its value together.
    text = check(field, one_line(check(field, text)));
  });
  if (check.found_any() && !request.allow_credentials)
    return fail(errc::refused,
                "nothing was saved, because the note holds credentials: {}. Take them out{}",
                check.findings(),
                where.asked_by == origin::person
                    ? ", or give --allow-credentials to keep it private and unsaid"
                    : "");
  if (check.found_any()) {
    checked.credentials = check.findings();
    work = std::move(as_typed);
    visit_texts(
        work, [](std::string_view /*field*/, std::string& text) { text = trim(printable(text)); });
  }
  for (const auto& section : learning_sections)
    drop_blanks_and_repeats(work.*section.items);
  for (auto* names : {&work.tags, &work.aliases, &work.links})
    drop_blanks_and_repeats(*names);
  work.time = std::min(work.time.value_or(where.now), where.now);
  return checked;
}

}  // namespace gitmem::notes
