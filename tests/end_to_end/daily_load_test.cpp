// What goes wrong with memory tools only in real use: under load, over time, and beside other
// tools.

#include <thread>

#include "storage/os/files.hpp"
#include "tests/support/agent_user.hpp"

namespace gitmem::test {
namespace {

constexpr auto pnpm_rule = "Always use pnpm instead of npm in this repo.";

void write_program(const fs::path& file, const std::string& script) {
  write(file, "#!/bin/sh\n" + script);
  fs::permissions(file, fs::perms::owner_all);
}

TEST_CASE_FIXTURE(agent_user, "a storm of hooks, some of them killed, leaves no process behind") {
  run({"config", "set", "daemon.idle_seconds", "1"});
  env.variables.erase("UMX_DAEMON");
  write(root / "turn.jsonl", claude_user(pnpm_rule));
  write(root / "payload", payload({{"transcript_path", (root / "turn.jsonl").string()}}));
  call_under({"sh", "-c", R"(for round in 1 2 3; do
                               for event in session-start pre-tool-use stop session-end; do
                                 "$0" hooks claude-code $event < ../../payload &
                                 "$0" hooks claude-code $event < ../../payload &
                                 sleep 0.00$round; kill -KILL $!
                               done
                               wait
                             done)"},
             {});
  settle();
  CHECK_FALSE(has_processes());
  CHECK(listed() == has{"pnpm"});
}

TEST_CASE_FIXTURE(agent_user,
                  "a hook that answers opens no socket and starts no process" * linux_only) {
  remember("Never run `npm install`; the lock file is pnpm's", {"--kind", "rule"});
  env.variables["ASAN_OPTIONS"] = "detect_leaks=0";  // That check starts a process.
  const auto traced = [&](const std::string& event, const json::members& fields) {
    const auto done = call_under({"strace", "-e", "trace=%network,%process", "-o", root / "trace"},
                                 {"hooks", "claude-code", event}, payload(fields));
    CHECK(done.out == has{"pnpm"});
    return read(root / "trace");
  };
  const auto install = json::object({{"command", "npm install"}});
  for (const auto& calls :
       {traced("user-prompt-submit", {{"prompt", "npm install broke the lock file"}}),
        traced("pre-tool-use", {{"tool_name", "Bash"}, {"tool_input", install}})})
    for (const auto* forbidden : {"socket(", "fork(", "clone"})
      CHECK_MESSAGE(!contains(calls, forbidden), calls);
}

TEST_CASE_FIXTURE(agent_user, "a hook that misses its deadline exits with 0, and doctor tells") {
  fs::create_directories(home / ".claude");
  hook("pre-tool-use");
  // Opening the pipe for writing returns once the hook is reading it.
  const auto done = call_under({"sh", "-c", R"(mkfifo ../late
                                  "$0" hooks claude-code session-start --payload-file ../late &
                                  exec 3>../late; kill -ALRM $!; wait $!)"},
                               {});
  CHECK(done.exit_code == 0);
  CHECK(run({"doctor"}) == has{"the hook gave up"});
}

TEST_CASE_FIXTURE(agent_user, "a whole session calls no model, and leaves the project as it was") {
  for (const auto* client : {"claude", "codex", "gemini", "opencode"})
    write_program(root / "bin" / client, format("touch {}/called\n", root.string()));
  env.variables["PATH"] += ":" + (root / "bin").string();
  fs::create_directories(home / ".claude");
  const auto files = [&] { return storage::list_files(project, "", storage::depth::recursive); };
  const auto before = files();

  run({"setup", "--yes", "--tool", "claude-code"});
  hook("session-start");
  hook("user-prompt-submit", {{"prompt", pnpm_rule}});
  use_tool("remember", {{"text", "The queue is NATS"}});
  end_turn(pnpm_rule);
  hook("session-end");
  dream();
  CHECK(listed() == has{"pnpm"});
  CHECK_FALSE(fs::exists(root / "called"));
  CHECK(files() == before);
}

TEST_CASE_FIXTURE(agent_user, "setup leaves another tool's hooks, and an agent's own memory") {
  const auto settings = home / ".claude/settings.json";
  const auto native = home / ".claude/projects/-srv-shop/memory/MEMORY.md";
  write(native, "- The queue drains nightly\n");
  const std::string theirs =
      R"({"matcher":"startup","hooks":[{"type":"command","command":"other greet"}]},)"
      R"({"matcher":"","hooks":[{"type":"command","command":"other index"}]})";
  const auto original = R"({"autoMemoryEnabled":true,"hooks":{"SessionStart":[)" + theirs + "]}}";
  write(settings, original);
  for (int turn = 0; turn < 2; ++turn)
    run({"setup", "--yes"});
  settle();

  const auto installed = must(json::parse(read(settings)));
  CHECK(installed["autoMemoryEnabled"].boolean() == true);
  CHECK(installed["env"].is_null());
  const auto groups = installed["hooks"]["SessionStart"];
  CHECK(groups.dump() == has{theirs});
  CHECK(groups.items().size() == 3);
  CHECK(read(native) == "- The queue drains nightly\n");
  run({"setup", "--remove", "--yes"});
  CHECK(read(settings) == original);
}

TEST_CASE_FIXTURE(agent_user, "in a plain repository the git hook takes in a real commit") {
  run({"git-hook"});
  git(project, {"commit", "-q", "--allow-empty", "-m", "Add carts"});
  settle();
  CHECK(run_json({"status"})["commit_count"].integer() == 2);
}

TEST_CASE_FIXTURE(agent_user, "a subfolder has its project's memory") {
  remember("Carts expire daily");
  write(project / "packages/api/package.json", "{}");
  fs::remove(project / config::project_marker);
  CHECK(run({"view", "--list"}, "", project / "packages/api") == has{"Carts expire daily"});
}

TEST_CASE_FIXTURE(agent_user, "a branch's code fact reaches main with its merge or squash") {
  for (const std::string how : {"no-ff", "squash"}) {
    const auto file = format("{}/limits.py", how);
    const auto code = format("UPLOAD_CAP = {}", how.front() == 's' ? 25 : 40);
    git(project, {"switch", "-qc", how});
    write(project / file, code + '\n');
    git(project, {"add", file});
    git(project, {"commit", "-qm", "Cap uploads"});
    plant(
        {.text = "Uploads stop at " + code, .anchor = code_anchor{.path = file, .snippet = code}});
    const auto is_said = [&] {
      return contains(run({"inject", "--prompt", "what is UPLOAD_CAP?"}), code);
    };
    CHECK(is_said());
    git(project, {"switch", "-q", "main"});
    CHECK_FALSE(is_said());
    git(project, {"merge", "-q", "--" + how, "-m", "Merge", how});
    CHECK(is_said());
  }
}

TEST_CASE_FIXTURE(agent_user, "every fact that is acknowledged during dreams is there afterwards") {
  std::vector<strings> saved(4);
  {
    std::vector<std::jthread> writers;
    for (std::size_t writer = 0; writer < saved.size(); ++writer)
      writers.emplace_back([&, writer] {
        for (int n = 0; n < 4; ++n)
          saved[writer].emplace_back(
              trim(call({"remember", format("Note w{}n{}", writer, n)}).out));
      });
    for (int round = 0; round < 3; ++round) {
      say(format("s{}", round), format("Never edit `gen{}.py` by hand.", round));
      call({"dream", "--force", "--force-lint"});
    }
  }
  dream();
  const auto all = listed();
  CHECK(all == has{"gen2.py"});
  for (const auto& ids : saved)
    for (const auto& id : ids)
      CHECK((!id.empty() && contains(all, id)));
}

TEST_CASE_FIXTURE(agent_user, "a secret that comes in by any door is in no file, object or log") {
  const auto secret = format("ghp_{0}{0}{0}aB3dE9", "Zq81LmXv02");
  const auto words = "Publish with export GITHUB_TOKEN=" + secret;
  write(root / "log.jsonl", claude_user(words) + claude_run("a", words, words, 1));
  write(project / "AGENTS.md", "# Publishing\n" + words + '\n');
  git(project, {"commit", "-q", "--allow-empty", "-m", "feat: " + words});
  for (const auto& command :
       std::vector<strings>{{"capture", "claude-code", "--file", root / "log.jsonl"},
                            {"collect", "--tool", "chat"},
                            {"remember", words},
                            {"add-decision", words},
                            {"handover", "write", words},
                            {"diary", "append", words},
                            {"artifact", "add", words, "--evidence", words},
                            {"gaps", "--query", words, "--resolution-context", words,
                             "--proposed-fact", words, "--session", "one"},
                            {"import"},
                            {"ingest", "log"},
                            {"search", words},
                            {"inject", "--prompt", words, "--session", "one"}})
    run(command, words);
  refusal({"learn", "--goal", "Publish", "--decision", words});
  use_tool("remember", {{"text", "Also: " + words}});
  use_tool("write_memory", {{"session_id", "mcp"},
                            {"event", json::object({{"role", "user"}, {"content", words}})}});
  hook("user-prompt-submit", {{"prompt", words}});
  hook("pre-tool-use", {{"tool_name", "Bash"}, {"tool_input", json::object({{"command", words}})}});
  dream({"--force-lint"});
  CHECK(holds("Publish with"));
  CHECK_FALSE(holds(secret));
}

TEST_CASE("three machines edit one topic offline, and what one forgets stays gone on all") {
  const std::array<agent_user, 3> machines;
  const auto& [ann, bob, eve] = machines;
  const auto remote = ann.bare_remote();
  ann.run({"config", "set", "sync.sessions", "share"});
  ann.end_turn(pnpm_rule);
  for (const auto& each : machines)
    each.run({"setup-remote", remote});
  const strings texts{"Deploys need a tag", "Reviews take two people", "Invoices are immutable"};
  for (std::size_t n = 0; n < machines.size(); ++n)
    machines.at(n).remember(texts[n], {"--topic", "process"});
  ann.run({"forget", ann.stored("pnpm").id});
  for (const auto* each : {&eve, &ann, &bob, &eve, &ann})
    each->run({"sync"});

  for (const auto& each : machines) {
    CHECK(each.git(each.memory, {"rev-parse", "HEAD^{tree}"}) ==
          ann.git(remote, {"rev-parse", "main^{tree}"}));
    CHECK_FALSE(contains(read(each.memory / "facts/topics/process.md"), "<<<<<<<"));
    fs::remove_all(each.memory / "local/capture");
    fs::remove(each.memory / "local/dreamed.tsv");
    each.end_turn(pnpm_rule);
    const auto facts = each.listed();
    CHECK(lines_of(facts).size() == texts.size());
    for (const auto& text : texts)
      CHECK(facts == has{text});
  }
}

TEST_CASE_FIXTURE(agent_user,
                  "a rollout full of images takes no more memory as it grows" * linux_only) {
  env.variables["ASAN_OPTIONS"] = "quarantine_size_mb=0";
  constexpr int image_kb = 2048;
  const auto image =
      format(R"({{"type":"response_item","payload":{{"type":"message","role":"user","content":)"
             R"([{{"type":"input_image","image_url":"data:image/png;base64,{}"}}]}}}})"
             "\n",
             std::string(std::size_t{image_kb} * 1024, 'A'));
  const auto peak_kb = [&](int images) {
    const auto file = root / format("rollout-{}.jsonl", images);
    write(file, codex_header(format("of{}", images), project));
    for (int n = 0; n < images; ++n)
      must(storage::append_to_file(file, image));
    must(storage::append_to_file(file, codex_user(format("that was picture{}", images))));
    const auto done = call_under({"time", "-f", "%M"}, {"capture", "codex", "--file", file});
    REQUIRE(done.exit_code == 0);
    return std::stoi(done.err);
  };
  const auto few = peak_kb(3);
  CHECK(peak_kb(23) - few < 10 * image_kb);
  CHECK(run({"search", "--raw", "picture23"}) == has{"picture23"});
}

TEST_CASE_FIXTURE(capturing, "of a transcript that grows, only the new bytes are parsed") {
  std::string log;
  for (int n = 0; n < 400; ++n)
    log += claude_user(format("step {}", n));
  const auto last = claude_user("the end");
  read_log(agent::claude_code, log + last.substr(0, last.size() / 2));
  // A second reading of the middle would find these words.
  const auto said =
      typed(read_log(agent::claude_code, replace_all(log, "step 200", "read two") + last));
  REQUIRE(said.size() == 401);
  CHECK(said[200] == "step 200");
  CHECK(said.back() == "the end");
}

TEST_CASE_FIXTURE(agent_user, "doctor counts unread transcripts and unknown records") {
  const auto folder = home / ".codex/sessions/2026/03/01";
  write(folder / "rollout-a.jsonl",
        codex_header("a", project) + codex_user("hello") + R"({"type":"novel"})" + '\n');
  run({"capture", "codex"});
  write(folder / "rollout-b.jsonl", codex_header("b", project) + codex_user("again"));
  const auto codex = run_json({"doctor"})["agents"].items().at(0);
  CHECK(codex["unread_transcripts"].integer() == 1);
  CHECK(codex["unknown_record_types"].dump() == R"({"novel":1})");
}

TEST_CASE_FIXTURE(agent_user, "search and evidence outlive the transcript and the index") {
  end_turn(format("The marmot build broke. {}", pnpm_rule));
  const auto answers = [&] {
    return run({"search", "pnpm"}) + run({"search", "--raw", "marmot"}) +
           run({"why", stored("pnpm").id});
  };
  const auto before = answers();
  CHECK(before == has{"marmot"});
  CHECK(run({"why", stored("pnpm").id}) == has{pnpm_rule});
  fs::remove(root / "turn.jsonl");
  fs::remove(memory / config::layout::index);
  CHECK(answers() == before);
}

}  // namespace
}  // namespace gitmem::test
