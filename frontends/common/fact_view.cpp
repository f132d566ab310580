#include "frontends/common/fact_view.hpp"

#include "messages/base/id.hpp"
#include "storage/codec/fact_metadata.hpp"
#include "storage/codec/fact_paths.hpp"

namespace gitmem::inline common {
namespace {

json provenance_json(const provenance& from) {
  json::members members{
      {"extracted_by", from.extracted_by},
      {"sessions", from.sessions.empty() ? strings{from.session} : from.sessions}};
  for (const auto& [key, value] : {std::pair{"approved_by", from.approved_by},
                                   {"approval_tier", from.approval_tier},
                                   {"pr", from.pull_request}})
    if (!value.empty())
      members.emplace_back(key, value);
  return json::object(members);
}

std::string shelf_label(const fact_place& place) {
  if (is_path_scope(place.scope))
    return "./" + decode_scope_path(place.topic);
  if (place.scope == fact_scope::project)
    return place.topic;
  return format("{} ({})", place.topic, replace_all(name(place.scope), "project_", ""));
}

json evidence_json(const evidence& seen) {
  return json::object({{"session_id", seen.session},
                       {"event", seen.event},
                       {"ts", iso_time(seen.time)},
                       {"tool", seen.tool}});
}

}  // namespace

json fact_json(const fact& item, const workspace& where) {
  const auto stored = storage::encode_metadata(item);
  const auto root = where.repo(item.place.repo).root;
  const bool episodic = item.place.shelf == fact_shelf::episodic;
  return json::object({{"fact_id", item.id},
                       {"text", item.text},
                       {"scope", name(item.place.scope)},
                       {"topic", item.place.topic},
                       {"encoding_strength", item.strength},
                       {"memory_type", episodic ? "explicit_episodic" : "explicit_semantic"},
                       {"verification", name(item.verified)},
                       {"source_type", name(item.source)},
                       {"confidence", item.confidence},
                       {"tags", item.tags},
                       {"source_tool", item.from.tool},
                       {"source_session", item.from.session},
                       {"corroborated_by_tools", item.corroborating_tools},
                       {"corroborated_by_facts", item.corroborating_facts},
                       {"conflicts_with", item.conflicts_with},
                       {"supersedes", json::text_or_null(item.supersedes)},
                       {"superseded_by", json::text_or_null(item.superseded_by)},
                       {"consolidation_status", name(item.status)},
                       {"task_status", item.task},
                       {"created", stored["cr"]},
                       {"expires_at", stored["ex"]},
                       {"applies_to", stored["at"]},
                       {"code_anchor", stored["ca"]},
                       {"provenance", provenance_json(item.from)},
                       {"last_retrieved", {}},
                       {"last_referenced", {}},
                       {"encoding_context", json::object()},
                       {"repo", root.filename().string()},
                       {"file_path", (root / storage::path_of(item.place)).string()},
                       {"kind", item.kind},
                       {"last_verified", item.last_verified},
                       {"guard", json::text_or_null(item.guard)},
                       {"evidence", json::array(item.support, evidence_json)}});
}

void print_facts(const output& out, const std::vector<fact>& facts) {
  std::vector<row> rows;
  for (const auto& item : facts) {
    if (!out.is_terminal())
      out.line(format("{} [{}] {}", item.id, item.place.topic, item.text));
    else
      rows.push_back({{short_id(item.id), style::dim},
                      format("{}", item.strength),
                      {shelf_label(item.place), style::cyan},
                      {item.last_verified ? iso_date(*item.last_verified) : "-", style::dim},
                      item.text});
  }
  if (!rows.empty())
    out.table({"ID", "S", "TOPIC", "VERIFIED", "FACT"}, rows);
}

}  // namespace gitmem::inline common
