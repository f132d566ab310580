#include "config/settings_file.hpp"

#include <algorithm>
#include <utility>

#include <unistd.h>

#include "config/checkout.hpp"
#include "config/embedded.hpp"
#include "config/keys.hpp"
#include "config/providers.hpp"
#include "config/yaml.hpp"
#include "messages/base/lists.hpp"
#include "messages/base/text.hpp"

namespace gitmem::config {
namespace {

using values = std::map<std::string, json, std::less<>>;

constexpr std::string_view agent_budgets = "inject.tool_max_tokens.";
constexpr std::string_view project_decay = "decay.per_project.";
constexpr auto patterns_key = "sessions.redaction_patterns";
/// A file with this share of UMX 0.9.2's keys was written by it.
constexpr double share_of_old_keys = 0.75;
/// Well below that share. It spares a short file the reading of the old defaults.
constexpr std::size_t fewest_old_keys = 40;

/// Under whichever of its names a pattern is listed, it holds.
json united(const json& one, const json& other) {
  auto items = one.as_list();
  append_all(items, other.as_list());
  std::erase_if(items, [](const json& item) { return item.is_null(); });
  return json::array(items);
}

void flatten(const json& map, const std::string& prefix, values& into) {
  for (const auto& [key, value] : map.entries()) {
    const auto name = current_name(prefix + lower(key));
    if (value.is_object() && find_key(name) == nullptr)
      flatten(value, format("{}{}.", prefix, lower(key)), into);
    else
      into[name] = name == patterns_key && into.contains(name) ? united(into[name], value) : value;
  }
}

const values& old_defaults() {
  static const auto defaults = [] {
    values flat;
    flatten(json::parse_or_null(embedded("umx-defaults.json")), "", flat);
    return flat;
  }();
  return defaults;
}

bool same(const json& one, const json& other) {
  return one.number() ? one.number() == other.number() : one.dump() == other.dump();
}

strings path_of(std::string_view name) {
  const auto fixed = name.starts_with(project_decay) ? project_decay : name;
  const auto parts = split(fixed, ".");
  strings path(parts.begin(), parts.end());
  if (fixed != name)
    path.emplace_back(name.substr(fixed.size()));
  return path;
}

/// Where a map has the key: in any letter case, nested or dotted, or under an earlier name.
std::vector<strings> paths_to(std::string_view name, const json& map, const strings& above = {}) {
  std::vector<strings> found;
  for (const auto& [key, value] : map.entries()) {
    auto path = above;
    path.push_back(key);
    if (current_name(lower(join(path, "."))) == name)
      found.push_back(std::move(path));
    else
      append_all(found, paths_to(name, value, path));
  }
  return found;
}

/// The keys under `projects` that mean this project. People write its folder's name as often as its
/// slug, which comes last and so wins.
strings names_for(std::string_view slug, const json& projects) {
  strings found;
  for (const auto& [name, overrides] : projects.entries())
    if (name != slug && slug_from(name) == lower(slug))
      found.push_back(name);
  found.emplace_back(slug);
  return found;
}

result<void> apply(const std::string& name, const json& value, std::string_view slug,
                   settings& into) {
  result<void> applied;
  if (value.is_null())
    return applied;
  if (const auto* known = find_key(name)) {
    applied = known->set(value, into);
  } else if (is_provider_key(name)) {
    applied = set_provider_key(name, value, into);
  } else if (name.starts_with(agent_budgets)) {
    settings parsed;
    applied = find_key("inject.start_max_tokens")->set(value, parsed);
    into.tool_max_tokens[name.substr(agent_budgets.size())] = parsed.start_max_tokens;
  } else if (name == format("{}{}", project_decay, lower(slug))) {
    applied = find_key("decay.lambda")->set(value, into);
  }
  if (!applied)
    return fail(errc::invalid, "{} must be {}", name, applied.error().message);
  return applied;
}

/// Memory works without these services, so a wrong value for one must not close it.
bool is_for_a_service(std::string_view name) {
  return std::ranges::any_of(names("dream.provider_", "dream.paid_", "dream.local_", "providers.",
                                   "search.backend", "search.embedding.", "telemetry."),
                             [&](std::string_view start) { return name.starts_with(start); });
}

bool is_known(std::string_view name) {
  return find_key(name) != nullptr || is_provider_key(name) || name.starts_with(agent_budgets) ||
         name.starts_with(project_decay);
}

/// UMX 0.9.2 wrote it into every file, and it does nothing here.
bool is_retired(std::string_view name) {
  return !is_known(name) && old_defaults().contains(name);
}

std::string_view help_for(std::string_view name) {
  if (const auto* known = find_key(name))
    return known->help;
  if (name.starts_with(agent_budgets))
    return "Budget of 'inject' and the shims for this agent";
  return is_provider_key(name) ? "A setting of this provider" : "decay.lambda for this project";
}

/// A key that is a few slips away, or has the same name in another section.
std::string likely_key(std::string_view typed) {
  const auto last_part = [](std::string_view name) { return name.substr(name.rfind('.') + 1); };
  strings known;
  for (const auto& each : all_keys())
    known.emplace_back(each.name);
  if (auto near = nearest_word(typed, known); !near.empty())
    return near;
  const auto moved = std::ranges::find(known, last_part(typed), last_part);
  return moved == known.end() ? "" : *moved;
}

tl::unexpected<error> unknown_key(std::string_view name) {
  if (is_retired(lower(name)))
    return fail(errc::invalid,
                "'{}' was a setting of gitmem 0.9.2, and does nothing now; leave it out", name);
  if (const auto likely = likely_key(lower(name)); !likely.empty())
    return fail(errc::invalid, "there is no setting '{}'; did you mean {}?", name, likely);
  return fail(errc::invalid, "there is no setting '{}'; 'gitmem config list' names them all", name);
}

/// What a person typed, in the form that the file stores.
result<json> typed_value(const std::string& name, const std::string& typed) {
  const auto parsed = json::parse(typed);
  const auto* known = find_key(name);
  const auto model = known != nullptr ? known->get({}) : json{};
  // One pattern may look like JSON, as `[0-9]` nearly does.
  const bool is_list =
      parsed && parsed->is_array() && parsed->texts().size() == parsed->items().size();
  const auto value =
      parsed && !parsed->is_object() && (is_list || !model.is_array()) ? *parsed : json{typed};
  settings probe;
  GITMEM_CHECK(apply(name, value, name.substr(std::min(name.size(), project_decay.size())), probe));

  return known != nullptr ? known->get(probe) : value;
}

/// YAML reads `enabled:false` as one word, and a project under which it stands would stay on.
result<void> check_overrides(const json& projects) {
  constexpr auto advice = "must hold 'key: value' lines, with a plain space after the colon";
  if (!projects.is_object() && !projects.is_null())
    return fail(errc::invalid, "projects {}", advice);
  for (const auto& [name, overrides] : projects.entries())
    if (!overrides.is_object() && !overrides.is_null())
      return fail(errc::invalid, "projects.{} {}", one_line(name), advice);
  return {};
}

/// A slip in a key that keeps a project out must not let it in.
result<void> check_not_misspelt(const std::string& name) {
  if (const auto meant = nearest_word(name, {"enabled", "sealed"});
      !meant.empty() && !is_known(name))
    return fail(errc::invalid, "in config.yaml, there is no setting '{}'; did you mean {}?",
                one_line(name), meant);
  return {};
}

}  // namespace

result<settings_file> settings_file::read(const home& where) {
  const auto file = where.config_file();
  auto text = read_small_file(file);
  // The defaults in its place would drop the user's own redaction patterns and opt-outs.
  if (std::error_code missing;
      text.empty() && fs::is_regular_file(file, missing) && ::access(file.c_str(), R_OK) != 0)
    return fail(errc::io, "cannot read {}; check its owner and mode", file.string());
  return parse(std::move(text)).map_error([&](const error& cause) {
    return error{cause.code, format("cannot read {}: {}", file.string(), cause.message)};
  });
}

result<settings_file> settings_file::parse(std::string text) {
  settings_file file;
  file.text_ = std::move(text);
  const auto lines = lines_of(file.text_);
  if (std::ranges::all_of(lines,
                          [](auto line) { return trim(line).empty() || line.starts_with('#'); }))
    return file;
  GITMEM_TRY(const auto document, parse_yaml(file.text_));
  if (!document.is_object() && !document.is_null())
    return fail(errc::invalid, "it must hold 'key: value' lines");
  auto members = document.entries();
  const auto is_projects = [](const json::member& each) { return lower(each.first) == "projects"; };
  if (const auto found = std::ranges::find_if(members, is_projects); found != members.end())
    file.projects_key_ = found->first;
  std::erase_if(members,
                [&](const json::member& each) { return each.first == file.projects_key_; });
  file.projects_ = document[file.projects_key_];
  GITMEM_CHECK(check_overrides(file.projects_));
  file.common_ = json::object(members);
  flatten(file.common_, "", file.values_);
  if (file.values_.size() < fewest_old_keys)
    return file;
  const auto present = std::ranges::count_if(
      old_defaults(), [&](const auto& old) { return file.values_.contains(old.first); });
  if (static_cast<double>(present) >=
      share_of_old_keys * static_cast<double>(old_defaults().size()))
    for (const auto& [name, old] : old_defaults())
      if (const auto stored = file.values_.find(name);
          stored != file.values_.end() && same(stored->second, old)) {
        file.values_.erase(stored);
        file.old_defaults_.push_back(name);
      }
  return file;
}

settings_file::values settings_file::overrides_of(std::string_view slug) const {
  values overrides;
  for (const auto& name : names_for(slug, projects_))
    flatten(projects_[name], "", overrides);
  return overrides;
}

result<settings> settings_file::settings_for(std::string_view slug) const {
  settings chosen;
  for (const auto& layer : {values_, overrides_of(slug)})
    for (const auto& [name, value] : layer) {
      GITMEM_CHECK(check_not_misspelt(name));
      if (const auto applied = apply(name, value, slug, chosen); !applied) {
        auto problem = format("in config.yaml, {}", applied.error().message);
        if (!is_for_a_service(name))
          return fail(error{errc::invalid, std::move(problem)});
        chosen.change<model_settings>().ignored.push_back(std::move(problem));
      }
    }
  return chosen;
}

strings settings_file::all_redaction_patterns() const {
  auto all = values_;
  for (const auto& [slug, overrides] : projects_.entries())
    flatten(overrides, "", all);
  return united({}, all[patterns_key]).texts();
}

std::vector<setting> settings_file::list(std::string_view slug) const {
  std::map<std::string, setting> by_name;
  for (const settings defaults; const auto& [agent, tokens] : defaults.tool_max_tokens) {
    const auto name = format("{}{}", agent_budgets, agent);
    by_name[name] = {name, tokens, {}, help_for(name)};
  }
  for (const auto& each : all_keys())
    by_name[std::string{each.name}] = {std::string{each.name}, each.get({}), {}, each.help};
  for (const auto& [layer, source] :
       {std::pair{values_, value_source::file}, {overrides_of(slug), value_source::project}})
    for (const auto& [name, value] : layer)
      if (!value.is_null() && is_known(name))
        by_name[name] = {name, value, source, help_for(name)};
  std::vector<setting> all;
  all.reserve(by_name.size());
  for (auto& [name, each] : by_name)
    all.push_back(std::move(each));
  return all;
}

result<setting> settings_file::get(std::string_view name, std::string_view slug) const {
  const auto wanted = current_name(lower(name));
  const auto all = list(slug);
  if (const auto found = std::ranges::find(all, wanted, &setting::name); found != all.end())
    return *found;
  return is_known(wanted) ? result<setting>{setting{wanted}} : unknown_key(name);
}

strings settings_file::project_names() const {
  strings spelt;
  for (const auto& [name, overrides] : projects_.entries())
    spelt.push_back(name);
  return spelt;
}

bool settings_file::sets_access_of(std::string_view slug) const {
  const auto own = overrides_of(slug);
  return own.contains("enabled") || own.contains("sealed");
}

std::vector<stray_key> settings_file::stray_keys() const {
  std::vector<stray_key> strays;
  const auto look = [&](const values& layer, const std::string& prefix) {
    for (const auto& [name, value] : layer)
      if (!is_known(name) && !is_retired(name) && !value.is_null())
        strays.push_back({prefix + name, likely_key(name)});
  };
  look(values_, "");
  for (const auto& [slug, overrides] : projects_.entries()) {
    values flat;
    flatten(overrides, "", flat);
    look(flat, format("projects.{}.", slug));
  }
  return strays;
}

result<std::string> settings_file::with_overrides_copied(std::string_view from,
                                                         const std::string& to) const {
  const auto own = overrides_of(to);
  auto text = text_;
  for (const auto& [name, value] : overrides_of(from)) {
    if (own.contains(name) || value.is_null())
      continue;
    strings path{projects_key_, to};
    append_all(path, path_of(name));
    GITMEM_TRY(text, edit_yaml(text, path, value));
  }
  return text;
}

result<std::string> settings_file::with(std::string_view name,
                                        const std::optional<std::string>& typed,
                                        std::string_view slug) const {
  const auto wanted = current_name(lower(name));
  if (!is_known(wanted) &&
      (typed || !(slug.empty() ? values_ : overrides_of(slug)).contains(wanted)))
    return unknown_key(name);
  std::optional<json> value;
  if (typed) {
    GITMEM_TRY(value, typed_value(wanted, *typed));
  }
  // Without them, whatever is set from now on is a choice, even if it equals an old default.
  auto text = text_;
  for (const auto& old : old_defaults_) {
    GITMEM_TRY(text, edit_yaml(text, path_of(old), std::nullopt));
  }
  // The key stays as the person spelt it. Any further spelling could override it, and goes.
  std::vector<strings> paths;
  strings section;
  for (const auto& project : names_for(slug, projects_)) {
    section = slug.empty() ? strings{} : strings{projects_key_, project};
    for (const auto& below : paths_to(wanted, slug.empty() ? common_ : projects_[project]))
      append_all(paths.emplace_back(section), below);
  }
  if (paths.empty())
    append_all(paths.emplace_back(section), path_of(wanted));
  for (const auto& path : paths) {
    GITMEM_TRY(text, edit_yaml(text, path, std::exchange(value, std::nullopt)));
  }
  return text;
}

}  // namespace gitmem::config
