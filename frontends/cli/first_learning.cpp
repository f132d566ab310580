#include "frontends/cli/first_learning.hpp"

#include <algorithm>
#include <set>

#include "config/registry.hpp"
#include "messages/requests/capture.hpp"
#include "messages/requests/upkeep.hpp"
#include "pipeline/dream/gather/watermarks.hpp"
#include "pipeline/recall/injection.hpp"
#include "pipeline/report/repeats.hpp"
#include "storage/os/files.hpp"

namespace gitmem::cli {
namespace {

constexpr std::size_t most_facts_shown = 8;

/// Dreams one project, and adds the most trusted of its new facts.
result<void> dream_project(context here, const config::registration& project,
                           first_dreams& learned) {
  here.cwd = project.path;
  GITMEM_TRY(const auto dreamed, here.submit(catch_up_request{}));
  std::set<std::string> added;
  for (const auto& change : dreamed.changes)
    if (change.kind == change_kind::added)
      added.insert(change.id);
  learned.facts += added.size();
  GITMEM_TRY(const auto opened, here.read());
  GITMEM_TRY(auto facts, opened.memory.facts({.order = storage::fact_order::most_trusted_first}));
  std::erase_if(facts, [&](const fact& item) { return !added.contains(item.id) || item.task; });
  constexpr std::size_t most_of_a_project = 3;
  keep_first(facts, most_of_a_project);
  for (auto& item : facts)
    learned.best.push_back({project.slug, std::move(item)});
  return {};
}

void show_commonest(const output& out, const std::vector<report::repeat>& repeats, fact_kind kind,
                    std::string_view title) {
  constexpr std::size_t most_shown = 3;
  std::vector<row> rows;
  for (const auto& each : repeats)
    if (each.kind == kind && rows.size() < most_shown)
      rows.push_back({{"  " + counted(each.sessions, "session"), style::dim}, each.text});
  if (rows.empty())
    return;
  out.line(title, style::bold);
  out.table({}, rows);
}

result<void> show_project(context there) {
  there.redact_output();
  GITMEM_TRY(const auto known, there.read());
  GITMEM_TRY(const auto opening,
             recall::rehearse_cue({.when = moment::session_start}, known.where));
  if (!opening.said.empty())
    there.out.line(format("In {}, agents will now start with this:", known.where.project.slug),
                   style::bold);
  for (const auto line : lines_of(opening.block))
    if (line.starts_with("- "))
      there.out.line(format("  {}", line));
  GITMEM_TRY(const auto repeats, report::read_repeats(known.where));
  show_commonest(there.out, repeats, fact_kind::rule, "What you keep repeating there:");
  show_commonest(there.out, repeats, fact_kind::fix, "What agents keep getting wrong there:");
  return {};
}

}  // namespace

result<first_dreams> learn_from_transcripts(context& here) {
  GITMEM_TRY(const auto captured,
             here.submit(capture_request{.all_projects = true, .skips_unchanged = true}));
  for (const auto& failure : captured.failures)
    here.out.note(failure);
  first_dreams learned;
  // What is still to be dreamed counts, so that a run which was cut short is finished.
  std::set<std::string> seen;
  std::size_t most_sessions = 0;
  const auto known = config::registry::read(here.home());
  for (const auto& project : known.entries()) {
    if (!storage::is_folder(project.path) || !seen.insert(project.slug).second)
      continue;
    const auto sessions = dream::gather::count_undreamed(here.home().project_repo(project.slug));
    const auto where = config::find_workspace(here.env, project.path);
    if (sessions == 0U || (where && !where->settings.enabled))
      continue;
    learned.sessions += sessions.value_or(0);
    ++learned.projects;
    if (sessions.value_or(0) > most_sessions) {
      most_sessions = sessions.value_or(0);
      learned.busiest = project.path;
    }
    if (const auto done = dream_project(here, project, learned); !done)
      here.out.note(format("{}: {}", project.slug, done.error().message));
  }
  std::ranges::stable_sort(learned.best, std::greater{},
                           [](const first_fact& each) { return each.item.strength; });
  keep_first(learned.best, most_facts_shown);
  return learned;
}

void show_learning(const context& here, const first_dreams& learned) {
  if (learned.sessions == 0) {
    here.out.line("Found no new transcripts to learn from.");
    return;
  }
  here.out.line(format("Learned {} from {} in {}.", counted(learned.facts, "fact"),
                       counted(learned.sessions, "session"), counted(learned.projects, "project")));
  auto there = here;
  if (const auto shown =
          there.move_to(learned.busiest).and_then([&] { return show_project(there); });
      !shown)
    here.out.note(shown.error().message);
  here.out.line(
      "In a project, `gitmem` shows where things stand, and `gitmem opening` corrects these "
      "lines.");
}

}  // namespace gitmem::cli
