#include "pipeline/capture/import/sources.hpp"

#include <fnmatch.h>
#include <re2/re2.h>

#include "config/checkout.hpp"
#include "config/clients.hpp"
#include "config/embedded.hpp"
#include "pipeline/capture/import/authorship.hpp"
#include "pipeline/capture/import/includes.hpp"
#include "pipeline/capture/reader.hpp"
#include "storage/checkout/checkout_files.hpp"
#include "storage/codec/records.hpp"

namespace gitmem::capture {
namespace {

using places = std::map<std::string, paths>;

/// Claude Code cuts a long name short and adds a hash of its own.
paths claude_projects(const fs::path& projects, const fs::path& main) {
  constexpr std::size_t longest_name = 200;
  const auto name = dashed(main);
  if (name.size() <= longest_name)
    return {projects / name};
  paths found;
  for (const auto& folder : storage::list_folders(projects))
    if (folder.starts_with(name.substr(0, longest_name) + '-'))
      found.push_back(projects / folder);
  return found;
}

paths gemini_projects(const fs::path& projects, const paths& checkouts) {
  paths found;
  for (const auto& slug : storage::list_folders(projects))
    if (contains(checkouts, gemini_launch_folder(projects / slug)))
      found.push_back(projects / slug);
  return found;
}

/// Where a settings file of Claude Code's has moved its memory to.
paths moved_memory(const fs::path& settings, const workspace& where) {
  const auto folder = storage::read_json(settings)["autoMemoryDirectory"].text();
  return folder.starts_with("~/") || folder.starts_with('/') ? paths{file_of_label(folder, where)}
                                                             : paths{};
}

/// Like Claude Code, this takes no such setting from a file that came with the checkout.
paths moved_project_memory(const workspace& where) {
  constexpr auto settings = ".claude/settings.local.json";
  const auto& top = where.project.checkout;
  auto folders = moved_memory(top / settings, where);
  return folders.empty() || storage::is_committed(settings, top, where.env) ? paths{} : folders;
}

places places_of(const workspace& where) {
  const fs::path home = where.env["HOME"];
  const auto& top = where.project.checkout;
  const auto linked = config::find_checkout(top, home).main;
  const auto& main = linked.empty() ? top : linked;
  const search scope{where};
  places named{
      {"{checkout}", {top}},
      {"{docs}", {top, top / "docs", top / "doc", top / ".github"}},
      {"{claude-project}", claude_projects(scope.folder(agent::claude_code), main)},
      {"{gemini-project}", gemini_projects(scope.folder(agent::gemini), {top, main})},
      {"{settings}", {config::settings_home(where.env), home / "Library/Application Support"}}};
  for (const auto& row : config::all_clients())
    named[format("{{{}}}", row.name)] = {row.settings_folder(where.env)};
  named["{claude-project-memory}"] = moved_project_memory(where);
  named["{claude-memory}"] = moved_memory(named["{claude-code}"].at(0) / "settings.json", where);
  return named;
}

paths matching(const fs::path& pattern) {
  const auto above = pattern.parent_path();
  const bool any_depth = above.filename() == "**";
  auto found = any_depth ? files_named(above.parent_path(), "", "")
                         : files_named(above, "", "", storage::depth::one_level);
  const std::string wanted = pattern.filename();
  std::optional<RE2> expression;
  if (!found.empty() && wanted.starts_with('('))
    expression.emplace("(?i)" + wanted);
  std::erase_if(found, [&](const fs::path& file) {
    const std::string name = file.filename();
    return expression ? !RE2::FullMatch(name, *expression)
                      : ::fnmatch(wanted.c_str(), name.c_str(), FNM_CASEFOLD) != 0;
  });
  return found;
}

/// A stranger's repository could link its README to any file of the user's.
bool stays_in(const fs::path& file, const fs::path& checkout) {
  std::error_code gone;
  return config::path_within(fs::canonical(file, gone), checkout).has_value();
}

strings list_of(std::string_view column) {
  const auto words = split(column == "-" ? "" : column, ",");
  return {words.begin(), words.end()};
}

}  // namespace

std::vector<import_source> find_import_sources(const workspace& where) {
  const auto folders = places_of(where);
  const auto& checkout = where.project.checkout;
  std::vector<import_source> found;
  for (const auto line : config::embedded_lines("capture/import_sources.txt")) {
    const auto columns = split(line);
    import_source source{.adapters = list_of(columns.at(0)),
                         .kind = from_name<note_kind>(columns.at(1)).value(),
                         .loaded_by = list_of(columns.at(2)),
                         .owner = from_name<source_owner>(columns.at(3)).value()};
    const auto place = columns.at(4);
    for (const auto& folder : folders.at(std::string{place.substr(0, place.find('/'))}))
      for (const auto& file : matching(folder / place.substr(place.find('/') + 1))) {
        source.file = file;
        source.label = label_of(source, where);
        if (!source.is_in_checkout() || stays_in(file, checkout))
          found.push_back(source);
      }
  }
  keep_own_memories(found, where);
  add_included_files(found, where);
  return found;
}

std::string label_of(const import_source& source, const workspace& where) {
  if (source.is_in_checkout())
    return config::path_within(source.file, where.project.checkout).value_or("");
  const auto in_home = config::path_within(source.file, where.env["HOME"]);
  return in_home ? "~" / *in_home : source.file;
}

fs::path file_of_label(std::string_view label, const workspace& where) {
  return label.starts_with("~/") ? fs::path{where.env["HOME"]} / label.substr(2)
                                 : where.project.checkout / label;
}

}  // namespace gitmem::capture
