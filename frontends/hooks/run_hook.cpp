#include "frontends/hooks/run_hook.hpp"

#include <cstdio>

#include "config/limits.hpp"
#include "config/locator.hpp"
#include "config/settings.hpp"
#include "config/sync_settings.hpp"
#include "frontends/engine_client/address.hpp"
#include "frontends/engine_client/hand_off.hpp"
#include "frontends/engine_client/telemetry.hpp"
#include "frontends/hooks/other_entries.hpp"
#include "frontends/hooks/protocol.hpp"
#include "frontends/hooks/safety_net.hpp"
#include "messages/requests/capture.hpp"
#include "messages/requests/sync.hpp"
#include "messages/requests/upkeep.hpp"
#include "pipeline/recall/recall.hpp"
#include "pipeline/redact/redactor.hpp"
#include "storage/checkout/worktrees.hpp"
#include "storage/os/files.hpp"
#include "storage/os/process.hpp"
#include "storage/state/sync_state.hpp"

namespace gitmem::hooks {
namespace {

/// The value of `--flag VALUE` or `--flag=VALUE`. Flags that a hook does not know are no error.
std::string option(const strings& arguments, const std::string& flag) {
  for (auto at = arguments.begin(); at != arguments.end(); ++at) {
    if (*at == flag && at + 1 != arguments.end())
      return at[1];
    if (at->starts_with(flag + '='))
      return at->substr(flag.size() + 1);
  }
  return "";
}

result<json> read_payload(const std::string& file) {
  GITMEM_TRY(const auto text, file.empty() ? read_standard_input(limits::hook_payload)
                                           : storage::read_file(file, limits::hook_payload));
  if (trim(text).empty())
    return fail(errc::invalid, "no payload came on standard input");
  return json::parse(text).map_error([](error cause) {
    cause.message.insert(0, "the payload is ");
    return cause;
  });
}

/// The payload's folder follows the agent's `cd`, which takes no session out of a closed project,
/// and it may be a worktree that has just been removed. Empty if nothing tells its project.
fs::path folder_to_act_in(const fs::path& cwd, const environment& env) {
  const fs::path started_in = env["CLAUDE_PROJECT_DIR"];
  if (!started_in.empty() && started_in != cwd.lexically_normal())
    if (config::locator sites{env}; sites.has_closed())
      if (const auto start = sites.at(started_in), here = sites.at(cwd);
          sites.is_closed(start) && !here.is(start))
        return sites.is_closed(here) ? fs::path{} : start.folder;
  return storage::is_folder(cwd) ? cwd : config::locator{env}.at(cwd).folder;
}

collect_request collect_turn(const hook_call& call) {
  return {.tool = std::string{call.caller->name},
          .input = call.turn,
          .format = collect_format::jsonl,
          .session_id = format("{}-{}", call.caller->name, call.session),
          .append = true};
}

/// Sessions that start in a burst share one look around, which begins after the last of them.
std::optional<catch_up_request> shared_catch_up(const workspace& where) {
  constexpr std::chrono::seconds burst{2};
  const auto marker = where.repo().root / "local/catch-up-begins";
  if (!where.has_project() || !storage::is_folder(marker.parent_path()))
    return catch_up_request{};
  const auto begins = storage::stamp_of(marker).value_or(file_stamp{}).modified();
  const bool in_burst = std::chrono::abs(where.now - begins) <= burst;
  if (in_burst && where.now < begins)
    return std::nullopt;
  const catch_up_request request{.delay = in_burst ? burst : std::chrono::seconds{0}};
  if (std::error_code ignored; storage::append_to_file(marker, ""))
    fs::last_write_time(marker, fs::file_time_type::clock::from_sys(where.now + request.delay),
                        ignored);
  return request;
}

bool syncs_by_itself(const workspace& where) {
  return where.settings.of<config::sync_settings>().automatic &&
         (storage::has_origin(where.repo(repo_kind::user)) ||
          (where.has_project() && storage::has_origin(where.repo())));
}

/// A client that never says that a session has ended has each turn pushed instead.
bool is_time_to_push(const hook_call& call) {
  return call.event != hook_event::stop ||
         call.caller->hook_host().own_name(hook_event::session_end).empty();
}

/// What the background should do after this call, if anything.
std::optional<any_request> work_after(const hook_call& call, const workspace& where,
                                      bool needs_repair) {
  if (!call.asked) {
    const auto& caller = *call.caller;
    // A transcript is not there yet when a session ends before its first prompt.
    const bool exists = call.transcript && storage::stamp_of(*call.transcript);
    return catch_up_request{.tool = caller.hook_host().transcripts,
                            .transcript = exists ? call.transcript : std::nullopt,
                            .delay = caller.flush_delay,
                            .then_syncs = is_time_to_push(call) && syncs_by_itself(where)};
  }
  // A client that was killed has fired no hook, so a start looks at all agents.
  if (call.event == hook_event::session_start && !call.asked->after_compaction)
    if (auto request = shared_catch_up(where))
      return *request;
  return needs_repair ? std::optional<any_request>{index_request{}} : std::nullopt;
}

/// A pattern or a secret may be newer than the text, and people type into the files.
void redact_answer(recall::answer& given, const workspace& where) {
  for (auto* text : {&given.block, &given.refusal, &given.notice})
    if (!text->empty())
      *text = redact::redactor::for_output(where).skimming(*text);
}

result<void> serve(const hook_call& call, const workspace& where) {
  result<recall::answer> answer;
  if (auto asked = call.asked) {
    if (!takes_context(call))
      asked->max_tokens = 0;  // so that nothing counts as said
    answer = recall::answer_cue(*asked, where);
  }
  if (answer) {
    redact_answer(*answer, where);
    std::fputs(render_reply(call, answer->block, answer->refusal, answer->notice).c_str(), stdout);
    std::fflush(stdout);
  }
  if (!call.turn.empty())
    GITMEM_CHECK(engine_client::hand_off(collect_turn(call), where));
  if (auto work = work_after(call, where, !answer || answer->needs_repair))
    GITMEM_CHECK(engine_client::hand_off(std::move(*work), where));
  if (call.event == hook_event::session_start &&
      where.settings.of<config::git_settings>().auto_hook)
    GITMEM_CHECK(
        storage::start_detached({{engine_client::engine_program(), "git-hook"}, where.cwd}));
  if (call.event == hook_event::session_start && syncs_by_itself(where))
    GITMEM_CHECK(
        engine_client::hand_off(sync_request{.pull_only = true, .retries_queue = true}, where));
  GITMEM_CHECK(answer);
  return {};
}

/// One run, which keeps what it has found out for the log in case it fails.
struct hook_run {
  environment env = config::current_environment();
  hook_log log{config::home::of(env)};
  hook_failure about{.time = now()};

