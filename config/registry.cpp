#include "config/registry.hpp"

#include <algorithm>
#include <set>

#include "config/json.hpp"

namespace gitmem::config {

registry registry::read(const home& where) {
  const auto content = read_small_file(where.registry_file());
  auto lines = lines_of(content);
  std::ranges::reverse(lines);
  registry known;
  std::set<std::array<std::string, 3>> seen;
  for (const auto line : lines) {
    const auto record = json::parse_or_null(line);
    registration entry{record["slug"].text(), record["path"].text(), record["remote"].text(),
                       record["root_commit"].text(), record["birthmark"].text()};
    if (is_valid_slug(entry.slug) &&
        seen.insert({entry.path, entry.remote, entry.birthmark}).second)
      known.entries_.push_back(std::move(entry));
  }
  return known;
}

const registration* registry::find(const checkout& place) const {
  for (const auto& [field, wanted] : {std::pair{&registration::remote, place.remote},
                                      {&registration::birthmark, place.birthmark}})
    if (const auto entry = std::ranges::find(entries_, wanted, field);
        !wanted.empty() && entry != entries_.end())
      return &*entry;
  const auto at_path = std::ranges::find(entries_, place.main, &registration::path);
  const bool had_no_identity =
      at_path != entries_.end() && at_path->remote.empty() && at_path->root_commit.empty();
  return had_no_identity ? &*at_path : nullptr;
}

const registration* registry::find_around(const fs::path& directory,
                                          const fs::path& user_home) const {
  for (auto folder = directory; folder == directory || folder != user_home;
       folder = folder.parent_path()) {
    // A folder such as /tmp or ~/code is a place for projects, and is none by having been visited.
    const auto entry = std::ranges::find(entries_, folder, &registration::path);
    const bool is_container =
        folder.parent_path() == user_home || !folder.parent_path().has_relative_path();
    if (entry != entries_.end() && (folder == directory || !is_container))
      return &*entry;
    if (!folder.has_relative_path())
      break;
  }
  return nullptr;
}

bool registry::claims(std::string_view slug) const {
  return contains(entries_, slug, &registration::slug);
}

std::string encode(const registration& entry) {
  return json::object({{"slug", entry.slug},
                       {"path", entry.path.string()},
                       {"remote", entry.remote},
                       {"root_commit", entry.root_commit},
                       {"birthmark", entry.birthmark}})
             .dump() +
         '\n';
}

std::string natural_slug(const checkout& place) {
  return slug_from(
      (place.remote.empty() ? place.main : fs::path{place.remote}).filename().string());
}

}  // namespace gitmem::config
