#include <algorithm>

#include "frontends/cli/parser/command.hpp"
#include "frontends/cli/proposal_view.hpp"
#include "frontends/cli/recurrences.hpp"
#include "frontends/common/dream_shapes.hpp"
#include "frontends/common/review_shapes.hpp"
#include "frontends/common/status_shapes.hpp"
#include "messages/base/id.hpp"
#include "pipeline/dream/finish/manifest.hpp"
#include "pipeline/proposals/divert.hpp"
#include "pipeline/proposals/review/audit.hpp"
#include "pipeline/report/health.hpp"
#include "storage/codec/records.hpp"

namespace gitmem::cli {
namespace {

class gaps_command final : public command {
 public:
  void declare(options& flags) override {
    flags.value("--query", signal_.query, "What was looked for");
    flags.value("--resolution-context", signal_.resolution_context, "How it was found in the end");
    flags.value("--proposed-fact", signal_.proposed_fact, "What memory should have said");
    flags.value("--session", signal_.session, "The session that missed it");
  }

  result<void> run(context& here) override {
    const auto given = std::ranges::count_if(
        strings{signal_.query, signal_.resolution_context, signal_.proposed_fact, signal_.session},
        [](const std::string& value) { return !value.empty(); });
    if (given == 0)
      return list(here);
    if (given < 4)
      return fail(
          errc::usage,
          "a gap needs all of --query, --resolution-context, --proposed-fact and --session");
    GITMEM_TRY(const auto recorded, here.submit(gap_request{signal_}));
    here.out.print(encoded(recorded));
    return {};
  }

 private:
  static result<void> list(context& here) {
    GITMEM_TRY(const auto store, here.read());
    GITMEM_TRY(const auto records,
               storage::read_records(store.where.repo().root / config::layout::gaps));
    if (here.wants_json) {
      here.out.print(json::array(records));
      return {};
    }
    for (const auto& record : records)
      if (here.out.is_terminal())
        here.out.cells(
            {{record["query"].text() + ':', style::yellow}, record["proposed_fact"].text()});
      else
        here.out.print(record);
    if (records.empty() && here.out.is_terminal())
      here.out.line("No gap signal waits for a dream.");
    return {};
  }

  gap_signal signal_;
};

class meta_command final : public command {
 public:
  void declare(options& flags) override { flags.value("--topic", topic_, "The topic").required(); }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto store, here.read());
    GITMEM_TRY(const auto files, store.memory.totals(repo_kind::project));
    GITMEM_TRY(auto topics, dream::finish::summarise_topics(files, store.where.repo()));
    const auto topic = topics.contains(topic_) ? topic_ : topic_name(topic_);
    const topic_view found{topics[topic], topic};
    if (here.prints_json())
      here.out.print(encoded(found));
    else
      here.out.line(format("{}: {}, of which {} have not yet stood the test of time.", topic,
                           counted(found.active, "active fact"), found.fragile));
    return {};
  }

 private:
  std::string topic_;
};

class health_command final : public command {
 public:
  void declare(options& flags) override {
    flags.choice(
        "--format", {"json", "human"},
        [this](std::size_t position) { for_people_ = position == 1; },
        "By default, human on a terminal and json in a pipe");
    flags.flag("--governance", of_governance_, "Look at proposals, branches and labels instead");
  }

  result<void> run(context& here) override {
    if (of_governance_)
      return show_governance(here.wants_json || !for_people_.value_or(here.out.is_terminal()),
                             here);
    GITMEM_TRY(const auto store, here.read());
    GITMEM_TRY(const auto report, report::assess_health(store.memory, store.where));
    if (here.wants_json || !for_people_.value_or(here.out.is_terminal())) {
      here.out.print(encoded(report));
      return {};
    }
    std::vector<row> rows;
    for (const auto& each : report.metrics)
      rows.push_back(
          {{format("{:.2f}", each.value()), each.advice.empty() ? style::green : style::red},
           {format("{} to {}", each.healthy_min, each.healthy_max), style::dim},
           format("{} of {} {}", each.part, each.whole, each.meaning)});
    here.out.table({"Share", "Healthy", "Of what"}, rows);
    for (const auto& each : report.metrics)
      if (!each.advice.empty())
        here.out.line(each.advice, style::yellow);
    if (report.is_ok())
      here.out.line("Nothing needs your attention.", style::green);
    return {};
  }

