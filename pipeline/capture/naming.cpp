#include "pipeline/capture/naming.hpp"

#include <re2/re2.h>

#include "config/json.hpp"
#include "pipeline/capture/reader.hpp"
#include "storage/sessions/reading.hpp"

namespace gitmem::capture {
namespace {

constexpr std::size_t date_length = std::string_view{"YYYY-MM-DD"}.size();

/// What follows the date in a session's id.
std::string id_ending(agent tool, std::string own_id) {
  static const re2::LazyRE2 file_name{"[A-Za-z0-9_-]{1,100}"};
  if (!RE2::FullMatch(own_id, *file_name))
    own_id = hex_hash(own_id);
  return format("-{}-{}", name(tool), own_id);
}

/// Short ids collide, so the session must name the whole one.
bool is_capture_of(const transcript& source, const repo_ref& repo, const session_file& file) {
  const std::pair<std::string, std::string> wanted{reader_of(source.tool).id_key,
                                                   json{source.source_session_id}.dump()};
  const auto stored = storage::read_session(repo, file);
  return stored && contains(stored->meta.foreign, wanted);
}

}  // namespace

std::optional<session_file> stored_session(const repo_ref& repo, const std::string& id) {
  const auto path = repo.root / storage::session_path(id);
  const auto month = id.substr(0, std::string_view{"YYYY-MM"}.size());
  if (!storage::stamp_of(path) && !storage::stamp_of(path.parent_path() / (month + "-index.json")))
    return std::nullopt;
  return storage::find_session(repo, id);
}

std::string session_id_of(const transcript& source, const repo_ref& repo) {
  const auto& own_id = source.source_session_id;
  const auto ending = id_ending(source.tool, own_id);
  const auto date = iso_date(source.started.value_or(source.modified));
  // Cursor records no time, and Aider one without a zone, so their dates can move.
  if (!source.started || source.tool == agent::aider)
    for (const auto& stored : storage::list_sessions(repo))
      if (stored.id.size() == date_length + ending.size() && stored.id.ends_with(ending))
        return stored.id;
  if (const auto length = reader_of(source.tool).legacy_id_length; length > 0) {
    const auto id = date + id_ending(source.tool, own_id.substr(0, length));
    if (const auto old = stored_session(repo, id); old && is_capture_of(source, repo, *old))
      return id;
  }
  return date + ending;
}

session_meta meta_of(const transcript& source, const std::string& id, const workspace& where) {
  const auto& format = reader_of(source.tool);
  session_meta meta{.id = id,
                    .project = where.project.slug,
                    .tool = std::string{name(source.tool)},
                    .source = std::string{format.source},
                    .machine = where.machine,
                    .cwd = source.cwd,
                    .started = source.started.value_or(source.modified),
                    .headless = source.headless,
                    .by_others = source.by_others};
  const auto add = [&](std::string_view key, const std::string& value) {
    if (!value.empty())
      meta.foreign.emplace_back(key, json{value}.dump());
  };
  add(format.id_key, source.source_session_id);
  add(format.path_key, source.file);
  for (const auto& [key, value] : source.details)
    add(key, value);
  return meta;
}

}  // namespace gitmem::capture
