#include "pipeline/facts/dream_log.hpp"

#include <set>

#include "storage/codec/fact_line.hpp"
#include "storage/codec/fact_paths.hpp"
#include "storage/codec/records.hpp"
#include "storage/os/files.hpp"

namespace gitmem::facts {
namespace {

constexpr auto log_folder = "local/dreams";
constexpr auto undone_edits = "local/undone.jsonl";
constexpr std::size_t most_logged_dreams = 200;

json encode(const logged_edit& edit) {
  json::members members{{"id", edit.id}, {"outcome", edit.outcome}};
  if (edit.before)
    members.insert(members.end(), {{"repo", name(edit.before->place.repo)},
                                   {"file", storage::path_of(edit.before->place)},
                                   {"before", storage::encode_fact(*edit.before)}});
  return json::object(members);
}

result<logged_edit> decode(const json& record) {
  logged_edit edit{.id = record["id"].text(), .outcome = record["outcome"].text()};
  if (record["before"].is_null())
    return edit;
  const auto repo = from_name<repo_kind>(record["repo"].text());
  const auto place = repo ? storage::place_of(*repo, record["file"].text()) : std::nullopt;
  if (!place)
    return fail(errc::invalid, "'{}' is no fact file", record["file"].text());
  GITMEM_TRY(edit.before, storage::decode_fact(record["before"].text(), *place));
  return edit;
}

result<logged_dream> decode_dream(const json& record) {
  logged_dream dream{.id = record["dream"].text(),
                     .time = record["ts"].time().value_or(timestamp{}),
                     .summary = record["summary"].text(),
                     .sessions = record["sessions"].texts()};
  for (const auto& entry : record["edits"].items()) {
    GITMEM_TRY(dream.edits.emplace_back(), decode(entry));
  }
  return dream;
}

}  // namespace

std::string outcome_of(const std::optional<fact>& item) {
  if (!item)
    return "removed";
  auto decided =
      format("{}|{}|{}|{}|{}|{}", fact_text(item->text), storage::path_of(item->place.first_part()),
             item->strength, item->task ? name(*item->task) : "", item->superseded_by,
             join(item->conflicts_with, ","));
  for (const auto& source : item->support)
    decided += format("|{}#{}", source.session, source.event);
  return hex_hash(decided);
}

std::string dream_log_path(std::string_view id) {
  return format("{}/{}.json", log_folder, id);
}

std::vector<operation> log_dream(const logged_dream& dream, const repo_ref& repo) {
  const auto record = json::object({{"dream", dream.id},
                                    {"ts", iso_time(dream.time)},
                                    {"summary", dream.summary},
                                    {"sessions", dream.sessions},
                                    {"edits", json::array(dream.edits, encode)}});
  std::vector<operation> writes{put_file{dream_log_path(dream.id), record.dump() + '\n'}};
  const auto ids = logged_dream_ids(repo);
  for (std::size_t n = 0; n + most_logged_dreams <= ids.size(); ++n)
    writes.emplace_back(remove_file{dream_log_path(ids[n])});
  return writes;
}

strings logged_dream_ids(const repo_ref& repo) {
  auto ids = storage::list_files(repo.root / log_folder, ".json");
  for (auto& id : ids)
    id = fs::path{id}.stem();
  return ids;
}

result<logged_dream> read_logged_dream(const repo_ref& repo, const std::string& id) {
  const auto file = repo.root / dream_log_path(id);
  auto dream = storage::read_file(file).and_then(json::parse).and_then(decode_dream);
  if (!dream)
    return fail(errc::invalid, "{} cannot be read ({}); delete it", file.string(),
                dream.error().message);
  dream->id = id;
  return dream;
}

std::vector<operation> log_undo(const logged_dream& dream) {
  std::vector<operation> writes{remove_file{dream_log_path(dream.id)}};
  // What the dream added is kept out by its record of removal.
  for (const auto& edit : dream.edits)
    if (edit.before)
      writes.emplace_back(append_line{undone_edits, encode({edit.id, {}, edit.outcome}).dump()});
  return writes;
}

result<void> cancel_undone(fact_edits& edits, const repo_ref& repo) {
  GITMEM_TRY(const auto records, storage::read_records(repo.root / undone_edits));
  for (const auto& record : records)
    if (const auto* edit = edits.find(record["id"].text());
        edit != nullptr && edit->before && outcome_of(edit->after) == record["outcome"].text())
      edits.revise(*edit->before, *edit->before);
  return {};
}

}  // namespace gitmem::facts
