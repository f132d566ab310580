#include "config/access.hpp"

#include <algorithm>

#include "config/locator.hpp"
#include "config/sharing_settings.hpp"

namespace gitmem::config {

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

}  // namespace gitmem::config
