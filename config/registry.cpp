#include "config/registry.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "config/json.hpp"

namespace gitmem::config {
namespace {

bool has_identity(const registration& entry) {
  return !entry.remote.empty() || !entry.root_commit.empty();
}

/// False if the repository has gone, and a new folder has taken its path.
bool is_same_folder(const registration& entry) {
  return entry.birthmark.empty() || birth_of(entry.path) <= birth_in(entry.birthmark);
}

checkout repository_around(const fs::path& folder) {
  auto around = find_checkout(folder, {});
  while (around.birthmark.empty() && around.top.has_relative_path())
    around = find_checkout(around.top.parent_path(), {});
  return around;
}

/// Whether a folder that only a marker makes a project is the registered one: moved, or in another
/// checkout of the repository around it.
bool is_same_marked_folder(const registration& entry, const checkout& place) {
  if (!entry.birthmark.empty() || has_identity(entry) || !place.birthmark.empty())
    return false;
  if (find_checkout(entry.path, {}).top != entry.path)
    return true;
  const auto theirs = repository_around(entry.path);
  const auto ours = repository_around(place.top);
  return !ours.birthmark.empty() && (ours.birthmark == theirs.birthmark ||
                                     (!ours.remote.empty() && ours.remote == theirs.remote));
}

}  // namespace

registry registry::read(const home& where) {
  const auto content = read_small_file(where.registry_file());
  auto lines = lines_of(content);
  std::ranges::reverse(lines);
  registry known;
  std::set<std::array<std::string, 3>> seen;
  for (const auto line : lines) {
    auto entry = decode_registration(line);
    if (is_valid_slug(entry.slug) &&
        seen.insert({entry.path, entry.remote, entry.birthmark}).second)
      known.entries_.push_back(std::move(entry));
  }
  return known;
}

const registration* registry::latest(std::string_view birthmark) const {
  const auto found = std::ranges::find(entries_, birthmark, &registration::birthmark);
  return birthmark.empty() || found == entries_.end() ? nullptr : &*found;
}

bool registry::has_had(std::string_view birthmark, std::string_view remote) const {
  return !birthmark.empty() && std::ranges::any_of(entries_, [&](const registration& entry) {
    return entry.birthmark == birthmark && entry.remote == remote;
  });
}

/// Clones of one starter are one project until they get remotes of their own. The memory stays with
/// the oldest checkout that has a remote, and the others are compared with that.
bool registry::has_left(const checkout& place, std::string_view slug) const {
  const auto* own = latest(place.birthmark);
  if (place.remote.empty() || (own != nullptr && own->slug == slug && own->is_joined))
    return false;
  for (const auto& entry : entries_ | std::views::reverse) {
    const auto* oldest = entry.slug == slug ? latest(entry.birthmark) : nullptr;
    if (oldest == nullptr || oldest->slug != slug || oldest->remote.empty())
      continue;
    if (oldest == own)
      return false;
    const auto present = present_remote(*oldest);
    const auto theirs = present.value_or(oldest->remote);
    const bool stayed_behind = has_had(place.birthmark, theirs);
    if (theirs.empty() || (stayed_behind && !present))
      continue;
    // If only one of them has moved on, and under the same name, that is a fork or another host.
    if (theirs == place.remote || stayed_behind || has_had(oldest->birthmark, place.remote))
      return fs::path{theirs}.filename() != fs::path{place.remote}.filename();
    const auto was_common = [&](const registration& earlier) {
      return earlier.birthmark == oldest->birthmark && !earlier.remote.empty() &&
             has_had(place.birthmark, earlier.remote);
    };
    return own != nullptr && own->slug == slug &&
           (own->remote != place.remote || std::ranges::any_of(entries_, was_common));
  }
  return false;
}

const registration* registry::find_by_marker(const checkout& place) const {
  const auto* own = latest(place.birthmark);
  const auto found = std::ranges::find_if(entries_, [&](const registration& entry) {
    return entry.slug == place.marker &&
           ((!entry.remote.empty() && entry.remote == place.remote) || &entry == own ||
            (entry.path == place.main && !has_identity(entry)) ||
            is_same_marked_folder(entry, place));
  });
  return found == entries_.end() || has_left(place, found->slug) ? nullptr : &*found;
}

const registration* registry::find(const checkout& place) const {
  if (const auto* marked = find_by_marker(place))
    return marked;
  const auto* own = latest(place.birthmark);
  if (own != nullptr && own->remote == place.remote && !has_left(place, own->slug))
    return own;
  for (const auto& entry : entries_ | std::views::reverse) {
    const bool is_own =
        own != nullptr && entry.birthmark == own->birthmark && entry.slug == own->slug;
    if ((is_own || (!place.remote.empty() && entry.remote == place.remote)) &&
        !has_left(place, entry.slug))
      return &entry;
  }
  const auto at_path = std::ranges::find(entries_, place.main, &registration::path);
  return own == nullptr && at_path != entries_.end() && !has_identity(*at_path) &&
                 is_same_folder(*at_path)
             ? &*at_path
             : nullptr;
}

const registration* registry::find_around(const fs::path& directory,
                                          const fs::path& user_home) const {
  for (auto folder = directory; folder == directory || folder != user_home;
       folder = folder.parent_path()) {
    // A folder such as /tmp or ~/code is a place for projects, and is none by having been visited.
    const auto entry = std::ranges::find(entries_, folder, &registration::path);
    const bool is_container =
        folder.parent_path() == user_home || !folder.parent_path().has_relative_path();
    if (entry != entries_.end() && (folder == directory || !is_container) && is_same_folder(*entry))
      return &*entry;
    if (!folder.has_relative_path())
      break;
  }
  return nullptr;
}

bool registry::claims(std::string_view slug) const {
  return contains(entries_, slug, &registration::slug);
}

fs::path registry::checkout_of(std::string_view slug) const {
  const auto still_belongs = [&](const registration& entry) {
    std::error_code missing;
    if (entry.slug != slug || !fs::is_directory(entry.path, missing))
      return false;
    const auto place = find_checkout(entry.path, {});
    if (place.top != entry.path)
      return entry.birthmark.empty();
    const auto* owner = find(place);
    return owner != nullptr && owner->slug == slug &&
           (place.marker.empty() || claims(place.marker));
  };
  const auto found = std::ranges::find_if(entries_, still_belongs);
  return found == entries_.end() ? fs::path{} : found->path;
}

std::string encode(const registration& entry) {
  return json::object({{"slug", entry.slug},
                       {"path", entry.path.string()},
                       {"remote", entry.remote},
                       {"root_commit", entry.root_commit},
                       {"birthmark", entry.birthmark},
                       {"since", iso_time(entry.since)},
                       {"joined", entry.is_joined}})
             .dump() +
         '\n';
}

registration decode_registration(std::string_view line) {
  const auto record = json::parse_or_null(line);
  return {record["slug"].text(),
          record["path"].text(),
          record["remote"].text(),
          record["root_commit"].text(),
          record["birthmark"].text(),
          record["since"].time().value_or(timestamp{}),
          record["joined"].boolean().value_or(false)};
}

std::optional<std::string> present_remote(const registration& entry) {
  if (entry.birthmark.empty())
    return std::nullopt;
  const auto place = find_checkout(entry.path, {});
  return place.birthmark == entry.birthmark ? std::optional{place.remote} : std::nullopt;
}

std::string natural_slug(const checkout& place) {
  return slug_from(
      (place.remote.empty() ? place.main : fs::path{place.remote}).filename().string());
}

}  // namespace gitmem::config
