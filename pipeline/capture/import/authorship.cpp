#include "pipeline/capture/import/authorship.hpp"

#include <algorithm>
#include <set>

#include <re2/re2.h>

#include "pipeline/capture/reader.hpp"
#include "pipeline/capture/routing.hpp"

namespace gitmem::capture {
namespace {

/// The sessions that write to one of Claude Code's folders.
struct memory_writers {
  std::vector<transcript> sessions;
  bool are_of_several_projects = false;
};

class memory_judge {
 public:
  explicit memory_judge(const workspace& where)
      : where_{where}, sites_{where.env}, own_{site_of(where, sites_)} {}

  bool is_own(const import_source& source) {
    if (source.kind != note_kind::native_memory || source.is_in_checkout())
      return true;
    if (source.owner == source_owner::user)
      return !names_a_closed_project(source.file);
    const auto written = storage::stamp_of(source.file).value_or(file_stamp{}).modified();
    const auto& writers = writers_of(source.file);
    const bool is_shared = writers.are_of_several_projects;
    if (is_shared || sites_.has_closed())
      if (const auto verdict = ask_sessions(source.file, written, writers))
        return *verdict;
    return !is_shared && sites_.at(where_.project.checkout, written).is(own_);
  }

 private:
  /// A memory for all projects may be a digest of every session on the machine.
  bool names_a_closed_project(const fs::path& file) {
    const auto text = sites_.has_closed() ? config::read_small_file(file) : "";
    return std::ranges::any_of(split(text, " \t\r\n\"'`=,;()[]<>"), [&](std::string_view word) {
      const auto place = sites_.at(trim(word, ".:"));
      return place.is_project() && sites_.is_closed(place);
    });
  }

  const memory_writers& writers_of(const fs::path& file) {
    const search scope{where_};
    const auto projects = scope.folder(agent::claude_code);
    const auto below = config::path_within(file, projects);
    const auto folder = below ? projects / *below->begin() : fs::path{};
    const auto [entry, is_new] = writers_.try_emplace(folder);
    auto& found = entry->second;
    if (!is_new || !below)
      return found;
    for (const auto& log : files_named(folder, "", ".jsonl", storage::depth::one_level))
      append_all(found.sessions,
                 claude_code_reader.describe(log, scope).value_or(std::vector<transcript>{}));
    const auto is_namesake = [&](const fs::path& path, const config::site& place) {
      return !place.is(own_) && dashed(path) == dashed(own_.main);
    };
    for (auto& session : found.sessions) {
      const auto start = start_of(session, sites_);
      session.filed_in = start.folder;
      found.are_of_several_projects |= is_namesake(session.cwd, start);
    }
    const auto known = config::registry::read(where_.home);
    for (const auto& other : known.entries())
      found.are_of_several_projects |=
          other.path != own_.main && is_namesake(other.path, {other.slug, other.path});
    return found;
  }

  /// By the session that the file names or else, in a folder of one project, those that ran then.
  std::optional<bool> ask_sessions(const fs::path& file, timestamp written,
                                   const memory_writers& writers) {
    using namespace std::chrono_literals;
    static const re2::LazyRE2 origin_field{R"((?m)^\s*originSessionId:\s*["']?([\w-]+))"};
    std::string origin;
    RE2::PartialMatch(config::read_small_file(file), *origin_field, &origin);
    std::optional<bool> verdict;
    for (const auto& session : writers.sessions) {
      const bool was_running = session.started <= written && written <= session.modified + 1s;
      if (origin.empty() ? writers.are_of_several_projects || !was_running
                         : session.source_session_id != origin)
        continue;
      const auto turn = stay_at(route_of(session, where_), written);
      const bool was_closed =
          turn.is_nobodys || sites_.is_closed(sites_.at(turn.folder, turn.since));
      verdict = verdict.value_or(true) &&
                (turn.is_kept || (!was_closed && start_of(session, sites_).is(own_)));
    }
    return verdict;
  }

  const workspace& where_;
  config::locator sites_;
  config::site own_;
  std::map<fs::path, memory_writers> writers_;
};

}  // namespace

void keep_own_memories(std::vector<import_source>& sources, const workspace& where) {
  memory_judge judge{where};
  // `MEMORY.md` has a line for each memory beside it.
  std::set<fs::path> indexes;
  std::erase_if(sources, [&](const import_source& each) {
    const bool is_own = judge.is_own(each);
    if (!is_own)
      indexes.insert(each.file.parent_path() / "MEMORY.md");
    return !is_own;
  });
  std::erase_if(sources, [&](const import_source& each) { return indexes.contains(each.file); });
}

}  // namespace gitmem::capture
