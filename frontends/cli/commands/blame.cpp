#include "frontends/cli/episode_view.hpp"
#include "frontends/cli/parser/command.hpp"
#include "frontends/common/history.hpp"
#include "frontends/common/history_shapes.hpp"
#include "messages/base/id.hpp"

namespace gitmem::cli {
namespace {

constexpr std::string_view withheld_mark = "(credentials, not shown)";

/// A label beside each of its lines.
class detail_sheet {
 public:
  void add(std::string_view label, cell value) {
    if (!value.text.empty())
      rows_.push_back({{label, style::dim}, std::move(value)});
  }

  void add_commit(std::string_view label, const project_commit& commit) {
    add(label, {format("{} ({})", commit_line(commit), commit.author), style::bold});
    for (const auto line : lines_of(commit.body))
      add("", line);
    add("", {commit.skipped.empty() ? "" : "skipped: " + commit.skipped, style::yellow});
  }

  void add_horizon(std::string_view consequence) {
    add("",
        {format("This shallow clone's history ends there, so {}.", consequence), style::yellow});
    add("", {"'git fetch --unshallow' brings the rest.", style::dim});
  }

  void add_join(const std::vector<code_history::authorship>& sessions,
                const std::vector<code_history::tied_fact>& facts) {
    for (const auto& link : sessions) {
      if (link.work) {
        add("episode", {format("{} [{}]", link.work->title, short_id(link.work->id)), style::cyan});
        add("cause", link.work->cause);
      }
      if (!link.request.empty() && (!link.work || link.request != link.work->title))
        add("request", {format("\"{}\"", link.request), style::cyan});
      add("session", format("{} ({}, which {})", link.session, link.agent,
                            link.committed ? "made the commit" : "edited for it"));
    }
    for (const auto& [item, tie] : facts) {
      const bool is_trap = facts::is_anti_pattern(item);
      add(is_trap     ? "trap"
          : item.kind ? name(*item.kind)
                      : "fact",
          {format("{} [{}]", item.text, short_id(item.id)),
           is_trap ? style::yellow : style::plain});
    }
  }

  void show(const output& out) const { out.table({}, rows_); }

 private:
  std::vector<row> rows_;
};

class blame_command final : public command {
 public:
  void declare(options& flags) override {
    flags.value("PLACE", place_, "PATH, or PATH:LINE").required();
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto known, read_with_history(here));
    GITMEM_TRY(const auto report, report::blame(place_, known.where));
    if (here.wants_json) {
      here.out.print(encoded(report));
      return {};
    }
    detail_sheet sheet;
    sheet.add(report.line ? "line" : "file",
              report.line ? format("{}:{}  {}", report.path, *report.line,
                                   report.is_withheld ? withheld_mark : report.text)
                          : report.path);
    if (report.commit)
      sheet.add_commit("commit", *report.commit);
    else if (!report.horizon)
      sheet.add("commit", {"none: it is not committed yet", style::yellow});
    if (report.substance)
      sheet.add_commit("before that", *report.substance);
    sheet.add_join(report.sessions, report.facts);
    for (const auto& commit : report.earlier)
      sheet.add("in this file", commit_line(commit));
    if (report.horizon) {
      sheet.add("as early as", commit_line(*report.horizon));
      sheet.add_horizon(format("the {} may be older", report.line ? "line" : "file"));
    }
    sheet.show(here.out);
    return {};
  }

 private:
  std::string place_;
};

class show_command final : public command {
 public:
  void declare(options& flags) override {
    flags.value("REF", ref_, "An episode, a session or a commit; by default HEAD");
    flags.flag("--full", wanted_.is_full, "Also every turn, uncut");
    flags.value("--from", wanted_.from_turn, "The turns from this one on");
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto sessions, read_with_episodes(here));
    GITMEM_TRY(const auto episodes, report::episodes_named(ref_, sessions.where));
    if (!episodes.empty())
      return show_episodes(here, episodes, wanted_, sessions.where);
    if (wanted_.is_full || wanted_.from_turn)
      return fail(errc::not_found,
                  "no episode or session has the id '{}'; 'gitmem sessions' lists them",
                  one_line(ref_));
    GITMEM_TRY(const auto known, read_with_history(here));
    GITMEM_TRY(const auto detail, report::describe_commit(ref_, known.where));
    if (here.wants_json)
      here.out.print(encoded(detail));
    else
      show_detail(here.out, detail);
    return {};
  }

 private:
  static void show_detail(const output& out, const report::commit_detail& detail) {
    const auto& commit = detail.commit;
    detail_sheet sheet;
    sheet.add_commit("commit", commit);
    if (detail.ends_history)
      sheet.add_horizon("what the commit changed is unknown");
    sheet.add("kind", format("{}, {}", name(commit.category), name(commit.kind)));
    sheet.add("repo", commit.repo);
    sheet.add("branch", commit.branch);
    sheet.add("entities", join(commit.entities, ", "));
    if (detail.reverted_by)
      sheet.add("undone by", {commit_line(*detail.reverted_by), style::yellow});
    sheet.add_join(detail.sessions, detail.facts);
    for (const auto& [path, added, deleted] : detail.counts)
      sheet.add("file", trim(format("{} +{} -{} {}", one_line(path), added, deleted,
                                    contains(detail.withheld, path) ? withheld_mark : "")));
    for (const auto& file : detail.counts.empty() ? commit.files : std::vector<changed_file>{})
      sheet.add("file", one_line(file.path));
    sheet.show(out);
    if (!detail.diff.empty())
      out.line();
    out.diff(detail.diff);
    if (detail.diff_is_cut)
      out.line(format("… 'git show {}' has the rest.", commit.short_hash()), style::dim);
  }

  std::string ref_ = "HEAD";
  wanted_turns wanted_;
};

}  // namespace

void add_blame_commands(command_table& table) {
  table.add<blame_command>({"blame", command_group::history,
                            "Show the commit, the episode and the decisions behind a line",
                            "gitmem blame app/cart.py:42"});
  table.add<show_command>({"show", command_group::history,
                           "Open an episode or a session, or a commit with what is behind it",
                           "gitmem show HEAD~2"});
}

}  // namespace gitmem::cli
