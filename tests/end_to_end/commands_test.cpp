#include <thread>

#include "storage/os/files.hpp"
#include "tests/support/transcripts.hpp"

namespace gitmem::test {
namespace {

std::string rpc(int id, std::string_view method, const json& parameters = {}) {
  return json::object({{"jsonrpc", "2.0"}, {"id", id}, {"method", method}, {"params", parameters}})
             .dump() +
         '\n';
}

std::string use_tool(std::string_view name, const json::members& arguments) {
  return rpc(0, "tools/call",
             json::object({{"name", name}, {"arguments", json::object(arguments)}}));
}

struct commands : sandbox {
  std::string refusal(const strings& arguments, int exit_code = 1) const {
    const auto done = call(arguments);
    CHECK(done.exit_code == exit_code);
    return done.err;
  }
  std::vector<json> mcp(const std::string& input) const {
    const auto out = run({"mcp"}, input);
    std::vector<json> replies;
    for (const auto line : lines_of(out))
      replies.push_back(must(json::parse(line)));
    return replies;
  }
  static std::string text_of(const json& reply) {
    return reply["result"]["content"].items().at(0)["text"].text();
  }
};

TEST_CASE_FIXTURE(commands, "the demo hands one agent what the other learned") {
  const auto shown =
      must(storage::run_program({.arguments = {source_path("docs/demo/demo.sh"),
                                               storage::own_program().replace_filename("gitmem")},
                                 .env = env}));
  CHECK(shown.exit_code == 0);
  const auto handed = std::string_view{shown.out}.substr(shown.out.find("Codex is handed"));
  CHECK(handed == has{"pnpm"});
  CHECK(handed == has{"docker compose up"});
}

TEST_CASE_FIXTURE(commands, "a fact is saved once, shown, and forgotten for good") {
  const auto id =
      remember("Deploys go through [staging,canary] first", {"--topic", "Release Steps"});
  CHECK(remember("deploys go through [staging,canary] first.") == id);
  CHECK(run({"view", "--list"}) ==
        id + " [release-steps] Deploys go through [staging,canary] first\n");
  CHECK(run_json({"view", "--fact", lower(id.substr(18))})["encoding_strength"].integer() == 5);
  CHECK(run_json({"view", remember("[a,b]", {"and", "[]"})})["text"].text() == "[a,b] and []");
  CHECK(run({"forget", id}) == id + '\n');
  CHECK(run({"search", "staging"}).empty());
  CHECK(read(memory / "meta/tombstones.jsonl") == has{id});
  CHECK(git(memory, {"status", "--porcelain"}).empty());
  CHECK(git(project, {"status", "--porcelain"}).empty());
}

TEST_CASE_FIXTURE(commands, "two saved values of one subject are an open conflict") {
  const auto first = remember("The API listens on port 4100");
  const auto second = remember("The API listens on port 4200");
  CHECK(run_json({"view", first})["conflicts_with"].texts() == strings{second});
  CHECK(run_json({"view"}).items().size() == 2);
}

TEST_CASE_FIXTURE(commands, "each scope has its file") {
  write(project / "app/pay.py", "");
  const auto file_of = [&](const std::string& text, const strings& flags) {
    return fs::path{run_json({"view", remember(text, flags)})["file_path"].text()}
        .lexically_relative(umx)
        .string();
  };
  CHECK(file_of("One", {"--scope", "user", "--topic", "t"}) == "user/facts/topics/t.md");
  CHECK_FALSE(fs::exists(memory));
  CHECK(file_of("Two", {"--scope", "private", "--topic", "t"}) ==
        "projects/shop/local/private/t.md");
  CHECK(file_of("Three", {"--file", "app/pay.py"}) == "projects/shop/files/app---pay.py.md");
  CHECK(file_of("Four", {"--file", "app"}) == "projects/shop/folders/app.md");
  CHECK(file_of("Five", {"--tool", "codex"}) == "projects/shop/tools/codex.md");
  CHECK(refusal({"remember", "Six", "--file", "../elsewhere"}) == has{"outside the project"});
}

TEST_CASE_FIXTURE(commands, "private text reaches no commit, even when it is forgotten") {
  const auto id = remember("The pager rota is in the quokka sheet", {"--scope", "private"});
  run({"dream", "--force", "--force-lint"});
  run({"forget", id});
  CHECK_FALSE(contains(git(memory, {"cat-file", "--batch-all-objects", "--batch"}), "quokka"));
}

TEST_CASE_FIXTURE(commands, "a fact may be piped in, and one saved outside any project says so") {
  run({"remember", "-"}, "\xEF\xBB\xBFReleases are cut on Tuesdays\r\n");
  CHECK(run_json({"search", "releases"}).items().at(0)["text"].text() ==
        "Releases are cut on Tuesdays");
  fs::create_directory(root / "downloads");
  CHECK(call({"remember", "Tabs are wide"}, "", root / "downloads").err == has{"--to user"});
}

TEST_CASE_FIXTURE(commands, "a backup inside a checkout comes with a warning") {
  remember("Releases are cut on Tuesdays");
  CHECK(call({"export", "--all", "--out", "backup"}).err == has{"out of your commits"});
  write(project / ".gitignore", "backup/\n");
  CHECK(call({"export", "--all", "--out", "backup"}).err.empty());
}

TEST_CASE_FIXTURE(commands, "an agent cannot speak for a person") {
  const auto vouched = remember("Releases are cut on Tuesdays");
  env.variables["CLAUDE_CODE_CHILD_SESSION"] = "1";
  const auto saved = remember("The cache is in Redis");
  CHECK(run_json({"view", saved})["encoding_strength"].integer() == 3);
  CHECK(refusal({"confirm", saved}) == has{"only a person"});
  CHECK(refusal({"forget", vouched}) == has{"only a person"});
}

TEST_CASE_FIXTURE(commands, "wrong usage exits with 2, and wrong input with 1") {
  CHECK(refusal({"remembr"}, 2) == has{"no command 'remembr'"});
  CHECK(refusal({"remember"}, 2) == has{"gitmem remember --help"});
  CHECK(refusal({"remember", "--force is never allowed"}, 2) == has{"put -- before"});
  CHECK(refusal({"bridge"}, 2) == has{"needs a command"});
  CHECK(refusal({"search", "x", "--limit", "-1"}, 2) == has{"whole number"});
  CHECK(refusal({"remember", " "}) == has{"empty"});
  CHECK(refusal({"remember", std::string(3000, 'x')}) == has{"at most 2000"});
  CHECK(refusal({"status", "--cwd", "nowhere"}) == has{"not a folder"});
  CHECK(run({"config", "set", "--help"}) == has{"gitmem config set"});
}

TEST_CASE_FIXTURE(commands, "a wrong setting is named, and can be corrected") {
  write(umx / "config.yaml", "\xEF\xBB\xBFprune:\r\n  min_age_days: soon\r\n");
  CHECK(refusal({"status"}) == has{"prune.min_age_days"});
  run({"config", "set", "prune.min_age_days", "3"});
  CHECK(run({"config", "get", "prune.min_age_days"}) == "3\n");
  run({"status"});
}

TEST_CASE_FIXTURE(commands, "worktrees and clones share a memory, and namesakes do not") {
  remember("Shared fact");
  git(project, {"worktree", "add", "-q", root / "tree"});
  git(root, {"clone", "-q", project, root / "copy"});
  for (const auto& checkout : {root / "tree", root / "copy"})
    CHECK(run({"view", "--list"}, "", checkout) == has{"Shared fact"});
  const auto namesake = add_project("other/shop");
  run({"remember", "Its own fact"}, "", namesake);
  CHECK(lines_of(run({"view", "--list"}, "", namesake)).size() == 1);
  CHECK(fs::exists(umx / "projects/shop-2"));
  write(namesake / ".umx-project", "../escape\n");
  CHECK(call({"view", "--list"}, "", namesake).err == has{".umx-project"});
}

TEST_CASE_FIXTURE(commands, "a memory follows its repository, not the path or an old remote") {
  remember("Of the first shop");
  const auto moved = root / "code/moved";
  fs::rename(project, moved);
  add_project("shop", {{"other", "history"}});
  CHECK(run({"view", "--list"}).empty());
  git(moved, {"remote", "add", "origin", "https://example.com/acme/renamed"});
  CHECK(run({"view", "--list"}, "", moved) == has{"Of the first shop"});
}

TEST_CASE_FIXTURE(commands, "a secret typed into a fact file is neither said nor committed") {
  const auto secret = format("ghp_{0}{0}{0}aB3dE9", "Zq81LmXv02");
  remember("First", {"--topic", "ci"});
  write(memory / "facts/topics/ci.md",
        read(memory / "facts/topics/ci.md") + "- The deploy token is " + secret + '\n');
  write(memory / ".env", secret);
  for (const auto& said :
       {run({"inject", "--prompt", "deploy token"}), run({"search", "deploy token"})}) {
    CHECK(said == has{"deploy token"});
    CHECK_FALSE(contains(said, secret));
  }
  remember("Second", {"--topic", "ci"});
  run({"dream", "--force", "--force-lint"});
  CHECK_FALSE(contains(git(memory, {"cat-file", "--batch-all-objects", "--batch"}), secret));
}

TEST_CASE_FIXTURE(commands, "a forgotten fact leaves the summaries at once") {
  const auto id = remember("The quokka service listens on port 8123");
  run({"dream", "--force", "--force-lint"});
  REQUIRE(read(memory / "meta/MEMORY.md") == has{"quokka"});
  run({"forget", id});
  const auto tracked = git(memory, {"ls-files"});
  for (const auto file : lines_of(tracked))
    CHECK_MESSAGE(!contains(read(memory / file), "quokka"), file);
}

TEST_CASE_FIXTURE(commands, "old sessions are archived, and stay searchable") {
  run({"collect", "--tool", "aider", "--session-id", "2020-01-02-old"},
      R"({"_meta":{"started":"2020-01-02T00:00:00Z"}})"
      "\n"
      R"({"ts":"2020-01-02T00:00:00Z","role":"user","content":"the quokka plan"})"
      "\n");
  run({"collect", "--tool", "aider"}, "a recent one");
  CHECK(run_json({"archive-sessions"})["archived_sessions"].integer() == 1);
  CHECK_FALSE(fs::exists(memory / "sessions/2020/01/2020-01-02-old.jsonl"));
  CHECK(run({"search", "--raw", "quokka"}) == has{"2020-01-02-old"});
  CHECK(run_json({"status"})["session_count"].integer() == 2);
}

TEST_CASE_FIXTURE(commands,
                  "MCP answers what real clients send, and a search sees the write before it") {
  const auto hello = json::object({{"protocolVersion", "2025-06-18"},
                                   {"clientInfo", json::object({{"name", "codex-mcp-client"}})}});
  const auto replies =
      mcp(rpc(0, "server/discover") + rpc(1, "initialize", hello) +
          R"({"jsonrpc":"2.0","method":"notifications/initialized"})"
          "\r\n\n{broken\n" +
          rpc(2, "tools/list") + use_tool("remember", {{"text", "The queue is NATS"}}) +
          use_tool("search_memory", {{"query", "queue"}}) + use_tool("remember", {{"text", 3}}) +
          use_tool("none", {}));
  REQUIRE(replies.size() == 8);
  CHECK(replies[0]["error"]["code"].integer() == -32601);
  CHECK(replies[1]["result"]["protocolVersion"].text() == "2025-06-18");
  CHECK(replies[2]["error"]["code"].integer() == -32700);
  CHECK(replies[3]["result"]["tools"].items().size() == 15);
  CHECK(replies[3].dump().size() <= 9400);
  CHECK(text_of(replies[5]) == has{R"("text":"The queue is NATS","strength":3)"});
  CHECK(text_of(replies[6]) == "Error: text must be a string");
  CHECK(replies[7]["result"]["isError"].boolean() == true);
  CHECK(run_json({"view"}).items().at(0)["source_tool"].text() == "codex");
}

TEST_CASE_FIXTURE(commands,
                  "MCP answers a framed request in kind, and survives one that is too large") {
  const std::string body = R"({"jsonrpc":"2.0","id":"é","method":"ping"})";
  const std::string pong = R"({"jsonrpc":"2.0","id":"é","result":{}})";
  CHECK(run({"mcp"}, format("Content-Length: {}\r\n\r\n{}", body.size(), body)) ==
        format("Content-Length: {}\r\n\r\n{}", pong.size(), pong));
  const auto replies = mcp(std::string(17 << 20, 'x') + '\n' + body);
  CHECK(replies.at(0)["error"]["message"].text() == has{"16 MB"});
  CHECK(replies.at(1).dump() == pong);
}

TEST_CASE_FIXTURE(commands, "writers in parallel lose nothing") {
  std::vector<std::jthread> writers;
  for (int n = 0; n < 8; ++n)
    writers.emplace_back([this, n] {
      CHECK(call({"remember", format("Parallel fact {}", n)}).err == std::string{});
    });
  writers.clear();
  CHECK(run_json({"view"}).items().size() == 8);
  CHECK(storage::list_folders(umx / "projects") == strings{"shop"});
}

}  // namespace
}  // namespace gitmem::test
