#include "storage/state/sessions.hpp"

#include <algorithm>
#include <map>

#include "config/json.hpp"
#include "storage/codec/records.hpp"
#include "storage/os/files.hpp"

namespace gitmem::storage::inline state {
namespace {

constexpr std::string_view session_extension = ".jsonl";
constexpr std::string_view index_suffix = "-index.json";
constexpr std::size_t longest_id_bytes = 200;

void add_archived(const repo_ref& repo, const std::string& index,
                  std::map<std::string, session_file>& sessions) {
  for (const auto& [id, entry] : read_json(repo.root / "sessions" / index).entries()) {
    const auto archive = (fs::path{"sessions"} / entry["archive"].text()).lexically_normal();
    if (const auto stamp = stamp_of(repo.root / archive); stamp && *archive.begin() == "sessions")
      sessions.emplace(id, session_file{id, archive, *stamp, true});
  }
}

}  // namespace

result<void> check_session_id(std::string_view id) {
  if (id.empty() || id.size() > longest_id_bytes || id != one_line(id) || contains(id, "..") ||
      id.find_first_of("/\\") != std::string_view::npos)
    return fail(errc::invalid,
                "'{}' is no session id; use one line of at most {} bytes without '/', '\\' or '..'",
                shorten(one_line(id), longest_id_bytes), longest_id_bytes);
  return {};
}

std::string session_path(std::string_view id) {
  const auto date = id.substr(0, std::string_view{"YYYY-MM-DD"}.size());
  const auto parts = split(date, "-");
  if (parts.size() == 3 && parts[0].size() == 4 && parse_time(date))
    return format("sessions/{}/{}/{}{}", parts[0], parts[1], id, session_extension);
  return format("sessions/undated/{}{}", id, session_extension);
}

std::string archive_path(std::string_view id) {
  return session_path(id) + ".gz";
}

std::string archive_index_beside(std::string_view path) {
  const auto month_end = path.rfind('/') + 1 + std::string_view{"YYYY-MM"}.size();
  return format("{}{}", path.substr(0, month_end), index_suffix);
}

std::vector<session_file> list_sessions(const repo_ref& repo) {
  std::map<std::string, session_file> by_id;
  std::vector<session_file> archived;
  strings indexes;
  bool has_shared_archives = false;
  const auto folder = repo.root.native() + '/';
  for (auto& file : list_files(repo.root / "sessions", "", depth::recursive)) {
    auto path = "sessions/" + file;
    const auto name = file.substr(file.rfind('/') + 1);
    auto id = name.substr(0, name.rfind(session_extension));
    const bool is_live = name.ends_with(session_extension);
    if (name.ends_with(index_suffix))
      indexes.push_back(std::move(file));
    else if (!is_live && path != archive_path(id))
      has_shared_archives = has_shared_archives || name.ends_with(".gz");
    else if (const auto stamp = stamp_of(folder + path); stamp && is_live)
      by_id.emplace(id, session_file{id, std::move(path), *stamp});
    else if (stamp)
      archived.push_back({std::move(id), std::move(path), *stamp, true});
  }
  // Where an earlier release has archived a session again, the index knows the later copy.
  for (const auto& index : has_shared_archives ? indexes : strings{})
    add_archived(repo, index, by_id);
  for (auto& file : archived)
    by_id.emplace(std::string{file.id}, std::move(file));
  std::vector<session_file> sessions;
  sessions.reserve(by_id.size());
  for (auto& [id, file] : by_id)
    sessions.push_back(std::move(file));
  return sessions;
}

std::optional<session_file> find_session(const repo_ref& repo, std::string_view id) {
  if (!check_session_id(id))
    return std::nullopt;
  if (const auto stamp = stamp_of(repo.root / session_path(id)))
    return session_file{std::string{id}, session_path(id), *stamp};
  const auto sessions = list_sessions(repo);
  const auto found = std::ranges::find(sessions, id, &session_file::id);
  return found == sessions.end() ? std::nullopt : std::optional{*found};
}

}  // namespace gitmem::storage::inline state
