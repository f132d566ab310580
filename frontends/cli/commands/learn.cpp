#include <unistd.h>

#include "config/limits.hpp"
#include "config/projects.hpp"
#include "frontends/cli/note_output.hpp"
#include "frontends/cli/parser/command.hpp"
#include "frontends/common/pending.hpp"
#include "pipeline/notes/learning.hpp"
#include "pipeline/notes/oss_candidates.hpp"
#include "storage/github/pull_snapshot.hpp"
#include "storage/os/files.hpp"

namespace gitmem::cli {
namespace {

/// A JSON file that a flag names, or standard input for `-`.
struct json_input {
  std::optional<std::string> typed;

  template <class Decode>
  auto read(Decode decode) const -> std::invoke_result_t<Decode, std::string_view> {
    const bool is_piped = typed == "-";
    const auto label = is_piped ? "standard input" : typed.value_or("");
    GITMEM_TRY(const auto text, is_piped
                                    ? storage::read_all(STDIN_FILENO, label, limits::note_record)
                                    : storage::read_file(label, limits::note_record));
    return decode(text).map_error([&](error cause) {
      cause.message = format("{}: {}", label, cause.message);
      return cause;
    });
  }
};

std::string default_actor(const context& here) {
  const auto agent = config::calling_agent(here.env);
  return std::string{agent.empty() ? "human" : agent};
}

void declare_note_origin(options& flags, std::string& actor, std::string& source, bool& dry_run) {
  flags.value("--actor", actor, "Who did the work; by default you or the calling agent");
  flags.value("--source", source, "The tool that this comes through");
  flags.flag("--dry-run", dry_run, "Show the note and the decision, and write nothing");
}

result<void> note_pull_request(const std::string& address, pull_request_note_request request,
                               context& here) {
  GITMEM_TRY(request.seen, storage::github::read_pull_snapshot(address, here.env));
  request.actor = request.actor.empty() ? default_actor(here) : request.actor;
  request.source = request.source.empty() ? "github" : request.source;
  GITMEM_TRY(const auto report, here.submit(request));
  return report_note(report, request.dry_run, here);
}

class learn_command final : public command {
 public:
  void declare(options& flags) override {
    flags.value("--goal", typed_.goal, "What the work was for");
    for (const auto& section : notes::learning_sections)
      flags.value(std::string{section.flag}, typed_.*section.items,
                  format("{}; may be repeated", section.help));
    flags.value("--tags,--tag", typed_.tags, "Tags, with commas between them");
    flags.value("--alias,--aliases", typed_.aliases, "Another name to find it by");
    flags.value("--link,--related", typed_.links, "A URL, a key or a related note's id");
    flags.value("--outcome", typed_.outcome, "Such as completed, failed, merged or analysis_only");
    flags.value("--status", typed_.status, "Such as blocked, if work is left");
    const auto from_json =
        flags.value("--from-json", input_.typed, "Read it from a file, or - for standard input");
    const auto from_session = flags.flag("--from-session", from_session_,
                                         "Read it from git and the session captured last");
    flags.value("--from-github-pr", pull_request_, "The same as `gitmem github-pr URL`")
        .excludes(from_json)
        .excludes(from_session);
    flags.flag("--allow-credentials", request_.allow_credentials,
               "Keep credentials, in a note that is never committed, searched or said");
    declare_note_origin(flags, typed_.actor, typed_.source, request_.dry_run);
  }

  result<void> run(context& here) override {
    if (!pull_request_.empty())
      return note_pull_request(
          pull_request_,
          {.actor = typed_.actor, .source = typed_.source, .dry_run = request_.dry_run}, here);
    if (!input_.typed && !from_session_ && typed_.goal.empty())
      return fail(errc::usage, "say what the work was: give --goal, --from-json or --from-session");
    GITMEM_CHECK(assemble(here));
    const auto report = here.submit(request_);
    if (report)
      return report_note(*report, request_.dry_run, here);
    return leave_pending(request_, report.error(), here).map([&](const fs::path& file) {
      show_pending(file, here);
    });
  }

 private:
  result<learning> decode(std::string_view text) {
    auto from = notes::fields::parse(text);
    project_ = from.text("project");
    auto work = notes::take_learning(from);
    from.refuse_rest();
    return from.status().map([&] { return work; });
  }

  /// The flags go over the JSON, and that over what git and the session show.
  result<void> assemble(context& here) {
    GITMEM_TRY(const auto given,
               input_.typed ? input_.read([this](auto text) { return decode(text); }) : learning{});
    if (!project_.empty()) {
      const auto folder = config::find_project_folder(project_, here.env, here.cwd);
      if (!folder && folder.error().code == errc::refused)
        return fail(folder.error());
      if (!folder)
        here.out.note(format("No one project is named '{}', so this goes to the current one.",
                             one_line(project_)));
      here.cwd = folder.value_or(here.cwd);
    }
    GITMEM_TRY(const auto where, here.find_workspace());
    GITMEM_TRY(auto seen, from_session_ ? notes::work_in_checkout(where) : learning{});
    seen.actor = default_actor(here);
    seen.time = given.time;
    typed_.tags = notes::comma_separated(typed_.tags);
    request_.work = notes::overlaid(notes::overlaid(std::move(seen), given), typed_);
    return {};
  }

  learn_request request_;
  learning typed_;
  json_input input_;
  std::string project_;
  bool from_session_ = false;
  std::string pull_request_;
};

class github_pr_command final : public command {
 public:
  void declare(options& flags) override {
    flags.value("URL", address_, "The pull request, also as OWNER/NAME#NUMBER").required();
    declare_note_origin(flags, request_.actor, request_.source, request_.dry_run);
  }

  result<void> run(context& here) override { return note_pull_request(address_, request_, here); }

 private:
  std::string address_;
  pull_request_note_request request_;
};

class oss_candidate_command final : public command {
 public:
  void declare(options& flags) override {
    flags.value("--from-json", input_.typed, "The report's file, or - for standard input")
        .required();
    declare_note_origin(flags, actor_, source_, request_.dry_run);
  }

  result<void> run(context& here) override {
    auto& candidate = request_.candidate;
    GITMEM_TRY(candidate, input_.read(notes::decode_candidate));
    if (!actor_.empty() || candidate.actor.empty())
      candidate.actor = actor_.empty() ? default_actor(here) : actor_;
    if (!source_.empty())
      candidate.source = source_;
    GITMEM_TRY(const auto report, here.submit(request_));
    return report_note(report, request_.dry_run, here);
  }

 private:
  json_input input_;
  std::string actor_;
  std::string source_;
  oss_candidate_request request_;
};

}  // namespace

void add_learn_commands(command_table& table) {
  table.add<learn_command>(
      {"learn", command_group::daily, "Save what a piece of work did and taught",
       "gitmem learn --goal \"Fix the search\" --decision \"Quote every FTS term\""});
  constexpr auto group = command_group::continuity;
  table.add<github_pr_command>({"github-pr", group,
                                "Keep a note of a pull request, with its history",
                                "gitmem github-pr https://github.com/acme/shop/pull/7"});
  const std::string example = "gitmem oss-candidate upsert --from-json candidate.json";
  table.add_parent({"oss-candidate", group, "Verdicts on issues of open-source projects", example});
  table.add<oss_candidate_command>(
      {"oss-candidate upsert", group, "Save or update the verdict on an issue", example});
}

}  // namespace gitmem::cli
