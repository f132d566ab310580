#include <random>

#include "storage/os/files.hpp"
#include "storage/sessions/reading.hpp"
#include "tests/support/transcripts.hpp"

namespace gitmem::test {
namespace {

std::string linked(std::string_view type, std::string_view id, std::string_view parent,
                   std::string_view text, std::string_view more = "") {
  return claude_line(
      type, json{text}.dump(),
      format(R"({}"uuid":"{}","parentUuid":{},)", more, id, json::text_or_null(parent).dump()));
}

/// A prompt and its reply, whose id is the prompt with `!` added.
std::string turn(std::string_view prompt, std::string_view parent) {
  return linked("user", prompt, parent, prompt) +
         linked("assistant", format("{}!", prompt), prompt, "ok");
}

std::string queued(std::string_view operation, std::string_view text = "") {
  return json::object({{"type", "queue-operation"},
                       {"operation", operation},
                       {"content", json::text_or_null(text)}})
             .dump() +
         '\n';
}

TEST_CASE_FIXTURE(capturing, "Claude Code: a rewind takes back the turns after its point") {
  auto log = turn("a", "") + turn("b", "a!") + turn("c", "b!");
  CHECK(typed(read_log(agent::claude_code, log)) == strings{"a", "b", "c"});
  log += linked("user", "caveat", "a!", "a notice", R"("isMeta":true,)");
  read_log(agent::claude_code, log);
  log += turn("d", "caveat");
  CHECK(outline(read_log(agent::claude_code, log)) ==
        strings{"user: a", "assistant: ok", "user: d", "assistant: ok"});
  // The older branch goes on, so it was another terminal's.
  CHECK(typed(read_log(agent::claude_code, log + turn("e", "c!"))) ==
        strings{"a", "b", "c", "d", "e"});
}

TEST_CASE("Claude Code: only a checkpoint makes a second root a rewind") {
  const auto log = turn("a", "") + turn("b", "");
  CHECK(typed(capturing{}.read_log(agent::claude_code, log)) == strings{"a", "b"});
  CHECK(typed(capturing{}.read_log(
            agent::claude_code, "{\"type\":\"file-history-snapshot\"}\n" + log)) == strings{"b"});
}

TEST_CASE_FIXTURE(capturing, "Claude Code: compaction and a history written again change nothing") {
  const auto start = R"({"type":"attachment","uuid":"root","parentUuid":null})"
                     "\n" +
                     turn("a", "root");
  const auto log =
      start +
      R"({"type":"system","subtype":"compact_boundary","uuid":"cut","logicalParentUuid":"a!"})"
      "\n" +
      linked("user", "sum", "cut", "a summary", R"("isCompactSummary":true,)") + turn("b", "sum");
  read_log(agent::claude_code, log);
  CHECK(typed(read_log(agent::claude_code, log + start + turn("c", "b!"))) ==
        strings{"a", "b", "c"});
}

TEST_CASE("Claude Code: rewinds and queued prompts give one session, however the log is read") {
  for (unsigned seed = 0; seed < 4; ++seed) {
    std::mt19937 random{seed};
    strings standing{"p0"};
    auto log = turn("p0", "");
    for (int n = 1; n < 8; ++n) {
      if (random() % 3 == 0)
        standing.resize(1 + random() % standing.size());
      log += turn(format("p{}", n), standing.back() + '!');
      standing.push_back(format("p{}", n));
    }
    log += queued("enqueue", "late") + queued("remove") + turn("last", standing.back() + '!');
    append_all(standing, strings{"late", "last"});
    const capturing box;
    for (std::size_t end = 300; end < log.size(); end += 1 + random() % 400)
      box.read_log(agent::claude_code, log.substr(0, end));
    CHECK(typed(box.read_log(agent::claude_code, log)) == standing);
  }
}

TEST_CASE_FIXTURE(capturing, "Claude Code: a prompt typed in mid-turn is kept once") {
  auto log = claude_user("start") + queued("enqueue", "absorbed") + queued("remove") +
             queued("enqueue", R"({"task_id":"7"})") + queued("remove") +
             queued("enqueue", "edited") + queued("popAll", "edited") +
             queued("enqueue", "attached") + queued("remove", "attached");
  read_log(agent::claude_code, log);
  log += R"({"type":"attachment","attachment":{"type":"queued_command","prompt":"attached"}})"
         "\n" +
         queued("enqueue", "next") + queued("dequeue") + claude_user("next") +
         queued("enqueue", "unsent");
  CHECK(typed(read_log(agent::claude_code, log)) ==
        strings{"start", "absorbed", "attached", "next"});
}

TEST_CASE_FIXTURE(capturing, "Claude Code: slash commands and shell lines") {
  const auto log =
      claude_user(
          "<command-message>plan</command-message>\n<command-name>/plan</command-name>\n"
          "<command-args>the export</command-args>") +
      claude_user("<command-message>ship</command-message>\n<command-name>/ship</command-name>") +
      claude_user("<command-name>/model</command-name>\n<command-args>opus</command-args>") +
      linked("user", "in", "", "<bash-input>cat .env</bash-input>") +
      linked("user", "out", "in",
             "<bash-stdout>LOGIN=walnut</bash-stdout><bash-stderr></bash-stderr>");
  CHECK(outline(read_log(agent::claude_code, log)) ==
        strings{"user: the export", "user: /ship", "shell: cat .env",
                "tool_result: LOGIN=[REDACTED:secret]"});
}

TEST_CASE("Claude Code: a script's run is headless, and an editor's is not") {
  const auto is_headless = [](std::string_view entry, std::string_view prompt) {
    const capturing box;
    box.read_log(agent::claude_code,
                 claude_line("user", json{prompt}.dump(), format(R"("entrypoint":"{}",)", entry)));
    const auto file = storage::list_sessions({box.memory}).at(0);
    return must(storage::read_session({box.memory}, file)).meta.headless;
  };
  CHECK(is_headless("sdk-cli", "go"));
  CHECK(is_headless("sdk-py", "go"));
  CHECK(!is_headless("claude-vscode", "go"));
  CHECK(!is_headless("sdk-ts", "<system_instruction>x</system_instruction>\ngo"));
}

TEST_CASE_FIXTURE(capturing, "a session that older readers stored is brought up to date") {
  const auto log = claude_line("user", R"("go")", R"("entrypoint":"sdk-cli",)");
  read_log(agent::claude_code, log);
  const auto file = memory / storage::list_sessions({memory}).at(0).path;
  const auto stored = must(storage::read_file(file));
  write(file, replace_all(stored, R"("headless":true)", R"("headroom":true)"));
  for (const auto& name : storage::list_files(memory / "local/capture", ".json"))
    write(
        memory / "local/capture" / name,
        replace_all(must(storage::read_file(memory / "local/capture" / name)), "readers", "other"));
  take({.tool = agent::claude_code, .file = root / "log.jsonl"});
  CHECK(must(storage::read_file(file)) == stored);
}

TEST_CASE("lines may end in CR alone") {
  const auto log = claude_user("a") + claude_run("c", "make", "ok", 0);
  CHECK(capturing{}.read_log(agent::claude_code, replace_all(log, "\n", "\r")) ==
        capturing{}.read_log(agent::claude_code, log));
}

}  // namespace
}  // namespace gitmem::test
