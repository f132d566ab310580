#pragma once

#include "frontends/common/thin/shape.hpp"
#include "frontends/engine_client/protocol.hpp"
#include "frontends/setup/git_hook.hpp"
#include "frontends/setup/plan.hpp"
#include "frontends/setup/service.hpp"
#include "messages/model/fact.hpp"
#include "pipeline/providers/catalogue.hpp"
#include "pipeline/providers/spend.hpp"

/// The JSON of what gitmem installs, and of the daemon, models and telemetry that it uses.
namespace gitmem::inline common {

GITMEM_SHAPE(setup::step, ("tool", it.owner), ("part", it.what), file,
             ("outcome", it.outcome ? name(*it.outcome) : "failed"),
             ("error", or_null(it.outcome ? "" : it.outcome.error().message)))

struct first_fact {
  std::string project;
  fact item;
};
GITMEM_SHAPE(first_fact, project, ("fact_id", it.item.id), ("text", it.item.text))

/// What `setup` has learned from the transcripts that were there.
struct first_dreams {
  std::size_t sessions = 0;
  std::size_t projects = 0;
  std::size_t facts = 0;
  std::vector<first_fact> best;
  fs::path busiest;  ///< The checkout with the most new sessions.
};
GITMEM_SHAPE(first_dreams, sessions, projects, facts, best)

struct setup_view {
  fs::path umx_home;
  bool dry_run = false;
  const setup::plan& plan;
  const std::optional<first_dreams>& learned;
  strings errors;
  strings next_steps;
};
GITMEM_SHAPE(setup_view, umx_home, dry_run,
             ("tools", json::array(it.plan.tools, std::mem_fn(&config::client::name))),
             ("changes", it.plan.steps), learned, errors, next_steps)

struct hooks_file_view {
  fs::path file;
  bool is_installed = false;
  std::string_view scope;
};
GITMEM_SHAPE(hooks_file_view, (it.is_installed ? "installed" : "removed", it.file), scope)

struct plugin_view {
  std::string plugin;
};
GITMEM_SHAPE(plugin_view, plugin)

struct packages_view {
  fs::path folder;
  strings files;
};
GITMEM_SHAPE(packages_view, folder, files)

struct git_hook_view {
  fs::path path;
  setup::git_hook_state hook = setup::git_hook_state::absent;
  setup::file_outcome change = setup::file_outcome::unchanged;
};
GITMEM_SHAPE(git_hook_view, path, hook, change)

/// How gitmem's block in an instruction file stands.
enum class block_state { none, current, stale, refreshed, foreign, broken };
constexpr auto names_of(block_state) {
  return names("none", "current", "stale", "refreshed", "foreign", "broken");
}

struct checked_block {
  fs::path file;
  block_state state = block_state::none;
  std::string detail;
};
GITMEM_SHAPE(checked_block, ("path", it.file), state, ("detail", or_null(it.detail)))

inline double jobs_a_second(const project_activity& project) {
  const auto busy = std::chrono::duration<double>{project.busy}.count();
  return busy > 0 ? static_cast<double>(project.finished + project.failed) / busy : 0;
}

GITMEM_SHAPE(project_activity, project, waiting, running, ("step", or_null(it.step)), finished,
             failed, ("jobs_per_second", jobs_a_second(it)), ("last_error", or_null(it.last_error)))
GITMEM_SHAPE(actor_load, actor, orders,
             ("busy_seconds", std::chrono::duration<double>{it.busy}.count()), deepest_queue)
GITMEM_SHAPE(engine_client::daemon_status, ("running", true), pid, started,
             ("service", it.is_service), watched_folders, ("projects", it.engine.projects),
             ("actors", it.engine.actors))
GITMEM_SHAPE(engine_client::log_line, ("line", it.text))

struct no_daemon_view {};
GITMEM_SHAPE(no_daemon_view, ("running", false), ("pid", json{}))

struct service_view {
  fs::path installed;
};
GITMEM_SHAPE(service_view, installed, ("next", setup::own_service_manager().enable_command))

struct provider_view : providers::endpoint {
  const providers::spend& spent;

  std::string problem() const {
    return obstacle.empty() ? spent.last_failure(name(who)) : obstacle;
  }
};
GITMEM_SHAPE(provider_view, ("name", it.who), ("model", or_null(it.model)), address,
             ("problem", or_null(it.problem())))

struct providers_view {
  const std::vector<providers::endpoint>& targets;
  const providers::spend& spent;
  providers::usage today;
  const config::model_settings& settings;
};
GITMEM_SHAPE(providers_view, ("providers", encoded_as<provider_view>(it.targets, it.spent)),
             ("calls_today", it.today.calls), ("daily_calls", it.settings.daily_calls),
             ("tokens_today", it.today.tokens()), ("daily_tokens", it.settings.daily_tokens))

struct provider_check_view {
  std::string_view name;
  std::string model;
  result<std::string> answer;
};
GITMEM_SHAPE(provider_check_view, name, ("model", or_null(it.model)), answer,
             ("problem", or_null(it.answer ? "" : it.answer.error().message)))

struct encoder_view {
  std::string model;
  std::string path;
};
GITMEM_SHAPE(encoder_view, model, path)

struct telemetry_view {
  std::string endpoint;
  json next_report;
};
GITMEM_SHAPE(telemetry_view, ("enabled", !it.endpoint.empty()), ("endpoint", or_null(it.endpoint)),
             next_report)

struct telemetry_sent_view {
  std::size_t sent = 0;
};
GITMEM_SHAPE(telemetry_sent_view, sent)

}  // namespace gitmem::inline common
