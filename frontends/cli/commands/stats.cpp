#include "pipeline/report/stats.hpp"

#include "config/projects.hpp"
#include "frontends/cli/parser/command.hpp"
#include "frontends/common/status_shapes.hpp"

namespace gitmem::cli {
namespace {

using storage::counter;

/// Such as "prompt 12, search 3", the largest first.
std::string stats_breakdown(const report::activity& sums, counter what) {
  std::multimap<std::size_t, std::string, std::greater<>> by_size;
  for (const auto& [detail, amount] : sums.by_detail(what))
    if (!detail.empty())
      by_size.emplace(amount, replace_all(detail, "_", " "));
  strings parts;
  for (const auto& [amount, detail] : by_size)
    parts.push_back(format("{} {}", detail, amount));
  return join(parts, ", ");
}

void show_spend(const report::stats& found, const output& out) {
  std::vector<row> rows;
  for (const auto& [payer, used] : found.spend) {
    auto& line =
        rows.emplace_back(row{format("{} {}", payer.provider, payer.model), name(payer.use)});
    for (const auto amount : {used.calls, used.failures, used.input_tokens, used.output_tokens})
      line.emplace_back(std::to_string(amount));
  }
  if (rows.empty())
    return;
  out.line();
  out.table({"Model, in all projects", "For", "Calls", "Failed", "Tokens in", "Tokens out"}, rows);
}

void show_repeats(const std::vector<report::repeat>& repeats, fact_kind kind,
                  const std::string& title, const output& out) {
  constexpr std::size_t most_shown = 10;
  constexpr std::size_t longest_text = 90;
  std::vector<row> rows;
  for (const auto& each : repeats)
    if (each.kind == kind && rows.size() < most_shown)
      rows.push_back(
          {shorten(each.text, longest_text),
           std::to_string(each.sessions),
           iso_date(each.last),
           {each.has_stopped ? format("stopped, {} ago", counted(each.sessions_since, "session"))
                             : "",
            style::green}});
  if (rows.empty())
    return;
  out.table({title, "Sessions", "Last", ""}, rows);
  out.line();
}

void show_stats(const report::stats& found, const output& out) {
  const auto& query = found.query;
  out.line(format("{}, {}", query.project.empty() ? "All projects" : query.project,
                  query.days ? "the last " + counted(*query.days, "day") : "since counting began"),
           style::bold);
  std::vector<row> rows;
  for (const auto& [label, what] : {std::pair{"Lookups", counter::lookup},
                                    {"Answered", counter::answered},
                                    {"Lines said", counter::said},
                                    {"Tokens said", counter::tokens},
                                    {"Facts used", counter::used},
                                    {"Notes offered", counter::curator},
                                    {"  their reasons", counter::curator_reason},
                                    {"Dreams", counter::dream},
                                    {"  their changes", counter::dream_change}})
    rows.push_back({label,
                    format("{:>7}", found.whole.total(what)),
                    {stats_breakdown(found.whole, what), style::dim}});
  out.table({}, rows);
  if (found.by_project.size() > 1) {
    rows.clear();
    for (const auto& [project, sums] : found.by_project) {
      auto& line = rows.emplace_back(row{project});
      for (const auto what : {counter::lookup, counter::said, counter::used, counter::dream})
        line.emplace_back(std::to_string(sums.total(what)));
    }
    out.line();
    out.table({"Project", "Lookups", "Said", "Used", "Dreams"}, rows);
  }
  show_spend(found, out);
  if (!found.enabled)
    out.line("Counting is off; `gitmem config set stats.enabled true` turns it on.", style::yellow);
}

class stats_command final : public command {
 public:
  void declare(options& flags) override {
    const auto days =
        flags.value("--days", query_.days, "Only the last so many days, today included");
    flags.value("--project", project_, "Only this project; '.' is the current one");
    flags.flag("--reset", reset_, "Delete the counts, of one project or of all").excludes(days);
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto folder,
               config::find_project_folder(project_.value_or("."), here.env, here.cwd));
    GITMEM_TRY(const auto where, config::find_workspace(here.env, folder));
    query_.project = project_ ? project_label(where) : "";
    if (reset_)
      return reset(where, here);
    GITMEM_TRY(const auto found, report::read_stats(query_, where));
    GITMEM_CHECK(here.move_to(folder));
    GITMEM_TRY(const auto known, here.read());
    GITMEM_TRY(auto repeats, report::read_repeats(known.where));
    std::erase_if(repeats, [&](const report::repeat& each) {
      return query_.days && days_between(each.last, where.now) > static_cast<double>(*query_.days);
    });
    if (here.prints_json()) {
      here.out.print(encoded(stats_with_repeats_view{found, repeats}));
      return {};
    }
    show_repeats(repeats, fact_kind::rule, "What you had to repeat", here.out);
    show_repeats(repeats, fact_kind::fix, "What agents got wrong again", here.out);
    show_stats(found, here.out);
    return {};
  }

 private:
  result<void> reset(const workspace& where, const context& here) const {
    GITMEM_CHECK(storage::reset_counts(where.home, query_.project));
    if (here.prints_json())
      here.out.print(encoded(stats_reset_view{query_.project}));
    else
      here.out.line(
          format("The counts of {} are deleted.", project_ ? query_.project : "all projects"));
    return {};
  }

  report::stats_query query_;
  std::optional<std::string> project_;
  bool reset_ = false;
};

}  // namespace

void add_stats_commands(command_table& table) {
  table.add<stats_command>({"stats", command_group::review,
                            "Show what you had to repeat, what agents got wrong again, and counts",
                            "gitmem stats --days 7 --project ."});
}

}  // namespace gitmem::cli
