#include "storage/state/purged.hpp"

#include "config/paths.hpp"
#include "storage/codec/records.hpp"

namespace gitmem::storage::inline state {

result<purged_sessions> purged_sessions::read(const repo_ref& repo) {
  GITMEM_TRY(const auto records, read_records(repo.root / config::layout::purged_sessions));
  purged_sessions purged;
  for (const auto& record : records) {
    add_once(purged.ids_, record["session_id"].text());
    if (!record["source_id"].is_text())
      continue;
    purged.transcripts_.emplace(record["tool"].text(), record["source_id"].text());
    purged.source_ids_.emplace(record["session_id"].text(), record["source_id"].text());
  }
  return purged;
}

bool purged_sessions::holds_transcript(std::string_view tool, std::string_view source_id) const {
  return transcripts_.contains({std::string{tool}, std::string{source_id}});
}

std::string purged_sessions::source_id_of(const std::string& session_id) const {
  const auto found = source_ids_.find(session_id);
  return found == source_ids_.end() ? "" : found->second;
}

std::string encode_purge(const std::string& session_id, const std::string& tool,
                         const std::string& source_id, const revision& when) {
  return json::object({{"session_id", session_id},
                       {"tool", json::text_or_null(tool)},
                       {"source_id", json::text_or_null(source_id)},
                       {"ts", iso_time(when.time)},
                       {"machine", when.machine}})
      .dump();
}

}  // namespace gitmem::storage::inline state
