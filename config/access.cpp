#include "config/access.hpp"

#include <algorithm>

#include "config/keys.hpp"
#include "config/locator.hpp"

namespace gitmem::config {
namespace {

struct reservation {
  std::string_view key_start;
  std::string_view action;
  std::string_view strict_values;  ///< Those that an agent may set all the same.
};

constexpr auto reservations = std::to_array<reservation>({
    {"enabled", "turn memory back on", "false"},
    {"sealed", "unseal a project", "true"},
    {"sessions.redaction", "change what is redacted"},
    {"sessions.entropy_", "change what is redacted"},
    {"dream.mode", "turn review off", "remote hybrid"},
    {"dream.review", "turn review off", "true"},
    {"dream.untrusted_strength_ceiling", "change how far sources are trusted"},
    {"promote.auto", "turn review off", "false"},
    {"git.require_signed_commits", "do without signatures", "true"},
    {"git.sign_commits", "do without signatures", "true"},
    {"sync.sessions", "share sessions", "keep"},
    {"telemetry.", "set up telemetry", "false"},
    {"dream.provider_", "choose a model"},
    {"dream.paid_", "choose a model"},
    {"dream.local_", "choose a model"},
    {"dream.l2_model", "choose a model"},
    {"providers.", "choose a model"},
    {"search.backend", "choose a model", "fts5"},
    {"search.embedding.", "choose a model"},
});

}  // namespace

access access_of(const settings& chosen) {
  if (!chosen.enabled)
    return access::off;
  return chosen.of<sharing_settings>().sealed ? access::sealed : access::open;
}

std::string former_slug(const checkout& place, const registry& known, std::string_view slug) {
  if (const auto* own = known.latest(place.birthmark))
    return own->slug;
  if (place.marker.empty())
    return "";
  const auto at_path = std::ranges::find(known.entries(), place.main, &registration::path);
  if (at_path != known.entries().end())
    return at_path->slug;
  return slug.empty() ? place.marker : natural_slug(place);
}

bool may_be_agent(origin asked_by, const environment& env) {
  return asked_by == origin::agent || may_be_agent(env);
}

bool may_be_agent(const environment& env) {
  return !calling_agent(env).empty() || !env["CLAUDECODE"].empty();
}

result<void> check_agent_may_reach(const environment& env, const fs::path& from,
                                   const fs::path& to) {
  if (from == to)
    return {};
  locator sites{env};
  const auto here = sites.at(from);
  const auto there = sites.at(to);
  if (here.is(there))
    return {};
  for (const auto& each : {there, here})
    if (sites.is_closed(each))
      return fail(errc::refused,
                  "{} {}, so no agent reaches {}; ask the user to run this in their terminal",
                  each.label(), each.privacy == access::off ? "has opted out" : "is sealed",
                  each.is(there) ? "it from elsewhere" : "another project from it");
  return {};
}

result<void> check_agent_may_act(const workspace& where) {
  if (may_be_agent(where.asked_by, where.env) && !where.settings.enabled)
    return fail(errc::refused, "this project has opted out of gitmem");
  return {};
}

result<void> check_agent_may_set(std::string_view setting,
                                 const std::optional<std::string>& value) {
  const auto key = current_name(lower(setting));
  for (const auto& [key_start, action, strict_values] : reservations)
    if (key.starts_with(key_start) && !contains(split(strict_values), lower(value.value_or(""))))
      return fail(errc::refused, "only a person can {}; ask the user to run this in their terminal",
                  action);
  return {};
}

}  // namespace gitmem::config