  result<void> answer(const strings& arguments) {
    const auto* named = config::find_client(arguments[1]);
    const auto event = named != nullptr ? config::find_event(*named, arguments[2]) : std::nullopt;
    if (!event)
      return fail(errc::usage, "`{} {}` is no hook; see `gitmem hooks --help`", arguments[1],
                  arguments[2]);
    about.client = named->name;
    about.event = name(*event);
    exit_quietly_on_trouble(log, about);

    GITMEM_TRY(const auto payload, read_payload(option(arguments, "--payload-file")));
    GITMEM_TRY(const auto call, read_call(*named, *event, payload, env));
    about.client = call.caller->name;
    if (!call.shell_file.empty())
      std::ignore = storage::append_to_file(
          call.shell_file, format("export {}=1\n", call.caller->shell_variables.front()));
    const auto cwd = fs::absolute(fs::path{"."} / option(arguments, "--cwd") / call.cwd);
    const auto folder = folder_to_act_in(cwd, env);
    if (folder.empty())
      return {};
    const auto found = config::find_workspace(env, folder);
    if (!found && found.error().code == errc::refused)
      return {};  // a store of a later release, which `doctor` names
    log.note_call(about.client);
    GITMEM_TRY(const auto where, found);
    // Also where gitmem is off, so that the turns of a removed worktree are known to be kept out.
    if (call.event != hook_event::pre_tool_use && call.event != hook_event::post_tool_use)
      std::ignore = storage::note_worktree(where);
    const bool may_be_second = call.borrowed || contains(arguments, "--plugin");
    if (!where.settings.enabled || (may_be_second && is_in_own_settings(call, where)))
      return {};
    auto served = serve(call, where);
    engine_client::count_run({storage::run_kind::hook, format("{} {}", about.client, about.event),
                              !served, now() - about.time},
                             where);
    return served;
  }
};

bool is_hook_call(const strings& arguments) {
  return arguments.size() >= 3 && arguments[0] == "hooks" && !arguments[1].starts_with('-') &&
         !arguments[2].starts_with('-') &&
         !contains({"install", "print", "remove"}, arguments[2]) &&
         !contains(arguments, "--help") && !contains(arguments, "-h");
}

}  // namespace

std::optional<int> run_hook(const strings& arguments) {
  if (!is_hook_call(arguments))
    return std::nullopt;
  hook_run run;
  result<void> outcome;
  try {
    outcome = run.answer(arguments);
  } catch (const std::exception& problem) {
    outcome = fail(errc::crashed, "{}", problem.what());
  }
  if (!outcome) {
    // Even a mistyped hook exits with 0: to a client, 2 means "block the tool".
    if (outcome.error().code == errc::usage)
      std::fputs(format("Error: {}\n", one_line(outcome.error().message)).c_str(), stderr);
    run.about.message = outcome.error().message;
    run.log.note_failure(run.about);
  }
  return 0;
}

}  // namespace gitmem::hooks
