#include "pipeline/proposals/outbox.hpp"

#include "config/json.hpp"
#include "pipeline/proposals/kinds.hpp"
#include "storage/codec/fact_line.hpp"
#include "storage/codec/fact_paths.hpp"
#include "storage/os/files.hpp"

namespace gitmem::proposals {
namespace {

std::string outbox_path(const queued_proposal& queued) {
  const auto& kind = kind_of(queued.branch);
  return format("{}{:016x}.json", outbox_folder,
                stable_hash(kind.is_rolling ? kind.prefix : queued.branch));
}

json encode_side(const std::optional<fact>& item) {
  if (!item)
    return {};
  return json::object(
      {{"file", storage::path_of(item->place)}, {"line", storage::encode_fact(*item)}});
}

result<std::optional<fact>> decode_side(const json& side, repo_kind repo) {
  if (side.is_null())
    return std::nullopt;
  const auto place = storage::place_of(repo, side["file"].text());
  if (!place)
    return fail(errc::invalid, "'{}' is no fact file", side["file"].text());
  return storage::decode_fact(side["line"].text(), *place);
}

result<queued_proposal> decode_queued(const std::string& text, repo_kind repo) {
  GITMEM_TRY(const auto record, json::parse(text));
  queued_proposal queued{.branch = record["branch"].text(),
                         .unsent = {.tombstones = record["tombstones"].texts()},
                         .writes = record["writes"].count(),
                         .wants_pull = record["wants_pull"].boolean().value_or(true),
                         .sent = record["sent"].time(),
                         .has_local_branch = record["has_local_branch"].boolean().value_or(false),
                         .number = record["number"].count(),
                         .url = record["url"].text(),
                         .problem = record["problem"].text(),
                         .as_read = text};
  if (!is_proposal_branch(queued.branch))
    return fail(errc::invalid, "it names no proposal's branch");
  for (const auto& entry : record["facts"].items()) {
    facts::fact_edit edit{
        .reason =
            from_name<removal_reason>(entry["reason"].text()).value_or(removal_reason::forget),
        .restores = entry["restores"].boolean().value_or(false)};
    GITMEM_TRY(edit.before, decode_side(entry["before"], repo));
    GITMEM_TRY(edit.after, decode_side(entry["after"], repo));
    take_edit(queued.unsent.facts, edit);
  }
  for (const auto& entry : record["files"].items())
    queued.unsent.files[entry["path"].text()] = {entry["before"].text(), entry["after"].text()};
  return queued;
}

}  // namespace

result<std::vector<queued_proposal>> read_outbox(const repo_ref& repo) {
  const auto folder = repo.root / outbox_folder;
  std::vector<queued_proposal> outbox;
  for (const auto& file : storage::list_files(folder, ".json")) {
    GITMEM_TRY(const auto text, storage::read_file_or_empty(folder / file));
    if (text.empty())
      continue;  // Another process has just settled it.
    auto queued = decode_queued(text, repo.kind);
    if (!queued)
      return fail(errc::invalid, "the proposal in {} cannot be read ({}); repair or delete it",
                  (folder / file).string(), queued.error().message);
    outbox.push_back(std::move(*queued));
  }
  return outbox;
}

put_file enqueue(const queued_proposal& queued) {
  const auto facts = json::array(queued.unsent.facts.all(), [](const facts::fact_edit& edit) {
    return json::object({{"before", encode_side(edit.before)},
                         {"after", encode_side(edit.after)},
                         {"reason", name(edit.reason)},
                         {"restores", edit.restores}});
  });
  const auto files = json::array(queued.unsent.files, [](const auto& file) {
    return json::object(
        {{"path", file.first}, {"before", file.second.before}, {"after", file.second.after}});
  });
  const auto record = json::object({{"branch", queued.branch},
                                    {"writes", queued.writes},
                                    {"wants_pull", queued.wants_pull},
                                    {"sent", queued.sent},
                                    {"has_local_branch", queued.has_local_branch},
                                    {"number", queued.number},
                                    {"url", queued.url},
                                    {"problem", queued.problem},
                                    {"facts", facts},
                                    {"tombstones", queued.unsent.tombstones},
                                    {"files", files}});
  return {outbox_path(queued), record.dump() + '\n', queued.as_read};
}

remove_file discard(const queued_proposal& queued) {
  return {outbox_path(queued), queued.as_read.size()};
}

bool is_in_outbox(std::string_view path) {
  return path.starts_with(outbox_folder);
}

result<void> strike_session(const std::string& session, changeset& changes) {
  GITMEM_TRY(auto outbox, read_outbox(changes.repo));
  for (auto& queued : outbox)
    if (const auto ids = taught_by({session}, queued.unsent); !ids.empty()) {
      queued.unsent = without(queued.unsent, ids);
      changes.operations.emplace_back(enqueue(queued));
    }
  return {};
}

}  // namespace gitmem::proposals