 private:
  std::optional<bool> for_people_;
  bool of_governance_ = false;
};

void show_rederivation(const output& out, const proposals::review::rederivation& found) {
  std::vector<row> rows;
  for (const auto& [stored, derived] : found.divergent) {
    rows.push_back({{"differs", style::red}, {short_id(stored.id), style::dim}, stored.text});
    rows.push_back({"", "", {"the session says: " + derived.text, style::dim}});
  }
  for (const auto& item : found.not_stored)
    rows.push_back({{"not stored", style::yellow}, "", item.text});
  for (const auto& item : found.not_derived)
    rows.push_back({{"unsupported", style::yellow}, {short_id(item.id), style::dim}, item.text});
  if (!rows.empty())
    out.table({}, rows);
  out.line(format("{} derived again from {}", counted(found.matching.size(), "fact"),
                  counted(found.sessions, "session")),
           style::bold);
}

class audit_command final : public command {
 public:
  void declare(options& flags) override {
    const auto rederive =
        flags.flag("--rederive", rederive_, "Read the sessions again, and compare what they teach");
    flags.flag("--cross-project", across_, "List the facts that several projects have")
        .excludes(rederive);
    flags.value("--proposal-key", key_, "With --cross-project, only this one");
    flags.value("--session", sessions_, "With --rederive, only this session; may be repeated");
    flags.flag("--propose", proposes_,
               "With --rederive, propose corrections, as the governed modes always do");
  }

  result<void> run(context& here) override {
    if (!rederive_ && (proposes_ || !sessions_.empty()))
      return fail(errc::usage, "{} needs --rederive", proposes_ ? "--propose" : "--session");
    if (across_)
      return audit_across_projects(key_, here);
    if (!key_.empty())
      return fail(errc::usage, "--proposal-key needs --cross-project");
    GITMEM_TRY(const auto store, here.read());
    const bool as_json = here.prints_json();
    if (!rederive_)
      return count_sources(here.out, store, as_json);
    GITMEM_TRY(const auto found, proposals::review::rederive(sessions_, store.memory, store.where));
    std::optional<proposal> correction;
    if (proposes_ || proposals::is_governed(store.where, repo_kind::project)) {
      GITMEM_TRY(const auto proposed, here.submit(correction_request{sessions_}));
      GITMEM_TRY(correction, proposal_on(proposed.branch, here));
    }
    if (as_json)
      here.out.print(encoded(rederivation_view{found, correction}));
    else
      show_rederivation(here.out, found);
    return {};
  }

 private:
  static result<void> count_sources(const output& out, const reading& store, bool as_json) {
    GITMEM_TRY(const auto report, proposals::review::audit(store.memory, store.where));
    if (as_json) {
      out.print(encoded(report));
      return {};
    }
    out.line(format("{}; {} of {} taught at least one", counted(report.facts, "active fact"),
                    report.sessions_with_facts, counted(report.sessions, "session")),
             style::bold);
    for (const auto& [source, count] : report.sources)
      out.line(format("{:>6} from {}", count, replace_all(name(source), "_", " ")));
    return {};
  }

  bool across_ = false;
  std::string key_;
  bool rederive_ = false;
  bool proposes_ = false;
  strings sessions_;
};

}  // namespace

void add_inspect_commands(command_table& table) {
  constexpr auto group = command_group::review;
  table.add<gaps_command>(
      {"gaps", group, "List or record what memory failed to know", "gitmem gaps"});
  table.add<meta_command>(
      {"meta", group, "Show how much is known of a topic", "gitmem meta --topic postgres"});
  table.add<health_command>({"health", group, "Measure the memory's quality", "gitmem health"});
  table.add<audit_command>(
      {"audit", group, "Trace the facts back to their sessions", "gitmem audit --rederive"});
}

}  // namespace gitmem::cli
