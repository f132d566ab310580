#include "frontends/cli/fact_output.hpp"
#include "frontends/cli/parser/command.hpp"
#include "frontends/common/episode_shapes.hpp"
#include "frontends/common/history.hpp"
#include "frontends/common/status_shapes.hpp"
#include "messages/base/id.hpp"

namespace gitmem::cli {
namespace {

constexpr std::size_t newest_facts_shown = 5;
constexpr std::size_t longest_overview_line = 110;

void show_section(const output& out, std::string_view title, const std::vector<row>& rows) {
  if (rows.empty())
    return;
  out.line();
  out.line(title, style::bold);
  out.table({}, rows);
}

row dated_row(const std::string& id, timestamp time, std::string_view text,
              style look = style::plain) {
  return {{format("  {}", short_id(id)), style::dim},
          {iso_date(time), style::dim},
          {shorten(text, longest_overview_line), look}};
}

std::vector<row> rows_of_work(const report::episode_list& work) {
  std::vector<row> rows;
  for (const auto& [item, state] : work)
    if (item.is_finished()) {
      rows.push_back(dated_row(item.id, item.ended, item.title));
    } else {
      rows.push_back(dated_row(item.id, item.ended, "Unfinished: " + item.title, style::yellow));
      rows.push_back({"", "", shorten(item.next_steps.front(), longest_overview_line)});
    }
  return rows;
}

std::vector<row> rows_of_chores(const report::store_status& status) {
  std::vector<row> rows;
  const auto add = [&](std::size_t count, const char* what, const char* next) {
    if (count > 0)
      rows.push_back({{"  " + counted(count, what), style::yellow}, next});
  };
  add(status.health[report::metric_kind::contradiction_rate].part, "contradicted fact",
      "gitmem conflicts");
  add(status.drafts, "draft", "gitmem drafts review");
  add(status.quarantined, "quarantined text", "gitmem quarantine");
  add(status.unreadable_lines, "unreadable line", "gitmem doctor");
  return rows;
}

class overview_command final : public command {
 public:
  result<void> run(context& here) override {
    GITMEM_TRY(const auto known, read_with_episodes(here));
    GITMEM_TRY(const auto status, report::survey_store(known.memory, known.where));
    GITMEM_TRY(const auto work, report::where_work_stands(known.where));
    GITMEM_TRY(auto newest, known.memory.facts({.order = storage::fact_order::newest_first,
                                                .limit = newest_facts_shown},
                                               repo_kind::project));
    if (here.wants_json) {
      here.out.print(encoded(overview_view{status, work, newest}));
      return {};
    }
    if (status.slug.empty()) {
      here.out.line("This folder has no memory yet. " + how_to_get_facts(known.where));
      return {};
    }
    here.out.line(format("{}{}: {} from {}", status.slug, status.enabled ? "" : " (opted out)",
                         counted(status.active_facts, "fact"), counted(status.sessions, "session")),
                  style::bold);
    std::vector<row> learned;
    learned.reserve(newest.size());
    for (const auto& item : newest)
      learned.push_back(dated_row(item.id, item.created, item.text));
    show_section(here.out, "Work on this branch", rows_of_work(work));
    show_section(here.out, "Newest facts", learned);
    show_section(here.out, "For you to look at", rows_of_chores(status));
    here.out.line(
        "\n'gitmem opening' goes through what agents are told, and 'gitmem --help' has the "
        "commands.",
        style::dim);
    return {};
  }
};

}  // namespace

void add_overview_commands(command_table& table) {
  table.add<overview_command>({"overview", command_group::daily,
                               "Show where things stand; the same as a bare gitmem",
                               "gitmem overview"});
}

}  // namespace gitmem::cli
