#include "pipeline/capture/routing.hpp"

#include <algorithm>
#include <ranges>

#include "pipeline/capture/reader.hpp"

namespace gitmem::capture {
namespace {

json encode_stay(const stay& visit) {
  return json::object({{"folder", visit.folder.string()},
                       {"since", iso_time(visit.since)},
                       {"nobodys", visit.is_nobodys},
                       {"kept", visit.is_kept}});
}

stay decode_stay(const json& saved) {
  return {saved["folder"].text(), saved["since"].time().value_or(timestamp{}),
          saved["nobodys"].boolean().value_or(false), saved["kept"].boolean().value_or(false)};
}

timestamp made_at(const transcript& source) {
  const auto birth = config::birth_of(source.file);
  return birth == timestamp{} ? source.modified : std::min(birth, source.modified);
}

/// The files of a call, its folder, and the words of a command or a brief that may be paths.
strings paths_named_by(const event& call) {
  constexpr std::size_t most_words = 64;
  strings named;
  const auto words = split(call.action == tool_action::delegate ? call.content : call.command,
                           " \t\r\n\"'`;|&<>()=,");
  for (std::size_t n = 0; n < words.size() && named.size() < most_words; ++n)
    if (contains(words[n], "/") || (n > 0 && contains({"cd", "pushd", "-C"}, words[n - 1])))
      add_once(named, trim(words[n], ":"));
  append_all(named, call.paths);
  return named;
}

/// The folders of the files with which lines start, as those of `grep -r` and `find` do.
strings folders_shown_in(std::string_view output) {
  constexpr std::size_t most_folders = 256;
  strings folders;
  for (const auto line : lines_of(output)) {
    const auto path = line.substr(0, line.find_first_of(": \t"));
    if (const auto slash = path.rfind('/');
        slash != std::string_view::npos && folders.size() < most_folders)
      add_once(folders, path.substr(0, slash));
  }
  return folders;
}

}  // namespace

json encode(const route& taken) {
  return json::object({{"stays", json::array(taken.stays, encode_stay)},
                       {"home", encode_stay(taken.home)},
                       {"folder", taken.folder.string()},
                       {"last_event_folder", taken.last_event_folder.string()},
                       {"last_event_time", iso_time(taken.last_event_time)}});
}

route decode_route(const json& saved) {
  route taken{{},
              decode_stay(saved["home"]),
              saved["folder"].text(),
              saved["last_event_folder"].text(),
              saved["last_event_time"].time().value_or(timestamp{})};
  for (const auto& each : saved["stays"].items())
    taken.stays.push_back(decode_stay(each));
  return taken;
}

session_sites::session_sites(const transcript& source, const workspace& where)
    : sites_{where.env},
      file_made_{made_at(source)},
      own_{site_of(where, sites_)},
      start_{start_of(source, sites_)},
      filed_in_{sites_.is_closed(start_) ? start_ : sites_.at(source.filed_in)} {}

config::site session_sites::of(const stay& visit) {
  auto found = at(visit.folder, visit.since);
  return found.is(start_) || !(found.is_known() || sites_.is_closed(found)) ? filed_in_ : found;
}

void session_sites::add_others(const route& taken, std::vector<fs::path>& folders) {
  for (const auto& each : taken.stays)
    if (const auto owner = of(each); !each.is_nobodys && owner.is_known() && !owner.is(own_) &&
                                     owner.privacy != config::access::off &&
                                     !contains(folders, owner.folder))
      folders.push_back(owner.folder);
}

router::router(route& taken, session_sites& sites, stay first, fs::path user_home)
    : taken_{taken}, sites_{sites}, user_home_{std::move(user_home)} {
  if (!taken_.stays.empty())
    return;
  first.is_kept = sites_.is_own(first);
  taken_ = {{first}, first};
}

void router::count_in(const route& subagent) {
  for (const auto& each : subagent.stays | std::views::drop(1))
    of_subagents_.push_back(each);
}

void router::begin_record(std::string_view folder) {
  record_ = record_kind::undecided;
  if (!folder.empty() && folder != taken_.folder.native())
    taken_.folder = folder;
}

void router::go_to(stay next) {
  const auto& last = taken_.stays.back();
  next.is_kept = sites_.is_own(next);
  if (next.is_kept != last.is_kept || next.is_nobodys != last.is_nobodys ||
      !sites_.of(next).is(sites_.of(last)))
    taken_.stays.push_back(std::move(next));
}

void router::begin_turn(timestamp when) {
  const stay here{taken_.folder, when};
  const auto place = sites_.at(here.folder, when);
  const bool is_closed = sites_.locator().is_closed(place);
  const bool was_moved = taken_.folder != taken_.last_event_folder ||
                         !place.is(sites_.at(here.folder, taken_.last_event_time));
  if (was_moved && (place.is_project() || is_closed))
    taken_.home = here;
  const bool follows_agent =
      (place.is_repository || is_closed) && !sites_.locator().is_closed(sites_.of(taken_.home));
  go_to(follows_agent ? here : stay{taken_.home.folder, taken_.home.since});
}

void router::visit(const stay& touched) {
  auto& sites = sites_.locator();
  const auto place = sites_.of(touched);
  const auto owner = sites_.of(taken_.stays.back());
  // Sealing all projects is no reason to shun a submodule or a library that has no memory.
  const bool is_sealed_in_passing = place.slug.empty() && place.privacy == config::access::sealed &&
                                    sites.usual_access() == config::access::sealed;
  if (touched.is_nobodys || (sites.is_closed(place) && !place.is(owner) && !is_sealed_in_passing))
    go_to({touched.folder, touched.since,
           touched.is_nobodys || taken_.stays.back().is_nobodys || sites.is_closed(owner)});
}

void router::visit_paths(const event& call) {
  auto folder = taken_.folder.empty() ? taken_.home.folder : taken_.folder;
  for (const auto& [key, value] : call.foreign)
    if (key == "cwd")
      visit({folder /= json::parse_or_null(value).text(), call.time});
  const bool is_result = call.role == event_role::tool_result;
  for (const auto& typed : is_result ? folders_shown_in(call.content) : paths_named_by(call)) {
    const auto named = replace_all(replace_all(typed, "${HOME}/", "~/"), "$HOME/", "~/");
    const auto path = named.starts_with("~/") ? user_home_ / named.substr(2) : folder / named;
    if (sites_.at(path, call.time).is_project())
      visit({path, call.time});
  }
}

bool router::opens_turn(const event& item) {
  const bool is_result = item.role == event_role::tool_result;
  if (record_ == record_kind::none)
    return item.role == event_role::user;
  // An answer to the agent's question comes with a result, and goes on with the same turn.
  if (is_result && !item.call_id.empty())
    record_ = record_kind::result;
  // What is attached to a prompt may come before its words.
  return record_ != record_kind::result && !item.sidechain &&
         (item.role == event_role::user || is_result || item.tool == "user_shell");
}

bool router::keeps(const event& item) {
  for (const auto& each : of_subagents_)
    if (taken_.last_event_time < each.since && each.since <= item.time)
      visit(each);
  if (opens_turn(item))
    begin_turn(item.time);
  if (sites_.locator().has_closed()) {
    if (!taken_.folder.empty())
      visit({taken_.folder, item.time});
    if (item.role == event_role::tool_use || item.role == event_role::tool_result)
      visit_paths(item);
  }
  taken_.last_event_folder = taken_.folder;
  taken_.last_event_time = item.time;
  return taken_.stays.back().is_kept;
}

stay stay_at(const route& parent, timestamp when) {
  auto found = parent.stays.front();
  for (const auto& each : parent.stays)
    if (each.since <= when)
      found = each;
  return found;
}

config::site site_of(const workspace& where, config::locator& sites) {
  auto own = sites.at(where.project.checkout);
  own.slug = where.project.slug;
  return own;
}

config::site start_of(const transcript& source, config::locator& sites) {
  return sites.at(source.cwd, source.started.value_or(source.modified), made_at(source));
}

fs::path last_folder_of(const transcript& source) {
  constexpr std::uint64_t tail = 64 << 10;
  const auto folder_of = reader_of(source.tool).folder_of;
  fs::path last;
  if (folder_of == nullptr || is_compressed(source.file))
    return last;
  const auto size = storage::stamp_of(source.file).value_or(file_stamp{}).size;
  std::ignore = for_each_record(source.file, size - std::min(size, tail), [&](node record) {
    if (const auto named = folder_of(record); !named.empty())
      last = named;
    return then::go_on;
  });
  return last;
}

}  // namespace gitmem::capture
