#include "frontends/cli/parser/command.hpp"
#include "frontends/cli/proposal_view.hpp"
#include "frontends/common/dream_output.hpp"
#include "frontends/common/team_shapes.hpp"
#include "pipeline/dream/finish/finish.hpp"
#include "pipeline/proposals/review/hosting.hpp"
#include "storage/os/files.hpp"

namespace gitmem::cli {
namespace {

class proposal_command : public command {
 public:
  void declare(options& flags) override {
    flags.flag("--user", for_user_,
               "In the user repo, whose pull requests have numbers of their own");
  }

 protected:
  std::optional<repo_kind> repo() const {
    return for_user_ ? std::optional{repo_kind::user} : std::nullopt;
  }

  /// What waits in the outbox is sent first, so that a reviewer sees what GitHub shows.
  result<std::vector<proposal>> fetch(const std::string& only, context& here) const {
    GITMEM_CHECK(here.submit(publish_request{.with_dream = true}));
    GITMEM_TRY(auto report, here.submit(proposals_request{.only = only, .repo = repo()}));
    for (const auto& problem : report.problems)
      here.out.note(format("This is as last seen here: {}", problem));
    return std::move(report.proposals);
  }

  static void declare_proposal(options& flags, std::string& target) {
    flags.value("PROPOSAL", target, "A pull request's number, or any unique part of a branch")
        .required();
  }

 private:
  bool for_user_ = false;
};

class proposal_list_command final : public proposal_command {
 public:
  result<void> run(context& here) override {
    GITMEM_TRY(const auto open, fetch("", here));
    if (here.wants_json) {
      here.out.print(encoded(open));
      return {};
    }
    std::vector<row> rows;
    for (const auto& item : open) {
      const auto* whose = item.repo == repo_kind::user ? " --user" : "";
      if (!here.out.is_terminal())
        here.out.line(format("{}{} [{}] {}", item.branch, whose, name(item.state), item.title));
      rows.push_back(
          {{(item.number > 0 ? format("#{}", item.number) : item.branch) + whose, style::dim},
           {name(item.state), style::yellow},
           item.title});
      if (item.changes.size() == 1)
        rows.push_back({"", "", {item.changes.front().text, style::dim}});
    }
    if (here.out.is_terminal() && rows.empty())
      here.out.line("Nothing waits for review.");
    else if (here.out.is_terminal())
      here.out.table({"Proposal", "State", ""}, rows);
    return {};
  }
};

class proposal_show_command final : public proposal_command {
 public:
  void declare(options& flags) override {
    declare_proposal(flags, wanted_);
    proposal_command::declare(flags);
  }

  result<void> run(context& here) override {
    if (wanted_.empty())
      return fail(errc::usage, "name the proposal to show");
    GITMEM_TRY(const auto found, fetch(wanted_, here));
    if (here.wants_json)
      here.out.print(encoded(found.front()));
    else
      show_proposal(here.out, found.front());
    return {};
  }

 private:
  std::string wanted_;
};

class proposal_settle_command final : public proposal_command {
 public:
  explicit proposal_settle_command(bool approves) : request_{.approves = approves} {}

  void declare(options& flags) override {
    declare_proposal(flags, request_.proposal);
    proposal_command::declare(flags);
    flags.value("--reason", request_.reason, "For the record");
    flags.value("--head-sha", request_.head, "Refuse unless this is its last commit");
    flags.flag("--yes,-y", is_sure_, "On a terminal, do not show it and ask first");
    if (!request_.approves)
      flags.value("--fact", request_.facts, "Reject only this fact; may be repeated");
  }

  result<void> run(context& here) override {
    request_.repo = repo();
    // A dream may have added to it since the person last looked.
    if (here.out.is_terminal() && !is_sure_ && request_.head.empty() && request_.facts.empty() &&
        !request_.proposal.empty()) {
      GITMEM_TRY(const auto found, fetch(request_.proposal, here));
      show_proposal(here.out, found.front());
      if (!here.out.ask(request_.approves ? "Approve and merge this?" : "Reject this?"))
        return fail(errc::cancelled, "it is left as it is");
      request_.head = found.front().head;
    }
    GITMEM_TRY(const auto report, here.submit(request_));
    const auto& settled = report.proposals.front();
    if (here.wants_json)
      here.out.print(encoded(settled));
    else if (settled.state == proposal_state::extraction)
      here.out.line(
          format("took {} out of {}", counted(request_.facts.size(), "fact"), settled.branch));
    else
      here.out.line(format("{} {}", name(settled.state), settled.branch));
    return {};
  }

 private:
  settle_request request_;
  bool is_sure_ = false;
};

class rollback_command final : public proposal_command {
 public:
  void declare(options& flags) override {
    flags
        .value("--pr", request_.proposal,
               "The merged pull request's number, or a proposal's branch")
        .required();
    proposal_command::declare(flags);
  }

