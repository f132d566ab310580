#include "pipeline/proposals/outbox.hpp"

#include "config/json.hpp"
#include "pipeline/proposals/kinds.hpp"
#include "storage/codec/fact_line.hpp"
#include "storage/codec/fact_paths.hpp"
#include "storage/os/files.hpp"

namespace gitmem::proposals {
namespace {

std::string envelope_path(const envelope& letter) {
  const auto& kind = kind_of(letter.branch);
  return format("{}{:016x}.json", outbox_folder,
                stable_hash(kind.is_rolling ? kind.prefix : letter.branch));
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

result<envelope> decode_envelope(const std::string& text, repo_kind repo) {
  GITMEM_TRY(const auto record, json::parse(text));
  envelope letter{.branch = record["branch"].text(),
                  .unsent = {.tombstones = record["tombstones"].texts()},
                  .writes = record["writes"].count(),
                  .wants_pull = record["wants_pull"].boolean().value_or(true),
                  .sent = record["sent"].time(),
                  .has_local_branch = record["has_local_branch"].boolean().value_or(false),
                  .number = record["number"].count(),
                  .url = record["url"].text(),
                  .problem = record["problem"].text(),
                  .as_read = text};
  if (!is_proposal_branch(letter.branch))
    return fail(errc::invalid, "it names no proposal's branch");
  for (const auto& entry : record["facts"].items()) {
    facts::fact_edit edit{
        .reason =
            from_name<removal_reason>(entry["reason"].text()).value_or(removal_reason::forget),
        .restores = entry["restores"].boolean().value_or(false)};
    GITMEM_TRY(edit.before, decode_side(entry["before"], repo));
    GITMEM_TRY(edit.after, decode_side(entry["after"], repo));
    take_edit(letter.unsent.facts, edit);
  }
  for (const auto& entry : record["files"].items())
    letter.unsent.files[entry["path"].text()] = {entry["before"].text(), entry["after"].text()};
  return letter;
}

}  // namespace

result<std::vector<envelope>> read_outbox(const repo_ref& repo) {
  const auto folder = repo.root / outbox_folder;
  std::vector<envelope> letters;
  for (const auto& file : storage::list_files(folder, ".json")) {
    GITMEM_TRY(const auto text, storage::read_file_or_empty(folder / file));
    if (text.empty())
      continue;  // Another process has just settled it.
    auto letter = decode_envelope(text, repo.kind);
    if (!letter)
      return fail(errc::invalid, "the proposal in {} cannot be read ({}); repair or delete it",
                  (folder / file).string(), letter.error().message);
    letters.push_back(std::move(*letter));
  }
  return letters;
}

put_file store(const envelope& letter) {
  const auto facts = json::array(letter.unsent.facts.all(), [](const facts::fact_edit& edit) {
    return json::object({{"before", encode_side(edit.before)},
                         {"after", encode_side(edit.after)},
                         {"reason", name(edit.reason)},
                         {"restores", edit.restores}});
  });
  const auto files = json::array(letter.unsent.files, [](const auto& file) {
    return json::object(
        {{"path", file.first}, {"before", file.second.before}, {"after", file.second.after}});
  });
  const auto record = json::object({{"branch", letter.branch},
                                    {"writes", letter.writes},
                                    {"wants_pull", letter.wants_pull},
                                    {"sent", letter.sent},
                                    {"has_local_branch", letter.has_local_branch},
                                    {"number", letter.number},
                                    {"url", letter.url},
                                    {"problem", letter.problem},
                                    {"facts", facts},
                                    {"tombstones", letter.unsent.tombstones},
                                    {"files", files}});
  return {envelope_path(letter), record.dump() + '\n', letter.as_read};
}

remove_file discard(const envelope& letter) {
  return {envelope_path(letter), letter.as_read.size()};
}

bool is_in_outbox(std::string_view path) {
  return path.starts_with(outbox_folder);
}

result<void> strike_session(const std::string& session, changeset& changes) {
  GITMEM_TRY(auto letters, read_outbox(changes.repo));
  for (auto& letter : letters)
    if (const auto ids = taught_by({session}, letter.unsent); !ids.empty()) {
      letter.unsent = without(letter.unsent, ids);
      changes.operations.emplace_back(store(letter));
    }
  return {};
}

}  // namespace gitmem::proposals
