#include "config/projects.hpp"
#include "frontends/cli/fact_output.hpp"
#include "frontends/cli/parser/command.hpp"
#include "frontends/common/status_shapes.hpp"
#include "frontends/common/store_shapes.hpp"
#include "messages/base/lists.hpp"
#include "messages/requests/upkeep.hpp"
#include "pipeline/proposals/divert.hpp"
#include "pipeline/proposals/review/listing.hpp"
#include "storage/os/files.hpp"

namespace gitmem::cli {
namespace {

void show_status(const output& out, const report::store_status& status, const workspace& where) {
  if (status.slug.empty()) {
    out.line("This folder has no memory yet. " + how_to_get_facts(where));
    return;
  }
  std::vector<row> rows{
      {"Project", {status.slug + (status.enabled ? "" : " (opted out)"), style::bold}},
      {"Memory", status.health.repo.string()},
      {"Facts",
       format("{} active, and {} for every project", status.active_facts, status.user_facts)},
      {"Sessions",
       format("{}, of which {} not yet dreamed", status.sessions, status.undreamed_sessions)},
      {"Last dream", status.last_dream
                         ? iso_time(std::chrono::floor<std::chrono::seconds>(*status.last_dream))
                         : "never"}};
  const auto& past = status.past;
  rows.push_back(
      {"History", format("{} and {} skipped, {}, {}", counted(past.commits, "commit"), past.skipped,
                         counted(past.features, "feature"), counted(past.files, "file"))});
  rows.push_back({"Lessons", format("{}, {}", counted(past.decisions, "decision"),
                                    counted(past.anti_patterns, "anti-pattern"))});
  const auto point_to = [&](const char* label, std::size_t count, std::string_view next) {
    if (count > 0)
      rows.push_back({label, {format("{}; see 'gitmem {}'", count, next), style::yellow}});
  };
  point_to("Drafts", status.drafts, "drafts review");
  if (proposals::has_governed_mode(where, repo_kind::project) || proposals::has_outbox(where))
    point_to("Proposals",
             proposals::review::open_proposals(where).value_or(std::vector<proposal>{}).size(),
             "review list");
  if (const auto trial = proposals::current_hypothesis(where.repo()); !trial.empty())
    rows.push_back({"Trying", {trial + "; see 'gitmem hypothesis show'", style::yellow}});
  point_to("Quarantine", status.quarantined, "quarantine list");
  point_to("Unreadable", status.unreadable_lines, "doctor");
  for (const auto& each : status.health.metrics)
    if (!each.advice.empty())
      rows.push_back({"Advice", {each.advice, style::yellow}});
  out.table({}, rows);
}

class status_command : public command {
 public:
  result<void> run(context& here) override {
    GITMEM_TRY(const auto known, here.read());
    GITMEM_TRY(const auto status, report::survey_store(known.memory, known.where));
    if (here.prints_json())
      here.out.print(encoded(status));
    else
      show_status(here.out, status, known.where);
    return {};
  }
};

class archive_command : public command {
 public:
  result<void> run(context& here) override {
    GITMEM_TRY(const auto report, here.submit(archive_request{}));
    if (here.prints_json())
      here.out.print(encoded(report));
    else
      here.out.line(format("Archived {}.", counted(report.sessions, "session")));
    return {};
  }
};

}  // namespace

void add_status_commands(command_table& table) {
  table.add<status_command>({"status", command_group::daily,
                             "Show what this project's memory holds",
                             "gitmem status --project shop"});
  table.add<archive_command>({"archive-sessions", command_group::store,
                              "Compress old sessions; they stay searchable",
                              "gitmem archive-sessions"});
}

}  // namespace gitmem::cli
