#include "config/locator.hpp"

#include <algorithm>
#include <ranges>

#include "config/projects.hpp"
#include "config/settings_file.hpp"

namespace gitmem::config {
namespace {

bool is_there(const fs::path& path) {
  std::error_code unreadable;
  return fs::exists(path, unreadable);
}

timestamp seen_at(const registration& record) {
  return std::max(record.since, birth_in(record.birthmark));
}

}  // namespace

locator::locator(environment env)
    : env_{std::move(env)}, home_{home::of(env_)}, known_{registry::read(home_)} {
  const auto file = settings_file::read(home_);
  if (!file)
    return;
  const auto access_for = [&](std::string_view slug) {
    return file->settings_for(slug).map(access_of).value_or(access::off);
  };
  usual_ = access_for("");
  has_closed_ = usual_ != access::open ||
                std::ranges::any_of(file->project_names(), [&](const std::string& name) {
                  return access_for(name) != access::open;
                });
}

bool locator::is_closed(const site& place) const {
  return place.privacy > (place.is_project() ? access::open : usual_);
}

site locator::present(const fs::path& path, const checkout& place) {
  if (const auto cached = by_top_.find(place.top); cached != by_top_.end())
    return cached->second;
  site found{.main = place.top.empty() ? path : place.main,
             .remote = place.remote,
             .is_repository = !place.top.empty(),
             .privacy = access::off};
  const auto where = find_any_workspace(env_, path);
  if (where) {
    found.slug = where->project.slug;
    found.privacy = access_of(where->settings);
  }
  if (const auto top = where ? where->project.checkout : path; is_there(top))
    found.folder = top;
  else if (!found.slug.empty())
    found.folder = folder_of({found.slug, known_.checkout_of(found.slug)}, home_);
  if (found.is_repository) {
    by_top_[place.top] = found;
    is_surveyed_.try_emplace(place.main, false);
  }
  return found;
}

site locator::former(const registration& record) {
  const auto* entry = known_.latest(record.birthmark);
  if (entry == nullptr && !present_remote(record))
    return {.main = record.path, .privacy = present(record.path, {}).privacy};
  const auto folder = present_remote(record)
                          ? record.path
                          : folder_of({entry->slug, known_.checkout_of(entry->slug)}, home_);
  auto found = present(folder, find_checkout(folder, env_["HOME"]));
  found.is_repository = true;
  found.remote.clear();
  return found;
}

std::vector<registration> locator::records_of(const fs::path& folder) const {
  std::vector<registration> records;
  for (const auto& entry : known_.entries() | std::views::reverse)
    if (entry.path.native() == folder.native() && !entry.birthmark.empty() &&
        !contains(records, entry.birthmark, &registration::birthmark))
      records.push_back(entry);
  const auto worktrees = read_small_file(worktree_record(home_, folder));
  for (const auto line : lines_of(worktrees))
    records.push_back(decode_registration(line));
  std::ranges::stable_sort(records, {}, seen_at);
  return records;
}

/// The repositories that have held the path, the earliest first, and then what is there now.
std::vector<locator::occupant> locator::occupants_of(const fs::path& path) {
  const fs::path user_home = env_["HOME"];
  const auto place = find_checkout(path, user_home);
  auto folder = path;
  auto records = records_of(folder);
  while (records.empty() && folder != place.top && folder.has_relative_path() &&
         folder.parent_path() != user_home)
    records = records_of(folder = folder.parent_path());

  std::vector<occupant> all;
  timestamp last_seen;
  // One that is older than its forerunner, or was somewhere else before, has been moved here.
  const auto arrival = [&](std::string_view birthmark, timestamp birth, timestamp seen) {
    const auto was_elsewhere = [&](const registration& entry) {
      return !birthmark.empty() && entry.birthmark == birthmark && entry.path != folder &&
             seen_at(entry) <= seen;
    };
    const bool was_moved =
        birth < last_seen || std::ranges::any_of(known_.entries(), was_elsewhere);
    last_seen = seen;
    return was_moved ? seen : birth;
  };
  for (const auto& record : records) {
    const auto birth = record.path == folder ? birth_in(record.birthmark) : record.since;
    const bool is_here = folder == place.top && record.birthmark == place.birthmark;
    all.push_back({arrival(record.birthmark, birth, seen_at(record)),
                   is_here ? present(path, place) : former(record)});
  }
  const bool is_recorded =
      !records.empty() && folder == place.top && records.back().birthmark == place.birthmark;
  if (records.empty() || (!is_recorded && is_there(folder))) {
    const auto birth = birth_of(is_there(folder / ".git") ? folder / ".git" : folder);
    const bool is_main = folder == place.main;
    all.push_back({arrival(is_main ? place.birthmark : "", birth, last_change_of(folder)),
                   present(path, place)});
  }
  return all;
}

site locator::at(const fs::path& path, timestamp when, std::optional<timestamp> or_else) {
  if (!path.is_absolute())
    return {};
  auto [entry, is_new] = occupants_.try_emplace(path);
  if (is_new)
    entry->second = occupants_of(resolved(path));
  const auto& all = entry->second;
  if (when < all.front().since)
    when = or_else.value_or(when);
  const auto later = std::find_if(all.begin() + 1, all.end(),
                                  [&](const occupant& each) { return each.since > when; });
  return std::prev(later)->place;
}

void locator::survey(const fs::path& main) {
  if (const auto remote = find_checkout(main, env_["HOME"]).remote; !remote.empty())
    main_by_remote_.try_emplace(remote, main);
  std::error_code none;
  for (const auto& listed : fs::directory_iterator{main / ".git/worktrees", none}) {
    const auto link = read_small_file(listed.path() / "gitdir");
    main_by_worktree_[resolved(listed.path() / trim(link)).parent_path()] = main;
  }
}

site locator::origin_of(const fs::path& gone, std::string_view remote) {
  for (const auto& entry : known_.entries())
    if (!entry.birthmark.empty())
      is_surveyed_.try_emplace(entry.path, false);
  for (auto& [main, is_done] : is_surveyed_)
    if (!std::exchange(is_done, true))
      survey(main);
  for (auto folder = resolved(gone); folder.has_relative_path() && !is_there(folder);
       folder = folder.parent_path())
    if (const auto listed = main_by_worktree_.find(folder); listed != main_by_worktree_.end())
      return at(listed->second);
  const auto wanted = normalise_remote(remote);
  if (const auto same = main_by_remote_.find(wanted); same != main_by_remote_.end())
    return at(same->second);
  const auto entry = std::ranges::find(known_.entries(), wanted, &registration::remote);
  return wanted.empty() || entry == known_.entries().end() ? site{} : former(*entry);
}

fs::path worktree_record(const home& where, const fs::path& top) {
  return where.state() / "worktrees" / hex_hash(top.native());
}

}  // namespace gitmem::config
