#include "config/checkout.hpp"
#include "frontends/cli/fact_choice.hpp"
#include "frontends/cli/fact_output.hpp"
#include "frontends/cli/given_text.hpp"
#include "frontends/cli/parser/command.hpp"
#include "frontends/cli/proposal_view.hpp"
#include "frontends/common/fact_placement.hpp"
#include "frontends/common/fact_shapes.hpp"
#include "frontends/common/pending.hpp"
#include "messages/base/id.hpp"
#include "messages/requests/dream.hpp"
#include "messages/requests/edit.hpp"
#include "messages/requests/lifecycle.hpp"

namespace gitmem::cli {
namespace {

/// In the home folder, or in another that is neither a repository nor known as a project.
bool is_outside_projects(const context& here) {
  const auto where = here.find_workspace();
  std::error_code missing;
  return fs::equivalent(here.cwd, here.env["HOME"], missing) ||
         (where && !where->has_project() &&
          config::find_checkout(here.cwd, here.env["HOME"]).top.empty());
}

class remember_command : public command {
 public:
  void declare(options& flags) override {
    flags
        .value("TEXT", words_,
               "The fact, in a sentence that makes sense alone; - reads standard input")
        .required();
    flags.value("--topic", request_.topic, "The file that holds it; by default one that fits");
    flags.value("--kind", request_.kind, "What sort of fact it is");
    flags.value(
        "--scope", scope_,
        "private stays out of git; user holds in every project; wip leads the next session");
    const auto file =
        flags.value("--file,--folder", path_, "Tie it to a file or folder of the project");
    flags.value("--tool", tool_, "Tie it to one agent").excludes(file);
    flags.value("--commit", request_.commit, "Tie it to a commit of the project");
    flags.value("--guard", request_.guard,
                "Refuse commands with these words, or that match this glob or regular expression");
  }

  result<void> run(context& here) override {
    GITMEM_TRY(request_.text, given_text(words_));
    request_.client = config::calling_agent(here.env);
    const bool is_astray = is_outside_projects(here);
    GITMEM_CHECK(place_request(request_, {scope_, path_, tool_}, here.cwd));
    const auto report = here.submit(request_);
    if (!report)
      return leave_pending(request_, report.error(), here).map([&](const fs::path& file) {
        show_pending(file, here);
      });
    const auto& change = report->changes.front();
    print_saved(here, change, request_.text);
    if (is_astray && request_.scope != fact_scope::user && request_.scope != fact_scope::machine &&
        path_.empty() && tool_.empty())
      here.out.note(
          format("This holds only for agents that start in {}, which is no repository. "
                 "'gitmem promote {} --to user' makes it hold in every project.",
                 here.cwd.string(), short_id(change.id)));
    if (const auto& promoted = report->changes.back(); promoted.id != change.id)
      here.out.note(
          promoted.kind == change_kind::drafted
              ? format("Another project has this rule too; 'gitmem drafts accept {}' makes it hold "
                       "in all.",
                       promoted.id)
              : format("Another project has this rule too, so it holds in all now, as {}.",
                       promoted.id));
    return {};
  }

 private:
  remember_request request_;
  strings words_;
  std::optional<saved_for> scope_;
  std::string path_;
  std::string tool_;
};

/// For a request that takes nothing but an id.
template <class Request>
class several_facts_command : public command {
 public:
  several_facts_command(const char* verb, fact_choice::among pool) : choice_{verb, pool} {}

  void declare(options& flags) override { choice_.declare(flags); }

  result<void> run(context& here) override {
    const auto act = [&](const std::string& id) { return here.submit(Request{id}); };
    if (const auto id = choice_.single_id())
      return act(*id).map(
          [&](const edit_report& report) { print_change(here, report.changes.front()); });
    return choice_.act_on_each(here, act);
  }

 private:
  fact_choice choice_;
};

class forget_command : public command {
 public:
  void declare(options& flags) override {
    choice_.declare(flags);
    flags.flag("--governed", governed_, "Propose it for review, as the governed modes always do");
  }

  result<void> run(context& here) override {
    request_ = {choice_.single_id().value_or(""), choice_.whole_topic().value_or("")};
    // A script that names a topic is not asked, but a person sees its facts first.
    if (request_.id.empty() &&
        (request_.topic.empty() || (here.out.can_ask() && !here.wants_json && !governed_)))
      return governed_ ? fail(errc::usage, "--governed takes either one fact or one topic")
                       : choice_.act_on_each(here, [&](const std::string& id) {
                           return here.submit(forget_request{id});
                         });
    if (governed_) {
      GITMEM_TRY(const auto proposed,
                 here.submit(governed_forget_request{request_.id, request_.topic}));
      return report_proposed(proposed, here);
    }
    GITMEM_TRY(const auto report, here.submit(request_));
    if (request_.topic.empty())
      print_forgotten(here, report.changes.front());
    else if (here.wants_json)
      here.out.print(encoded(report, request_));
    else
      here.out.line(format("{} {} of the topic {}",
                           here.notices.empty() ? "forgot" : "proposed to forget",
                           counted(report.changes.size(), "fact"), request_.topic));
    return {};
  }

 private:
  static void print_forgotten(const context& here, const fact_change& change) {
    print_change(here, change);
    if (!here.prints_json() && here.notices.empty())
      here.out.note(format("'gitmem restore {}' brings it back.", short_id(change.id)));
  }

  fact_choice choice_{"forget", fact_choice::among::active};
  forget_request request_;
  bool governed_ = false;
};

}  // namespace

void add_facts_commands(command_table& table) {
  table.add<remember_command>(
      {"remember", command_group::daily, "Save a fact",
       "gitmem remember \"Run the tests with 'make check'\" --kind command"});
  table.add<several_facts_command<confirm_request>>(
      {"confirm", command_group::daily, "Vouch for facts, so that they never fade",
       "gitmem confirm 7QX2M4KD"},
      "confirm", fact_choice::among::active);
  table.add<forget_command>({"forget", command_group::daily,
                             "Remove facts, and keep them from being learned again",
                             "gitmem forget 7QX2M4KD DFW90N"});
  table.add<several_facts_command<restore_request>>(
      {"restore", command_group::curating, "Bring back facts that were forgotten",
       "gitmem restore 7QX2M4KD"},
      "restore", fact_choice::among::forgotten);
}

}  // namespace gitmem::cli
