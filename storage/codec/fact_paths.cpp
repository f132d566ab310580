#include "storage/codec/fact_paths.hpp"

#include <charconv>

#include "storage/os/files.hpp"
#include "storage/os/text_files.hpp"

namespace gitmem::storage::inline codec {
namespace {

constexpr std::string_view extension = ".md";
constexpr std::string_view part_mark = ".part-";

std::string folder_of(const fact_place& place) {
  if (place.shelf == fact_shelf::drafts)
    return format("local/dream-candidates/{}", name(place.scope));
  if (place.shelf == fact_shelf::quarantine)
    return format("local/quarantine/{}", name(place.scope));
  switch (place.scope) {
    case fact_scope::project:
    case fact_scope::user:
      return format("{}/topics", name(place.shelf));
    case fact_scope::project_private:
      return "local/private";
    case fact_scope::project_secret:
      return "local/secret";
    case fact_scope::tool:
    case fact_scope::machine:
    case fact_scope::folder:
    case fact_scope::file:
      break;
  }
  return format("{}s", name(place.scope));
}

/// One place for each folder of a repo, in the order in which UMX scans them.
std::vector<fact_place> places_in(repo_kind repo) {
  using enum fact_scope;
  const auto own = repo == repo_kind::user ? user : project;
  std::vector<fact_place> places;
  for (const auto shelf : {fact_shelf::facts, fact_shelf::episodic, fact_shelf::principles})
    places.push_back({repo, own, shelf});
  for (const auto scope : {project_private, project_secret, tool, machine, folder, file})
    places.push_back({repo, scope, fact_shelf::facts});
  for (const auto shelf : {fact_shelf::drafts, fact_shelf::quarantine})
    for (const auto scope : all_of<fact_scope>())
      places.push_back({repo, scope, shelf});
  return places;
}

void take_part_from_topic(fact_place& place) {
  const auto mark = place.topic.rfind(part_mark);
  if (mark == std::string::npos || mark == 0 || is_path_scope(place.scope))
    return;
  const auto digits = std::string_view{place.topic}.substr(mark + part_mark.size());
  int part = 0;
  std::from_chars(digits.begin(), digits.end(), part);
  if (part > 1 && digits == std::to_string(part)) {
    place.part = part;
    place.topic.resize(mark);
  }
}

}  // namespace

std::string path_of(const fact_place& place) {
  return format("{}/{}{}{}", folder_of(place), place.topic,
                place.part > 1 ? format("{}{}", part_mark, place.part) : "", extension);
}

std::string sidecar_path(std::string_view fact_file) {
  return format("{}.umx.json", fact_file.substr(0, fact_file.size() - extension.size()));
}

std::optional<fact_place> place_of(repo_kind repo, std::string_view path) {
  const auto slash = path.rfind('/');
  if (slash == std::string_view::npos || !path.ends_with(extension))
    return std::nullopt;
  for (auto& place : places_in(repo))
    if (folder_of(place) == path.substr(0, slash)) {
      place.topic = path.substr(slash + 1, path.size() - slash - 1 - extension.size());
      take_part_from_topic(place);
      return place;
    }
  return std::nullopt;
}

strings fact_folders(repo_kind repo) {
  strings folders;
  for (const auto& place : places_in(repo))
    folders.push_back(folder_of(place));
  return folders;
}

strings list_fact_files(const repo_ref& repo) {
  strings paths;
  for (const auto& folder : fact_folders(repo.kind))
    for (const auto& file : list_files(repo.root / folder, extension))
      if (const auto path = format("{}/{}", folder, file), usual = with_usual_ending(path);
          path == usual || path == as_saved(repo.root, usual))
        paths.push_back(usual);
  return paths;
}

}  // namespace gitmem::storage::inline codec
