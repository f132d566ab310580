#include "pipeline/capture/position.hpp"

#include <algorithm>

#include <fcntl.h>
#include <unistd.h>

#include "config/json.hpp"
#include "pipeline/capture/lines.hpp"
#include "storage/os/files.hpp"
#include "storage/state/sessions.hpp"

namespace gitmem::capture {
namespace {

std::string path_of(const transcript& source) {
  return format("local/capture/{}-{:016x}.json", name(source.tool),
                stable_hash(source.source_session_id));
}

/// A hash of the first and last bytes before `offset`.
std::string seal_of(const fs::path& path, std::uint64_t offset) {
  constexpr std::uint64_t sample = 16 << 10;
  const auto size = std::min(sample, offset);
  std::string bytes(2 * size, '\0');
  const auto file = storage::open_file(path, O_RDONLY);
  if (!file || ::pread(file->get(), bytes.data(), size, 0) < 0 ||
      ::pread(file->get(), bytes.data() + size, size, static_cast<off_t>(offset - size)) < 0)
    return "";
  return hex_hash(bytes);
}

std::uint64_t size_of(const json& value) {
  return static_cast<std::uint64_t>(value.integer().value_or(0));
}

json object_of(const auto& entries) {
  return json::object({entries.begin(), entries.end()});
}

void read_texts(const json& object, auto& entries) {
  for (const auto& [key, value] : object.entries())
    entries[key] = value.text();
}

}  // namespace

bool position::covers(const transcript& source) const {
  const auto found = cursors.find(source.source_session_id);
  return found != cursors.end() && found->second.revision == source.revision &&
         std::ranges::all_of(source.subagents, [&](const auto& each) { return covers(each); });
}

std::optional<position> read_position(const transcript& source, const repo_ref& repo) {
  const auto saved = storage::read_file(repo.root / path_of(source)).and_then(json::parse);
  if (!saved || (*saved)["readers"].integer() != readers_version)
    return std::nullopt;
  position known{(*saved)["session_id"].text(), size_of((*saved)["session_size"])};
  const auto stored = storage::stamp_of(repo.root / storage::session_path(known.session_id));
  // Being archived is no change, for which the transcript would have to be read again.
  if (!stored && storage::stamp_of(repo.root / storage::archive_path(known.session_id)))
    known.session_size = 0;
  if (!storage::check_session_id(known.session_id) ||
      stored.value_or(file_stamp{}).size != known.session_size)
    return std::nullopt;
  for (const auto& [id, at] : (*saved)["cursors"].entries())
    known.cursors[id] = {at["revision"].text(), size_of(at["offset"]), at["seal"].text(),
                         at["last_record"].text(), decode_route(at["route"])};
  read_texts((*saved)["open_calls"], known.state.open_calls);
  read_texts((*saved)["running"], known.state.running);
  read_texts((*saved)["waiting"], known.state.waiting);
  for (const auto& [id, action] : (*saved)["at_credentials"].entries())
    known.state.at_credentials[id] =
        from_name<tool_action>(action.text()).value_or(tool_action::read);
  for (auto& digest : (*saved)["withheld"].texts())
    known.state.withheld.insert(std::move(digest));
  for (const auto& id : (*saved)["at_memory"].texts())
    known.state.at_memory.insert(id);
  for (const auto& [type, count] : (*saved)["skipped"].entries())
    known.state.skipped[type] = size_of(count);
  known.state.held = {(*saved)["prompts"].count(), (*saved)["replies"].count(),
                      (*saved)["commands"].count(), (*saved)["unknown_calls"].count()};
  return known;
}

put_file write_position(const transcript& source, const position& reached) {
  json::members cursors;
  for (const auto& [id, at] : reached.cursors)
    cursors.emplace_back(id, json::object({{"revision", at.revision},
                                           {"offset", at.offset},
                                           {"seal", at.seal},
                                           {"last_record", at.last_record},
                                           {"route", encode(at.taken)}}));
  json::members at_credentials;
  for (const auto& [id, action] : reached.state.at_credentials)
    at_credentials.emplace_back(id, name(action));
  return {path_of(source),
          json::object({{"readers", readers_version},
                        {"session_id", reached.session_id},
                        {"session_size", reached.session_size},
                        {"cursors", json::object(cursors)},
                        {"open_calls", object_of(reached.state.open_calls)},
                        {"running", object_of(reached.state.running)},
                        {"waiting", object_of(reached.state.waiting)},
                        {"at_credentials", json::object(at_credentials)},
                        {"withheld", json::array(reached.state.withheld, std::identity{})},
                        {"at_memory", json::array(reached.state.at_memory, std::identity{})},
                        {"skipped", object_of(reached.state.skipped)},
                        {"prompts", reached.state.held.prompts},
                        {"replies", reached.state.held.replies},
                        {"commands", reached.state.held.commands},
                        {"unknown_calls", reached.state.held.unknown_calls}})
              .dump()};
}

void cursor::advance(const transcript& source, std::uint64_t end) {
  revision = source.revision;
  offset = end;
  seal = end > 0 && !is_compressed(source.file) ? seal_of(source.file, end) : "";
}

bool has_grown(const transcript& source, const cursor& last) {
  return !last.seal.empty() && !is_compressed(source.file) &&
         storage::stamp_of(source.file).value_or(file_stamp{}).size > last.offset &&
         seal_of(source.file, last.offset) == last.seal;
}

}  // namespace gitmem::capture
