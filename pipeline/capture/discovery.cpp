#include <algorithm>
#include <ranges>
#include <set>

#include "config/checkout.hpp"
#include "config/clients.hpp"
#include "config/registry.hpp"
#include "pipeline/capture/entire.hpp"
#include "pipeline/capture/filing.hpp"
#include "pipeline/capture/position.hpp"
#include "pipeline/capture/reader.hpp"

namespace gitmem::capture {
namespace {

using transcripts = std::vector<transcript>;

/// A folder of transcripts holds other files too, so those that are none are passed over.
transcripts describe_all(const reader& format, const paths& files, const search& scope) {
  transcripts found;
  for (const auto& file : files)
    append_all(found, format.describe(file, scope).value_or(transcripts{}));
  return found;
}

/// One transcript for each session, with those of its subagents, at any depth, inside it.
transcripts families(transcripts all) {
  // Of two copies, such as a plain and a compressed one, the later stands for the session.
  std::map<std::string, transcript> by_id;
  std::ranges::stable_sort(
      all, {}, [](const transcript& each) { return std::pair{each.reverted, each.modified}; });
  for (auto& each : all)
    by_id.insert_or_assign(std::string{each.source_session_id}, std::move(each));
  std::set<std::string> adopted;
  for (auto& [id, each] : by_id) {
    auto* top = &each;
    for (auto steps = by_id.size(); steps > 0 && by_id.contains(top->parent_id); --steps)
      top = &by_id.at(top->parent_id);
    if (by_id.contains(top->parent_id) || top == &each)
      continue;
    top->subagents.push_back(each);
    adopted.insert(id);
  }
  transcripts tops;
  for (auto& [id, each] : by_id)
    if (!adopted.contains(id))
      tops.push_back(std::move(each));
  return tops;
}

bool holds(const transcript& family, const auto& matches) {
  return matches(family) || std::ranges::any_of(family.subagents, matches);
}

result<transcripts> sessions_in(const fs::path& named, const reader& format, const search& scope) {
  std::error_code unresolved;
  auto file = fs::canonical(named, unresolved);
  if (unresolved || !storage::stamp_of(file))
    return fail(errc::not_found, "{} is no file; name a transcript", named.string());
  GITMEM_TRY(auto found, format.describe(file, scope));
  if (found.size() == 1 && format.relatives != nullptr) {
    auto others = describe_all(format, format.relatives(found.front()), scope);
    for (const auto& other : others)
      if (auto& own = found.front();
          other.source_session_id == own.source_session_id && other.reverted > own.reverted) {
        own = other;
        file = own.file;
      }
    std::erase_if(others, [&](const transcript& other) {
      return other.source_session_id == found.front().source_session_id;
    });
    append_all(found, std::move(others));
  }
  found = families(std::move(found));
  std::erase_if(found, [&](const transcript& family) {
    return !holds(family, [&](const transcript& each) { return each.file == file; });
  });
  return found;
}

paths checkouts_of(const workspace& where, bool all_projects) {
  std::set<fs::path> folders{where.project.checkout, where.cwd};
  const auto known = config::registry::read(where.home);
  for (const auto& entry : known.entries())
    if (all_projects || entry.slug == where.project.slug)
      folders.insert(entry.path);
  return {folders.begin(), folders.end()};
}

/// Only a log's own file tells that it has changed. Its relatives are looked at with it.
transcripts all_sessions(const reader& format, const search& scope,
                         std::optional<timestamp> changed_since) {
  constexpr std::size_t most_looked_up = 50;
  const auto files = format.files(scope);
  if (!changed_since || format.read_whole != nullptr)
    return families(describe_all(format, files, scope));
  std::set<fs::path> changed;
  for (const auto& file : files)
    if (config::last_change_of(file) >= changed_since)
      changed.insert(file);
  if (changed.size() > most_looked_up)
    return families(describe_all(format, files, scope));
  auto wanted = changed;
  if (format.relatives != nullptr)
    for (const auto& each : describe_all(format, {changed.begin(), changed.end()}, scope))
      std::ranges::copy(format.relatives(each), std::inserter(wanted, wanted.end()));
  auto found = families(describe_all(format, {wanted.begin(), wanted.end()}, scope));
  std::erase_if(found, [&](const transcript& family) {
    return !holds(family, [&](const transcript& each) { return changed.contains(each.file); });
  });
  return found;
}

result<transcripts> find_for(agent tool, const capture_request& request, const search& scope,
                             std::optional<timestamp> changed_since) {
  const auto& format = reader_of(tool);
  // A database is named as a file is, but holds every project's sessions.
  const bool one_file = request.file.has_value() && !request.is_database;
  GITMEM_TRY(auto found, request.file ? sessions_in(*request.file, format, scope)
                                      : all_sessions(format, scope, changed_since));
  std::ranges::stable_sort(
      found, {}, [](const transcript& each) { return std::pair{each.modified, each.started}; });
  file_sessions(found, request, scope.where);
  if (const auto& id = request.source_session_id; !id.empty()) {
    std::erase_if(found, [&](const transcript& family) {
      return !holds(family, [&](const transcript& each) { return each.source_session_id == id; });
    });
    if (found.empty())
      return fail(errc::not_found, "{} has no session '{}'; give its whole id", name(tool), id);
  } else if (!one_file && !request.all_projects) {
    keep_own(found, request, scope.where);
    if (request.tool && !request.all && !found.empty())
      found.erase(found.begin(), found.end() - 1);
  }
  return found;
}

/// Whether the latest sessions, last in the list, have had `sign`s of work but nothing `wanted`.
/// It takes more of them where the agent's sessions never had any.
bool has_dried_up(const std::vector<tally>& sessions, std::size_t tally::* wanted,
                  std::size_t tally::* sign) {
  constexpr std::size_t fewest_sessions = 3;
  constexpr std::size_t fewest_signs = 20;
  std::size_t dry_sessions = 0;
  std::size_t signs = 0;
  for (const auto& each : sessions | std::views::reverse) {
    if (each.*wanted > 0)
      return dry_sessions >= fewest_sessions;
    dry_sessions += each.*sign > 0 ? 1U : 0U;
    signs += each.*sign;
  }
  return dry_sessions >= fewest_sessions && signs >= fewest_signs;
}

}  // namespace

result<transcripts> find_transcripts(const capture_request& request, const workspace& where,
                                     std::optional<timestamp> changed_since) {
  if (request.from_entire)
    return entire::find_sessions(where);
  if (!request.tool && (request.file || request.source_root || !request.source_session_id.empty()))
    return fail(errc::usage, "name the agent whose transcript this is, as in `capture codex`");
  if (request.source_root && !storage::is_folder(*request.source_root))
    return fail(errc::not_found, "{} is no folder", request.source_root->string());
  const search scope{where, request.source_root, checkouts_of(where, request.all_projects)};
  transcripts found;
  for (const auto tool : all_of<agent>())
    if (request.tool.value_or(tool) == tool) {
      GITMEM_TRY(auto more, find_for(tool, request, scope, changed_since));
      append_all(found, std::move(more));
    }
  return found;
}

result<backlog> backlog_of(agent tool, const workspace& where) {
  GITMEM_TRY(const auto found, find_transcripts({.tool = tool, .all = true}, where));
  backlog behind{.transcripts = found.size()};
  std::vector<tally> sessions;
  for (const auto& each : found) {
    const auto known = read_position(each, where.repo());
    if (!known || !known->covers(each))
      ++behind.unread;
    for (const auto& [type, count] : known.value_or(position{}).state.skipped)
      behind.skipped[type] += count;
    if (known)
      sessions.push_back(known->state.held);
  }
  behind.lacks_prompts = has_dried_up(sessions, &tally::prompts, &tally::replies);
  behind.lacks_commands = has_dried_up(sessions, &tally::commands, &tally::unknown_calls);
  return behind;
}

std::vector<std::pair<agent, fs::path>> transcript_folders(const workspace& where) {
  std::vector<std::pair<agent, fs::path>> folders;
  for (const auto tool : all_of<agent>())
    if (const auto& row = config::client_of(tool); !row.transcript_folder.empty())
      folders.emplace_back(tool, row.locate(row.transcript_folder, where.env));
  return folders;
}

bool may_hold_transcripts(const fs::path& folder) {
  static const strings others{"bin",         "checkpoints",  "files",        "log",     "mcps",
                              "memory",      "node_modules", "snapshot",     "storage", "terminals",
                              "tool-output", "tool-outputs", "tool-results", "worktree"};
  return !contains(others, folder.filename().string());
}

}  // namespace gitmem::capture
