#include <csignal>
#include <thread>

#include "frontends/engine_client/protocol.hpp"
#include "frontends/setup/service.hpp"
#include "messages/requests/upkeep.hpp"
#include "tests/support/transcripts.hpp"

namespace gitmem::test {
namespace {

using namespace std::chrono_literals;

/// The limit only ends a test that would otherwise never end.
bool eventually(const std::function<bool()>& holds) {
  for (int tries = 0; tries < 1200; ++tries, std::this_thread::sleep_for(50ms))
    if (holds())
      return true;
  return false;
}

struct with_daemon : sandbox {
  with_daemon() { env.variables.erase("UMX_DAEMON"); }
  with_daemon(const with_daemon&) = delete;
  with_daemon& operator=(const with_daemon&) = delete;
  ~with_daemon() { call({"daemon", "stop"}); }

  json status() const { return run_json({"daemon", "status"}); }
  int start() const {
    return static_cast<int>(run_json({"daemon", "start"})["pid"].integer().value());
  }
  bool learns(std::string_view words) const {
    return eventually([&] { return contains(run({"view", "--list"}), words); });
  }
  fs::path codex_log(std::string_view id, const fs::path& cwd, std::string_view said) const {
    auto file = home / format(".codex/sessions/2026/01/02/rollout-{}.jsonl", id);
    write(file, codex_header(id, cwd) + codex_user(said));
    return file;
  }
};

TEST_CASE("a job crosses the socket whole, and no part of one is taken") {
  const job sent{
      "id", origin::agent, "/a b", {{{"HOME", "/h"}}}, catch_up_request{agent::codex, "/t", 5ms},
      true, "shop"};
  const auto bytes = engine_client::frame(engine_client::call{sent});
  for (std::size_t cut = 0; cut < bytes.size(); ++cut) {
    auto part = bytes.substr(0, cut);
    CHECK_FALSE(must(engine_client::take_call(part)));
  }
  auto whole = bytes;
  CHECK(engine_client::frame(must(engine_client::take_call(whole)).value()) == bytes);
  CHECK(whole.empty());
  std::string foreign = "GET / HTTP/1.1\r\n";
  CHECK_FALSE(engine_client::take_call(foreign));
}

TEST_CASE_FIXTURE(with_daemon, "commands start no daemon, and use one that runs") {
  remember("Without");
  CHECK(status()["pid"].is_null());
  start();
  remember("With");
  CHECK(status()["projects"].items().at(0)["finished"].integer() == 1);
  CHECK(fs::status(umx / "state/daemon.sock").permissions() ==
        (fs::perms::owner_read | fs::perms::owner_write));
  run({"daemon", "stop"});
  CHECK(status()["running"].boolean() == false);
  CHECK(run({"daemon", "logs"}) == has{"stopping"});
}

TEST_CASE_FIXTURE(with_daemon, "many that start at once leave one, also under a long path") {
  umx /= std::string(150, 'x');
  env.variables["UMX_HOME"] = umx;
  std::vector<int> pids(6);
  std::vector<std::jthread> starters;
  for (auto& pid : pids)
    starters.emplace_back([&] { pid = start(); });
  starters.clear();
  CHECK(pids == std::vector(pids.size(), pids.front()));
}

TEST_CASE_FIXTURE(with_daemon,
                  "a daemon that is dead, stopped or of another build blocks nothing") {
  const auto first = start();
  ::kill(first, SIGSTOP);
  run({"collect", "--tool", "x", "--session-id", "once"}, "said while it was stopped");
  ::kill(first, SIGKILL);
  settle();
  remember("Past a stale socket");
  const auto second = start();
  write(umx / "state/daemon.json", json::object({{"pid", second}, {"build", "older"}}).dump());
  remember("Past an older build");
  CHECK(start() != second);
  CHECK(run_json({"view"}).items().size() == 2);
}

TEST_CASE_FIXTURE(with_daemon, "a hook starts the daemon, which leaves when it is idle") {
  run({"config", "set", "daemon.idle_seconds", "1"});
  const auto log = codex_log("one", project, "Always use pnpm instead of npm in this repo.");
  run({"hooks", "codex", "stop"},
      json::object(
          {{"cwd", project.string()}, {"session_id", "one"}, {"transcript_path", log.string()}})
          .dump());
  CHECK(learns("pnpm"));
  settle();
  CHECK(run({"daemon", "logs"}) == has{"nothing to do"});
}

TEST_CASE_FIXTURE(with_daemon,
                  "it notices transcripts and edits, and leaves unknown projects alone") {
  run({"init-project"});
  start();
  codex_log("stranger", add_project("other"), "Never commit to main directly.");
  codex_log("own", project, "Always use pnpm instead of npm in this repo.");
  CHECK(learns("pnpm"));
  write(memory / "facts/topics/mine.md", "- Typed by hand\n");
  CHECK(eventually([&] { return contains(git(memory, {"ls-tree", "-r", "HEAD"}), "mine.md"); }));
  CHECK_FALSE(fs::exists(umx / "projects/other"));
}

TEST_CASE_FIXTURE(with_daemon, "an input that keeps failing is set aside, and doctor names it") {
  run({"init-project"});
  start();
  write(root / "broken.jsonl", "no transcript\n");
  for (int turn = 1; turn <= 3; ++turn) {
    run({"hooks", "codex", "stop"},
        json::object({{"cwd", project.string()},
                      {"session_id", "one"},
                      {"transcript_path", (root / "broken.jsonl").string()}})
            .dump());
    REQUIRE(eventually([&] { return contains(status().dump(), format("\"failed\":{}", turn)); }));
  }
  CHECK(eventually([&] { return contains(call({"doctor"}).out, "broken.jsonl"); }));
}

TEST_CASE_FIXTURE(with_daemon, "dreaming everywhere goes on past a broken project") {
  remember("One");
  run({"remember", "Two"}, "", add_project("broken"));
  write(umx / "projects/broken/meta/schema_version", "9\n");
  const auto done = call({"dream", "--all", "--force", "--force-lint"}, "", home);
  CHECK(done.exit_code == 1);
  const auto reports = must(json::parse(done.out)).items();
  CHECK(reports.at(0)["status"].text() == "error");
  CHECK(reports.at(1)["status"].text() == "ok");
}

TEST_CASE_FIXTURE(with_daemon, "the service is given the folders that the user has chosen") {
  env.variables["CODEX_HOME"] = "/elsewhere";
  run({"daemon", "install"});
  CHECK(read(setup::service_path(env)) == has{"/elsewhere"});
}

TEST_CASE("a systemd unit keeps odd paths as they are") {
  CHECK(setup::systemd.text("/bin/gitmem-engine", {{{"CODEX_HOME", "/a \"b\" 100%"}}}) ==
        has{R"(Environment="CODEX_HOME=/a \"b\" 100%%")"});
}

TEST_CASE("a launchd agent is a property list that keeps odd paths, also after a move") {
  const auto first = setup::launchd.text("/old/gitmem-engine", {{{"CODEX_HOME", "/a <b> & c"}}});
  const auto* script = R"(import plistlib, sys
agent = plistlib.loads(sys.stdin.buffer.read())
print(*agent["ProgramArguments"], agent["EnvironmentVariables"]["CODEX_HOME"], agent["KeepAlive"]))";
  const auto read_back = must(
      storage::run_program({.arguments = {"python3", "-c", script},
                            .input = setup::launchd.with_engine(first, "/R&D\\1/gitmem-engine")}));
  CHECK(read_back.out ==
        "/R&D\\1/gitmem-engine daemon run --service /a <b> & c {'SuccessfulExit': False}\n");
}

}  // namespace
}  // namespace gitmem::test
