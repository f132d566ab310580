#include <algorithm>
#include <map>

#include "pipeline/sync/steps.hpp"
#include "storage/codec/records.hpp"
#include "storage/git/remote.hpp"
#include "storage/os/files.hpp"

namespace gitmem::sync {
namespace {

using config::registration;

/// The latest entry for each project, which is known by its code's remote or else by its slug.
std::map<std::string, listed_project> read_directory(const workspace& where) {
  std::map<std::string, listed_project> listed;
  const auto file = where.home.user_repo().root / project_directory;
  for (const auto& record : storage::parse_records(config::read_small_file(file))) {
    listed_project entry{{.slug = record["slug"].text(),
                          .remote = record["code"].text(),
                          .root_commit = record["root_commit"].text()},
                         record["url"].text()};
    const auto& project = entry.project;
    if (config::is_valid_slug(project.slug) && storage::check_remote_url(entry.url))
      listed[project.remote.empty() ? project.slug + ' ' + project.root_commit : project.remote] =
          entry;
  }
  return listed;
}

/// The memory remotes of this machine's projects, by slug.
std::map<std::string, std::string> local_remotes(const workspace& where) {
  std::map<std::string, std::string> remotes;
  for (const auto& slug : storage::list_folders(where.home.projects()))
    if (const auto repo = where.home.project_repo(slug); storage::has_origin(repo))
      remotes[slug] = storage::without_credentials(storage::origin_of(repo, where.env));
  return remotes;
}

bool is_same_remote(std::string_view one, std::string_view other) {
  return config::normalise_remote(one) == config::normalise_remote(other);
}

bool is_same_project(const registration& here, const registration& listed) {
  if (!listed.remote.empty() && !here.remote.empty())
    return here.remote == listed.remote;
  return here.slug == listed.slug &&
         ((!listed.root_commit.empty() && here.root_commit == listed.root_commit) ||
          trim(config::read_small_file(here.path / config::project_marker)) == listed.slug);
}

}  // namespace

std::vector<operation> directory_news(const workspace& where) {
  const auto known = config::registry::read(where.home);
  const auto listed = storage::parse_records(
      config::read_small_file(where.home.user_repo().root / project_directory));
  std::vector<operation> lines;
  for (const auto& [slug, url] : local_remotes(where)) {
    const auto found = std::ranges::find(known.entries(), slug, &registration::slug);
    const auto project = found != known.entries().end() ? *found : registration{slug};
    // Any earlier line will do: two machines that disagree must not correct each other for ever.
    const bool is_listed = std::ranges::any_of(listed, [&, &remote = url](const json& record) {
      return is_same_remote(record["url"].text(), remote) &&
             (project.remote.empty() || record["code"].text() == project.remote);
    });
    if (!is_listed && !url.empty())
      lines.emplace_back(
          append_line{project_directory, json::object({{"slug", slug},
                                                       {"url", url},
                                                       {"code", project.remote},
                                                       {"root_commit", project.root_commit},
                                                       {"ts", iso_time(where.now)}})
                                             .dump()});
  }
  return lines;
}

std::vector<listed_project> unlinked_projects(const workspace& where) {
  auto listed = read_directory(where);
  if (listed.empty())
    return {};
  const auto known = config::registry::read(where.home);
  auto remotes = local_remotes(where);
  std::vector<listed_project> unlinked;
  for (auto& named : listed) {
    auto& entry = named.second;
    if (std::ranges::any_of(remotes,
                            [&](const auto& own) { return is_same_remote(own.second, entry.url); }))
      continue;
    const auto same = std::ranges::find_if(
        known.entries(), [&](const auto& here) { return is_same_project(here, entry.project); });
    auto slug = same != known.entries().end() ? same->slug : entry.project.slug;
    for (int n = 2; same == known.entries().end() && (known.claims(slug) || remotes.contains(slug));
         ++n)
      slug = format("{}-{}", entry.project.slug, n);
    // A project that has synced and has no remote now was disconnected on purpose.
    if (storage::stamp_of(where.home.project_repo(slug).root / storage::sync_state_file) ||
        !remotes.emplace(slug, entry.url).second)
      continue;
    entry.project.slug = slug;
    unlinked.push_back(std::move(entry));
  }
  return unlinked;
}

}  // namespace gitmem::sync
