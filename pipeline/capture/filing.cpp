#include "pipeline/capture/filing.hpp"

#include "pipeline/capture/position.hpp"
#include "pipeline/capture/routing.hpp"
#include "storage/os/files.hpp"

namespace gitmem::capture {
namespace {

/// Whether the session names another repository than the one that has come to its folder since.
bool is_of_a_forerunner(const transcript& source, const config::site& place) {
  return !source.remote.empty() && !place.remote.empty() &&
         config::normalise_remote(source.remote) != place.remote &&
         source.modified < config::birth_of(place.main / ".git");
}

config::site first_site_of(const transcript& source, config::locator& sites) {
  auto place = start_of(source, sites);
  const bool is_replaced = is_of_a_forerunner(source, place);
  const bool is_gone = source.cwd.is_absolute() && !storage::is_folder(source.cwd);
  if (sites.is_closed(place) || !(is_replaced || (is_gone && !place.is_repository)))
    return place;
  auto origin = sites.origin_of(source.cwd, source.remote);
  return origin.is_known() || is_replaced ? origin : place;
}

bool has_come_from_elsewhere(const transcript& source, const workspace& where) {
  auto known = where.has_project() ? read_position(source, where.repo()) : std::nullopt;
  if (!known)
    return false;
  const auto& stays = known->cursors[source.source_session_id].taken.stays;
  return !stays.empty() && !stays.front().is_kept;
}

}  // namespace

void file_sessions(std::vector<transcript>& found, const capture_request& request,
                   const workspace& where) {
  config::locator sites{where.env};
  const bool is_given = !request.all_projects && ((request.file && !request.is_database) ||
                                                  !request.source_session_id.empty());
  const auto own = where.has_project() && !storage::is_folder(where.project.checkout)
                       ? where.repo().root
                       : where.project.checkout;
  // A worktree that is gone may belong to a repository that only another session names.
  sites.at(own);
  for (const auto& each : found)
    start_of(each, sites);
  for (auto& each : found) {
    const auto place = first_site_of(each, sites);
    if (sites.is_closed(place))
      each.filed_in = place.is_known() ? place.folder : each.cwd;
    else
      each.filed_in = is_given && !(request.from_hook && place.is_known()) ? own : place.folder;
  }
}

void keep_own(std::vector<transcript>& found, const capture_request& request,
              const workspace& where) {
  config::locator sites{where.env};
  const auto own = site_of(where, sites);
  std::erase_if(found, [&](const transcript& each) {
    // Looking at the end of every transcript is too much for a hook, which is told of its own.
    return !where.settings.enabled ||
           !(sites.at(each.filed_in).is(own) || has_come_from_elsewhere(each, where) ||
             (!request.from_hook && sites.at(last_folder_of(each), each.modified).is(own)));
  });
}

std::string take_unfiled(std::vector<transcript>& found) {
  constexpr std::size_t most_named = 10;
  strings folders;
  const auto count = std::erase_if(found, [&](const transcript& each) {
    if (each.filed_in.empty() && folders.size() <= most_named)
      add_once(folders, one_line((each.cwd.empty() ? each.file : each.cwd).native()));
    return each.filed_in.empty();
  });
  if (folders.size() > most_named)
    folders.back() = "and more";
  return count == 0 ? ""
                    : format(
                          "Left out {}, since nothing tells the project of {}. In that project, "
                          "`gitmem capture TOOL --file TRANSCRIPT` takes one in.",
                          counted(count, "session"), join(folders, ", "));
}

}  // namespace gitmem::capture
