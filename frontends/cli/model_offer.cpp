#include "frontends/cli/model_offer.hpp"

#include "config/projects.hpp"
#include "frontends/cli/dream_view.hpp"
#include "pipeline/providers/ask.hpp"
#include "storage/os/process.hpp"
#include "storage/state/sessions.hpp"

namespace gitmem::cli {
namespace {

std::vector<workspace> projects_with_sessions(const context& here) {
  std::vector<workspace> found;
  for (const auto& slug : config::list_slugs(here.home()))
    if (auto where = config::find_workspace(here.env, here.home().project_repo(slug).root);
        where && where->settings.enabled && !storage::list_sessions(where->repo()).empty())
      found.push_back(std::move(*where));
  return found;
}

struct token_estimate {
  std::size_t backlog = 0;
  std::size_t week = 0;
};

token_estimate estimate_tokens_for(context& here, const std::string& provider) {
  constexpr std::size_t date_length = 10;
  constexpr double days_of_a_week = 7;
  token_estimate tokens;
  std::set<timestamp> days;
  for (const auto& where : projects_with_sessions(here)) {
    const model_request counting{.dry_run = true, .provider = provider};
    tokens.backlog += here.submit(counting, where.repo().root).value_or(model_report{}).tokens;
    for (const auto& file : storage::list_sessions(where.repo()))
      if (const auto day = parse_time(file.id.substr(0, date_length)))
        days.insert(*day);
  }
  const auto weeks =
      days.empty() ? 1
                   : std::max(1.0, days_between(*days.begin(), *days.rbegin()) / days_of_a_week);
  // Small questions repeat the instructions and the known facts, which about doubles them.
  tokens.week = static_cast<std::size_t>(2 * static_cast<double>(tokens.backlog) / weeks);
  return tokens;
}

}  // namespace

result<std::string> provider_called(std::string_view name) {
  const auto word = lower(name);
  if (word == "none")
    return "";
  for (const auto& agent : config::all_clients())
    if (!agent.provider.empty() && (word == agent.name || word + "-cli" == agent.provider))
      return std::string{agent.provider};
  GITMEM_CHECK(providers::check_provider_name(word));
  return word;
}

std::optional<std::string> offer_a_model(context& here,
                                         const std::vector<const config::client*>& agents) {
  const auto able = std::ranges::find_if(agents, [&](const config::client* agent) {
    return !agent->provider.empty() &&
           storage::is_on_path(agent->provider.substr(0, agent->provider.find('-')), here.env);
  });
  if (able == agents.end())
    return std::nullopt;
  const auto& agent = **able;
  const std::string provider{agent.provider};
  const auto [backlog, week] = estimate_tokens_for(here, provider);
  here.out.line(
      format("\n{} can read your prompts across sessions, and then writes more and better facts.",
             agent.title),
      style::bold);
  here.out.line(format(
      "It would send {}, with your login and its cheaper model where it has one:\n"
      "  - what you typed to any agent, in every project that has not opted out, redacted\n"
      "  - a few of the agents' sentences, failed commands and their errors, and the known facts\n"
      "  - no files, no other tool output and no private facts",
      agent.vendor));
  here.out.line(
      backlog == 0
          ? "That is usually under 1,000 tokens for a session."
          : format("That is about {} tokens for what is here now, and then about {} a week.",
                   backlog, week));
  return here.out.ask(format("May {} do this?", agent.title)) ? provider : "";
}

void read_backlog(context& here) {
  for (const auto& where : projects_with_sessions(here)) {
    if (!providers::is_configured(where))
      continue;
    const auto report = here.submit(model_request{.force = true}, where.repo().root);
    const auto problem = report ? report->problem : report.error().message;
    if (report && report->questions > 0 && !here.wants_json)
      here.out.line(format("{}: {}", where.project.slug, model_summary(*report, false)));
    if (!problem.empty()) {
      here.out.note(
          format("The rest is read later, as you work or with 'gitmem dream --all': {}", problem));
      return;
    }
  }
}

}  // namespace gitmem::cli
