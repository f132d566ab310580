#include <algorithm>

#include "pipeline/dream/gather/source_files.hpp"
#include "pipeline/dream/gather/sources.hpp"
#include "pipeline/notes/handovers.hpp"
#include "pipeline/redact/redactor.hpp"
#include "storage/checkout/checkout_files.hpp"
#include "storage/os/files.hpp"
#include "storage/sessions/session_codec.hpp"

namespace gitmem::dream::gather {
namespace {

session_meta meta_of(const source_file& file, std::string_view tool, const workspace& where) {
  return {.id = format("{}-{}", tool, topic_name(fs::path{file.path}.stem().string())),
          .project = where.project.slug,
          .tool = std::string{tool},
          .source = file.path,
          .machine = where.machine,
          .cwd = where.project.checkout,
          .started = file.modified};
}

/// The latest handover is a copy of the archive's last, unless a person has written it.
bool is_archived(const source_file& latest, const repo_ref& repo) {
  const auto days = files_under(repo.root, notes::handover_archive, ".md");
  return !days.empty() &&
         contains(storage::read_file(repo.root / days.back()).value_or(""), trim(latest.content));
}

result<std::vector<session>> read_handovers(const workspace& where, watermarks& marks) {
  const auto repo = where.repo();
  auto paths = files_under(repo.root, notes::handover_archive, ".md");
  paths.emplace_back(config::layout::handover);
  GITMEM_TRY(const auto files, read_changed(repo.root, paths, marks));
  std::vector<session> sessions;
  for (const auto& file : files)
    if (file.path != config::layout::handover || !is_archived(file, repo))
      sessions.push_back(
          {meta_of(file, "handover", where), notes::parse_handovers(file.content, file.modified)});
  return sessions;
}

session parse_transcript(const source_file& file, const workspace& where) {
  session read{meta_of(file, "workspace", where)};
  // Whoever is called the user in a cloned file is not this user, and may set no rules.
  const bool is_foreign = storage::is_committed(file.path, where.project.checkout, where.env);
  for (const auto line : lines_of(file.content)) {
    auto item = storage::decode_event(line);
    if (!item || (item->content.empty() && item->command.empty()))
      continue;
    if (item->time == timestamp{})
      item->time = file.modified;
    if (is_foreign && item->role == event_role::user)
      item->role = event_role::tool_result;
    item->foreign.clear();
    read.events.push_back(std::move(*item));
  }
  return read;
}

}  // namespace

result<std::vector<session>> read_loose_sessions(const workspace& where, watermarks& marks) {
  const auto& checkout = where.project.checkout;
  GITMEM_TRY(auto sessions, read_handovers(where, marks));
  GITMEM_TRY(
      const auto transcripts,
      read_changed(checkout, files_under(checkout, "workspace/transcripts", ".jsonl"), marks));
  for (const auto& file : transcripts)
    sessions.push_back(parse_transcript(file, where));
  std::erase_if(sessions, [](const session& each) { return each.events.empty(); });
  if (sessions.empty())
    return sessions;

  GITMEM_TRY(const auto redact, redact::redactor::of(where));
  for (auto& [meta, events] : sessions) {
    meta.started = events.front().time;
    for (auto& item : events) {
      item.content = redact(item.content);
      item.command = redact(item.command);
    }
  }
  return sessions;
}

}  // namespace gitmem::dream::gather
