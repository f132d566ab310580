#include "pipeline/capture/import/sources.hpp"

#include <fnmatch.h>

#include "config/checkout.hpp"
#include "config/clients.hpp"
#include "config/embedded.hpp"
#include "pipeline/capture/import/authorship.hpp"
#include "pipeline/capture/reader.hpp"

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
  return named;
}

paths matching(const fs::path& pattern) {
  const auto above = pattern.parent_path();
  const bool any_depth = above.filename() == "**";
  auto found = any_depth ? files_named(above.parent_path(), "", "")
                         : files_named(above, "", "", storage::depth::one_level);
  std::erase_if(found, [&](const fs::path& file) {
    return ::fnmatch(pattern.filename().c_str(), file.filename().c_str(),
                     FNM_CASEFOLD | FNM_EXTMATCH) != 0;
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
        const auto in_home = config::path_within(file, where.env["HOME"]);
        source.file = file;
        source.label = source.is_in_checkout() ? config::path_within(file, checkout).value_or("")
                       : in_home               ? "~" / *in_home
                                               : file;
        if (!source.is_in_checkout() || stays_in(file, checkout))
          found.push_back(source);
      }
  }
  keep_own_memories(found, where);
  return found;
}

fs::path file_of_label(std::string_view label, const workspace& where) {
  return label.starts_with("~/") ? fs::path{where.env["HOME"]} / label.substr(2)
                                 : where.project.checkout / label;
}

}  // namespace gitmem::capture
