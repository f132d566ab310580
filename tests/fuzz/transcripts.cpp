// The input is an agent's name and a file's ending, such as `codex .jsonl`, and then the file. Each
// `@@` in it stands for a token, which must never be stored.

#include <algorithm>
#include <fstream>

#include "pipeline/capture/reader.hpp"
#include "storage/sessions/session_codec.hpp"
#include "tests/fuzz/targets.hpp"

namespace gitmem::fuzz {
namespace {

using namespace capture;

const std::string token = "ghp_" + std::string{"Zq81LmXv02Hd73KpWw5tNb64Rc19YsEu7aJo"};

void check_stored(const event& item) {
  const auto text = format("{}\n{}\n{}", item.content, item.command, join(item.paths, "\n"));
  require(!contains(text, token), "a token is redacted");
  require(valid_utf8(text) == text, "an event is UTF-8");
  const auto line = storage::encode_event(item);
  require(lines_of(line).size() == 1, "an event takes one line");
  const auto again = storage::decode_event(line);
  require(again.has_value(), "an event that was written can be read");
  require(again->role == item.role && again->content == item.content &&
              again->command == item.command && again->exit_code == item.exit_code,
          "an event keeps what it says");
  require(again->time == item.time, "an event keeps its time");
}

/// With `resumes`, each record is read as by a capture of its own.
std::vector<event> events_of(const transcript& source, event_redactor& scrub, bool resumes) {
  std::vector<event> events;
  reading_state state;
  const auto keep = [&](event item) { events.push_back(std::move(item)); };
  recorder whole{source, state, scrub, keep};
  const auto& agents = reader_of(source.tool);
  if (agents.read_whole != nullptr) {
    std::ignore = agents.read_whole(source, whole);
    return events;
  }
  std::ignore = for_each_record(source.file, 0, [&](node record) {
    recorder fresh{source, state, scrub, keep};
    agents.read_record(record, resumes ? fresh : whole);
    return then::go_on;
  });
  return events;
}

void check_session(const transcript& source, event_redactor& scrub) {
  const auto events = events_of(source, scrub, false);
  std::ranges::for_each(events, check_stored);
  if (reader_of(source.tool).read_record == nullptr)
    return;
  // A record without a time takes that of the one before, which a later capture does not know.
  const auto timeless = [](event item) {
    item.time = {};
    return item;
  };
  require(std::ranges::equal(events, events_of(source, scrub, true), {}, timeless, timeless),
          "a log gives the same events however often it was captured while it grew");
}

}  // namespace

void check_transcripts(std::string_view input) {
  static const workspace where{.home = {scratch_folder() / ".umx"}, .project = {.slug = "fuzzed"}};
  static event_redactor scrub{where, true};
  const auto [header, content] = parts_of<2>(input);
  const auto words = split(header);
  const auto tool = words.size() == 2 ? from_name<agent>(words[0]) : std::nullopt;
  if (!tool || !contains(strings{".jsonl", ".json", ".messages.json", ".txt", ".md"}, words[1]))
    return;
  // Readers look for their agent's other files up to three folders above.
  const auto file = scratch_folder() / format("agent/project/chats/session{}", words[1]);
  fs::create_directories(file.parent_path());
  fs::remove(file);
  std::ofstream{file} << replace_all(content, "@@", token);
  if (const auto sessions = reader_of(*tool).describe(file, {where}))
    for (const auto& source : *sessions)
      check_session(source, scrub);
}

}  // namespace gitmem::fuzz
