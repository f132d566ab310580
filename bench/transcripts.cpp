#include "bench/transcripts.hpp"

#include <thread>

#include "messages/base/id.hpp"
#include "storage/os/files.hpp"

namespace gitmem::bench {

using namespace std::chrono_literals;

transcript::transcript(const machine& box, const fs::path& project, std::string name,
                       timestamp started)
    : file_{box.root / "home/.claude/projects" / project.filename() / (name + ".jsonl")},
      project_{project},
      name_{std::move(name)},
      time_{started},
      random_{stable_hash(name_)} {}

/// As it stands in a JSON string.
std::string transcript::prose(std::size_t lines) {
  static const auto chatter = sentences(20'000);
  std::string text;
  for (; lines > 0; --lines)
    text.append(chatter[random_() % chatter.size()]).append(".\\n");
  return text;
}

std::string transcript::record(std::string_view type, std::string_view rest) {
  const auto parent = std::exchange(last_record_, format("{:016x}-{:016x}", random_(), random_()));
  time_ += 1ms;
  return format(R"({{"parentUuid":{},"isSidechain":false,"userType":"external","cwd":"{}",)"
                R"("sessionId":"{}","version":"2.1.0","gitBranch":"main","type":"{}",{},)"
                R"("uuid":"{}","timestamp":"{}"}})"
                "\n",
                parent.empty() ? "null" : format("\"{}\"", parent), project_.string(), name_, type,
                rest, last_record_, iso_time(time_));
}

std::string transcript::reply(std::string_view block) {
  return record(
      "assistant",
      format(
          R"("message":{{"model":"model","id":"msg_{0:x}","type":"message","role":"assistant",)"
          R"("content":[{1}],"stop_reason":null,"stop_sequence":null,"usage":{{"input_tokens":3,)"
          R"("cache_creation_input_tokens":{2},"cache_read_input_tokens":{2},"cache_creation":)"
          R"({{"ephemeral_5m_input_tokens":0,"ephemeral_1h_input_tokens":{2}}},)"
          R"("output_tokens":{2},"service_tier":"standard"}}}},"requestId":"req_{0:x}")",
          random_(), block, random_() % 90'000));
}

/// Claude Code writes each result twice, and with an edit the file as it was.
std::string transcript::tool_call() {
  const auto id = format("toolu_{:x}", random_());
  const bool edits = random_() % 5 == 0;
  const auto input =
      edits
          ? format(
                R"("Edit","input":{{"file_path":"{}/src/m{}.py","old_string":"{}","new_string":"{}"}})",
                project_.string(), random_() % 400, prose(1), prose(2))
          : R"("Bash","input":{"command":"cat notes.txt"})";
  const auto output = edits ? "The file has been updated." : prose(random_() % 20);
  auto lines = reply(format(R"({{"type":"tool_use","id":"{}","name":{}}})", id, input));
  return lines +
         record("user",
                format(R"("message":{{"role":"user","content":[{{"type":"tool_result",)"
                       R"("tool_use_id":"{}","content":"{}"}}]}},"toolUseResult":{{"{}":"{}"}})",
                       id, output, edits ? "originalFile" : "stdout", edits ? prose(60) : output));
}

result<void> transcript::add_turn(const std::string& request, std::size_t bytes) {
  auto log = record("user", format(R"("message":{{"role":"user","content":"{}"}})", request));
  while (log.size() < bytes) {
    log += reply(format(R"({{"type":"thinking","thinking":"{}"}})", prose(random_() % 8)));
    if (random_() % 2 == 0)
      log += reply(format(R"({{"type":"text","text":"{}"}})", prose(1)));
    log += tool_call();
  }
  log += reply(format(R"({{"type":"text","text":"{}"}})", prose(3)));
  return storage::append_to_file(file_, log);
}

result<void> transcript::add_turn(std::size_t bytes) {
  return add_turn("look into " + prose(1), bytes);
}

result<void> transcript::add_rule(std::size_t bytes) {
  return add_turn(
      format("From now on, always run `make check-{0}` before you commit to the {0} service.",
             name_),
      bytes);
}

result<fs::path> write_transcript(const machine& box, const fs::path& project,
                                  const std::string& name, std::size_t bytes) {
  transcript session{box, project, name};
  GITMEM_CHECK(session.add_rule(bytes));
  return session.file();
}

result<fs::path> add_work(const machine& box, const std::string& project, std::size_t sessions) {
  const auto checkout = box.root / "code" / project;
  GITMEM_CHECK(storage::make_folders(checkout));
  GITMEM_CHECK(box.gitmem({"init-project", "--cwd", checkout}));
  for (std::size_t n = 0; n < sessions; ++n)
    GITMEM_CHECK(write_transcript(box, checkout, "svc" + lower(short_id(new_id())), 16'000));
  GITMEM_CHECK(box.gitmem({"capture", "claude-code", "--all", "--cwd", checkout}));
  return checkout;
}

result<seconds> time_to_recall(const machine& box) {
  using clock = std::chrono::steady_clock;
  const auto name = "svc" + lower(short_id(new_id()));
  GITMEM_TRY(const auto file, write_transcript(box, box.project, name, 100'000));
  const auto ended = clock::now();
  GITMEM_CHECK(box.hook("stop", {{"transcript_path", file.string()}}));
  for (; clock::now() - ended < 30s; std::this_thread::sleep_for(10ms)) {
    GITMEM_TRY(const auto said,
               box.hook("user-prompt-submit", {{"prompt", format("commit the {} service", name)}}));
    if (contains(said.out, "check-" + name))
      return clock::now() - ended;
  }
  return fail(errc::timeout, "the rule of a turn was never said");
}

}  // namespace gitmem::bench