  result<void> run(context& here) override {
    request_.repo = repo().value_or(repo_kind::project);
    GITMEM_TRY(const auto report, here.submit(request_));
    return report_proposed(report, here);
  }

 private:
  rollback_request request_;
};

class hypothesis_command final : public command {
 public:
  explicit hypothesis_command(hypothesis_step step) : request_{.step = step} {}

  void declare(options& flags) override {
    if (auto named = flags.value("NAME", words_, "What is being tried");
        request_.step == hypothesis_step::start)
      named.required();
  }

  result<void> run(context& here) override {
    request_.name = join(words_, " ");
    GITMEM_TRY(const auto report, here.submit(request_));
    if (here.wants_json) {
      here.out.print(encoded(report));
      return {};
    }
    show_changes(here.out, report.changes);
    here.out.line(summary_of(report), style::bold);
    return {};
  }

 private:
  std::string summary_of(const hypothesis_report& report) const {
    if (report.branch.empty())
      return "No hypothesis is being tried.";
    if (request_.step == hypothesis_step::start)
      return format("Memory is on {}, and is not synced until 'gitmem hypothesis keep' or 'drop'.",
                    report.branch);
    return format(
        "{} {}: {}",
        request_.step == hypothesis_step::show   ? "Trying"
        : request_.step == hypothesis_step::drop ? "Dropped"
        : report.is_proposed                     ? "Proposed"
                                                 : "Kept",
        report.branch,
        report.changes.empty() ? "no fact changed" : dream::finish::tally(report.changes));
  }

  hypothesis_request request_;
  strings words_;
};

class init_actions_command final : public command {
 public:
  void declare(options& flags) override {
    flags.value("--dir", folder_, "The memory repo to write them to; by default this folder");
  }

  result<void> run(context& here) override {
    const auto folder = folder_.value_or(here.cwd);
    strings written;
    for (const auto& [path, content] : proposals::review::workflows()) {
      const auto file = folder / path;
      GITMEM_TRY(const auto before, storage::read_file_or_empty(file));
      if (!before.empty() && before != content) {
        GITMEM_CHECK(storage::replace_file(file.string() + ".orig", before));
        here.out.note(format("{0} was different, and is kept as {0}.orig", file.string()));
      }
      GITMEM_CHECK(storage::replace_file(file, content));
      written.push_back(file);
    }
    if (here.prints_json())
      here.out.print(written);
    else
      here.out.line(join(written, "\n"));
    here.out.note(proposals::review::workflows_need_a_runner);
    if (!storage::is_folder(folder / "meta"))
      here.out.note(format(
          "{} is no memory repo. Do not commit these to a project's code: the main guard would "
          "revert pushes to its tools/ and files/.",
          folder.string()));
    return {};
  }

 private:
  std::optional<fs::path> folder_;
};

}  // namespace

void add_proposals_commands(command_table& table) {
  constexpr auto group = command_group::teams;
  table.add_parent(
      {"review", group, "Review proposed changes to shared memory", "gitmem review list"});
  table.add<proposal_list_command>(
      {"review list", group, "List the open proposals", "gitmem review list"});
  table.add<proposal_show_command>({"review show", group,
                                    "Show a proposal's facts, with their evidence",
                                    "gitmem review show 12"});
  table.add<proposal_settle_command>(
      {"review approve", group, "Approve a proposal, and merge it", "gitmem review approve 12"},
      true);
  table.add<proposal_settle_command>(
      {"review reject", group, "Reject a proposal or some of its facts, for good",
       "gitmem review reject 12 --fact 7QX2M4KD --reason \"only on my laptop\""},
      false);
  table.add<rollback_command>(
      {"rollback", group, "Propose to take back a merged pull request", "gitmem rollback --pr 12"});

  using enum hypothesis_step;
  table.add_parent(
      {"hypothesis", group, "Try memory on a branch", "gitmem hypothesis start stricter-rules"});
  table.add<hypothesis_command>(
      {"hypothesis start", group, "Put the project's memory on a branch of its own",
       "gitmem hypothesis start stricter-rules"},
      start);
  table.add<hypothesis_command>(
      {"hypothesis show", group, "Show what has changed on the branch", "gitmem hypothesis show"},
      show);
  table.add<hypothesis_command>(
      {"hypothesis keep", group, "Keep what has changed or, under review, propose it",
       "gitmem hypothesis keep"},
      keep);
  table.add<hypothesis_command>(
      {"hypothesis drop", group, "Go back to the memory from before; sessions stay",
       "gitmem hypothesis drop"},
      drop);
  table.add<init_actions_command>({"init-actions", group,
                                   "Write the GitHub workflows that dream, review and guard",
                                   "gitmem init-actions --dir ~/.umx/projects/shop"});
}

}  // namespace gitmem::cli
