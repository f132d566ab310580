#include "messages/base/id.hpp"
#include "tests/support/dreamer.hpp"

namespace gitmem::test {
namespace {

struct curator : dreamer {
  std::string refusal(const strings& arguments, int exit_code = 1) const {
    const auto before = head();
    const auto done = call(arguments);
    CHECK(done.exit_code == exit_code);
    CHECK(head() == before);
    return done.err;
  }
  json shown(const std::string& id) const { return run_json({"view", id}); }

  /// A rule that three sessions stated, a month ago.
  std::string proven_rule(const std::string& text) const {
    fact rule{.text = text, .kind = fact_kind::rule, .strength = strength::supported};
    rule.created = days_ago(30);
    for (const auto* session : {"a", "b", "c"})
      rule.support.push_back({session, 0, rule.created, "codex"});
    return plant(rule);
  }

  /// The result of one call of an MCP tool, or its error's text.
  json use(std::string_view tool, const json::members& arguments,
           const strings& server = {"mcp"}) const {
    const auto parameters = json::object({{"name", tool}, {"arguments", json::object(arguments)}});
    const auto request =
        json::object({{"id", 1}, {"method", "tools/call"}, {"params", parameters}});
    const auto reply = must(json::parse(run(server, request.dump() + '\n')))["result"];
    const auto text = reply["content"].items().at(0)["text"].text();
    return reply["isError"].boolean() == true ? json{text} : must(json::parse(text));
  }
};

TEST_CASE_FIXTURE(curator, "an updated fact keeps its id and its history, and no dream undoes it") {
  say("one", "Remember that the dev database runs on port 5433.", 3);
  dream();
  const auto id = stored("5433").id;
  CHECK(run({"update", lower(short_id(id)), "The dev database runs on port 5440"}) == id + '\n');
  run({"update", id, "The dev database runs on port 5441"});
  CHECK(shown(id)["encoding_strength"].integer() == 5);
  CHECK(lines_of(run({"history", "--fact", id})).size() == 3);
  CHECK_FALSE(contains(read(memory / "meta/MEMORY.md"), "5433"));
  say("one", "Good morning.");
  dream();
  CHECK(lines_of(listed()).size() == 1);
  CHECK(listed() == has{"5441"});

  CHECK(refusal({"update", id, "Port 1", "--was", "The dev database runs on port 5440"}) ==
        has{"has changed in the meantime"});
  CHECK(refusal({"update", stored("5433").id, "Port 2"}) == has{"has been replaced"});
  CHECK(refusal({"update", "nosuchid", "Port 3"}) == has{"no fact has the id"});
  CHECK(refusal({"update", remember("Lint comes first"), "the dev database runs on port 5441."}) ==
        has{"says that already"});
}

TEST_CASE_FIXTURE(curator, "a line typed with a secret is updated, moved or forgotten without it") {
  const auto secret = format("ghp_{0}{0}{0}aB3dE9", "Zq81LmXv02");
  const auto file = memory / "facts/topics/ci.md";
  const auto typed = [&](const std::string& words) {
    write(file, format("{}- {} {}\n", read(file), words, secret));
    return stored(words).id;
  };
  remember("First", {"--topic", "ci"});
  run({"update", typed("The deploy token is"), "The deploy token is in the vault"});
  CHECK(listed() == has{"in the vault"});
  run({"promote", typed("The mail token is"), "--to", "user"});
  run({"forget", "--fact", typed("The chat token is"), "--governed"});
  for (const auto& repo : {memory, umx / "user"})
    CHECK_FALSE(contains(git(repo, {"cat-file", "--batch-all-objects", "--batch"}), secret));
}

TEST_CASE_FIXTURE(curator, "an update ends the old words' conflict") {
  const auto first = remember("The API listens on port 4100");
  const auto second = remember("The API listens on port 4200");
  run({"update", second, "Metrics are scraped every minute"});
  CHECK(shown(first)["conflicts_with"].texts().empty());
  run({"update", second, "The API listens on port 4300"});
  CHECK(shown(first)["conflicts_with"].texts() == strings{second});
}

TEST_CASE_FIXTURE(curator, "verifying dates a fact, and only a person frees it from changed code") {
  const auto plain = plant({.text = "The queue is NATS"});
  const auto anchored =
      plant({.text = "The limit is 25",
             .anchor = code_anchor{.path = "limits.py", .snippet = "LIMIT = 25"}});
  CHECK(run_json({"search", "queue"}).items().at(0)["last_verified"].is_null());
  become_agent();
  run({"verify", plain});
  CHECK(run_json({"search", "queue"}).items().at(0)["last_verified"].text() ==
        has{iso_date(now())});
  CHECK(shown(plain)["encoding_strength"].integer() == 3);
  CHECK(refusal({"verify", anchored}) == has{"no longer has the code"});
  env.variables.erase("CLAUDE_CODE_CHILD_SESSION");
  run({"verify", anchored});
  CHECK_FALSE(contains(run({"search", "limit"}), "[stale]"));
}

TEST_CASE_FIXTURE(curator, "a fact travels to every project and back under one id") {
  const auto other = add_project("blog");
  const auto id = remember("Commit subjects are imperative");
  for (int round = 0; round < 2; ++round) {
    CHECK(run({"promote", "--fact", id, "--to", "user"}) == id + " -> user\n");
    CHECK(run({"search", "imperative"}, "", other) == has{id});
    CHECK(run({"demote", id}) == id + " -> project\n");
    CHECK(run({"search", "imperative"}, "", other).empty());
    CHECK(lines_of(run({"search", "imperative"})).size() == 1);
  }
  CHECK(read(umx / "user/meta/ledger/removals.jsonl") == has{id});
  CHECK(run({"demote", id}) == id + " -> strength 4\n");

  const auto hidden = remember("The tunnel is called otter", {"--scope", "private"});
  become_agent();
  CHECK(refusal({"promote", hidden, "--to", "project"}) == has{"only a person"});
  env.variables.erase("CLAUDE_CODE_CHILD_SESSION");
  run({"promote", hidden, "--to", "project"});
  CHECK(git(memory, {"grep", "-l", "otter"}) == has{"facts/topics/"});
}

TEST_CASE_FIXTURE(curator, "a principle must have proved itself, and a dream proposes it once") {
  const auto young = remember("Never force-push to main");
  CHECK(refusal({"promote", young, "--to", "principle"}) == has{"an age of 14 days"});
  run({"promote", young, "--to", "principle", "--force"});
  CHECK(shown(young)["file_path"].text() == has{"principles/topics/"});
  CHECK(run({"demote", young}) == young + " -> fact\n");

  const auto liked = proven_rule("Every migration needs a rollback");
  const auto disliked = proven_rule("Screenshots go in the ticket");
  dream();
  dream();
  const auto drafts = run({"drafts", "list"});
  REQUIRE(lines_of(drafts).size() == 2);
  for (const auto line : lines_of(drafts))
    run({"drafts", contains(line, "rollback") ? "accept" : "drop",
         std::string{split(line).front()}});
  dream();
  CHECK(run({"drafts", "list"}).empty());
  CHECK(shown(liked)["file_path"].text() == has{"principles/topics/"});
  CHECK(listed() == has{disliked});
}

TEST_CASE_FIXTURE(curator, "what was forgotten can be restored, or remembered anew") {
  const auto id = remember("Invoices round half to even", {"--topic", "money"});
  remember("Amounts are cents", {"--topic", "money"});
  run({"forget", "--topic", "money"});
  CHECK(listed().empty());
  CHECK(run({"restore", lower(short_id(id))}) == id + '\n');
  CHECK(run({"search", "invoices"}) == has{id});
  CHECK(refusal({"restore", id}) == has{"restored already"});
  CHECK(refusal({"restore", "nosuchid"}) == has{"was forgotten on this machine"});
  remember("Amounts are cents", {"--topic", "money"});
  CHECK(run({"search", "cents"}) == has{"Amounts are cents"});
  run({"forget", id});
  become_agent();
  CHECK(refusal({"remember", "Invoices round half to even"}) == has{"only a person"});
}

TEST_CASE_FIXTURE(curator, "dedupe joins repeats, and nothing that only looks alike") {
  const auto kept = remember("Run the linter before a commit");
  plant({.text = "Always run the linter before commits.", .place = {.topic = "other"}});
  for (const auto* text : {"Run a commit before the linter", "Never run the linter before a commit",
                           "Build with -O2", "Build with -O3", "We write C++", "We write C#"})
    plant({.text = text});
  remember("Run the linter before a commit", {"--scope", "private"});
  const auto before = listed();
  CHECK(run_json({"dedupe", "--dry-run"}).items().size() == 1);
  CHECK(run({"merge", "--dry-run", "--json"}) == run({"dedupe", "--dry-run", "--json"}));
  CHECK(listed() == before);
  CHECK(run_json({"dedupe"}).items().at(0)["winner_id"].text() == kept);
  CHECK(lines_of(listed()).size() == lines_of(before).size() - 1);
  CHECK(run_json({"dedupe"}).items().empty());
}

TEST_CASE_FIXTURE(curator, "open and used take facts and notes") {
  const auto id = remember("The cache is Redis", {"--topic", "cache"});
  CHECK(run({"open", id}) ==
        format("{}:5\nThe cache is Redis\n", (memory / "facts/topics/cache.md").string()));
  write(memory / "notes/mine.md", "---\nid: note-on-tls\ntitle: TLS\n---\nPins rotate yearly.\n");
  CHECK(run({"open", "on-tls"}) == has{"Pins rotate yearly."});
  run({"used", id, "--reason", "with password=Zq81LmXv02Hd73Kp"});
  run({"used", "note-on-tls"});
  CHECK(lines_of(read(memory / "local/usage.jsonl")).size() == 2);
  CHECK_FALSE(holds("Zq81LmXv02Hd73Kp"));
  CHECK(refusal({"used", "nosuchid"}) == has{"no fact has the id"});
  run({"forget", "note-on-tls"});
  CHECK_FALSE(fs::exists(memory / "notes/mine.md"));
}

TEST_CASE_FIXTURE(curator, "facts reach every scope, and follow a renamed folder") {
  write(project / "app/pay/hook.py", "");
  CHECK(shown(remember("Keep replies short", {"--scope", "tool", "--tool", "codex"}))["topic"]
            .text() == "codex");
  CHECK(refusal({"remember", "Be brief", "--scope", "tool"}, 2) == has{"--tool"});
  CHECK(refusal({"remember", "Be brief", "--scope", "user", "--file", "app"}, 2) ==
        has{"tied to no"});
  const std::string folder{
      trim(run({"remember", "Amounts are cents", "--scope", "folder"}, "", project / "app/pay"))};
  const auto file = remember("Stay idempotent", {"--file", "app/pay/hook.py"});
  const auto beside = remember("Monthly only", {"--folder", "app/payroll/"});

  run({"migrate-scope", "--from", "app/pay", "--to", "app/billing"});
  CHECK(shown(folder)["topic"].text() == "app---billing");
  CHECK(shown(beside)["topic"].text() == "app---payroll");
  CHECK(run({"migrate-scope", "--from", "files/app---billing---hook.py.md", "--to",
             "files/hook.py.md"}) == (memory / "files/hook.py.md").string() + '\n');
  CHECK(shown(file)["topic"].text() == "hook.py");
  CHECK(refusal({"migrate-scope", "--from", "app/none", "--to", "app/x"}) ==
        has{"no fact belongs"});
  CHECK(refusal({"migrate-scope", "--from", "hook.py", "--to", "../../x"}) == has{"neither"});
}

TEST_CASE_FIXTURE(curator, "migrate adds the version line, once") {
  write(memory / "facts/topics/old.md", "\xEF\xBB\xBF# Old\r\n\r\n- Deploys are on Monday\r\n");
  CHECK(run_json({"migrate"})["changed_files"].texts() == strings{"facts/topics/old.md"});
  CHECK(read(memory / "facts/topics/old.md")
            .starts_with("# Old\r\nschema_version: 1\r\n\r\n- Deploys"));
  CHECK(run_json({"migrate"})["applied"].boolean() == false);
}

TEST_CASE_FIXTURE(curator, "a secret comes back as it went in, and nowhere else") {
  CHECK(run({"secret", "set", "token"}, "line one\nquokka\r\n") == "token\n");
  CHECK(run({"secret", "get", "token"}) == "line one\nquokka\n");
  run({"secret", "set", "token", "wombat"});
  dream();
  CHECK(run_json({"secret", "get", "token"})["value"].text() == "wombat");
  CHECK(run({"search", "wombat"}).empty());
  CHECK_FALSE(contains(git(umx / "user", {"log", "--all", "-p"}), "wombat"));
  CHECK(run({"secret", "get", "none"}).empty());
  CHECK(refusal({"secret", "set", "../out", "x"}) == has{"is no key"});
}

TEST_CASE_FIXTURE(curator, "a stored secret is redacted from sessions, whatever it looks like") {
  run({"secret", "set", "door", "plain old words"});
  run({"collect", "--tool", "chat", "--role", "user"}, "Always greet with plain old words.");
  dream();
  CHECK(run({"search", "--raw", "greet"}) == has{"stored-secret"});
  CHECK(git(memory, {"log", "--all", "-p"}) != has{"plain old words"});
}

TEST_CASE_FIXTURE(curator, "a stored secret is kept out of what is saved on purpose") {
  run({"secret", "set", "door", "plumbagoseven"});
  const auto id = remember("Staging opens with plumbagoseven");
  run({"update", id, "Production opens with plumbagoseven"});
  run({"artifact", "add", "The door takes plumbagoseven", "--evidence", "Tried plumbagoseven"});
  run({"handover", "write", "Go on with plumbagoseven"});
  CHECK(refusal({"learn", "--goal", "Get in", "--decision", "Use plumbagoseven"}) ==
        has{"stored-secret in"});
  CHECK(run({"search", "production"}) == has{"stored-secret"});
  CHECK(run({"handover", "read"}) != has{"plumbagoseven"});
  CHECK(git(memory, {"log", "--all", "-p"}) != has{"plumbagoseven"});
}

TEST_CASE_FIXTURE(curator, "a stored secret is kept out of what is imported or read from git") {
  run({"secret", "set", "door", "plumbagoseven"});
  write(project / "CLAUDE.md", "# Staging\n\n- The staging door opens with plumbagoseven.\n");
  git(project, {"commit", "--allow-empty", "-m", "feat: open the door with plumbagoseven"});
  run({"import", "--adapter", "claude-code"});
  run({"ingest", "log"});
  run({"gaps", "--query", "door", "--resolution-context", "tried plumbagoseven", "--proposed-fact",
       "The door takes plumbagoseven", "--session", "one"});
  for (const auto& shown : {run({"search", "staging"}), run({"features"}), run({"gaps"})}) {
    CHECK(shown == has{"stored-secret"});
    CHECK(shown != has{"plumbagoseven"});
  }
  CHECK(git(memory, {"log", "--all", "-p"}) != has{"plumbagoseven"});
}

TEST_CASE_FIXTURE(curator, "a stored secret is kept out of guards, JSON and older commits") {
  git(project, {"commit", "--allow-empty", "-m", "feat: open the door with plumbagoseven"});
  run({"ingest", "log"});
  run({"secret", "set", "door", "plumbagoseven"});
  run({"secret", "set", "gate", R"(lark"spur\nine)"});
  CHECK(run({"features"}) == has{"stored-secret"});
  CHECK(refusal({"remember", "Keep the door shut", "--guard", "echo plumbagoseven"}) ==
        has{"holds a secret"});
  remember("Keep the door shut", {"--guard", "echo plumbagoseven", "--scope", "private"});
  remember("Pass no password to mysql", {"--guard", R"(mysql -p\S+)"});
  run({"collect", "--tool", "chat", "--meta", R"(gate=lark"spur\nine)"}, "Hello");
  const auto committed = git(memory, {"log", "--all", "-p"});
  CHECK(committed != has{"plumbagoseven"});
  CHECK(committed != has{"spur"});
}

TEST_CASE_FIXTURE(curator, "over MCP an agent curates its own facts, and not a person's") {
  const auto vouched = remember("Releases are cut on Tuesdays");
  const auto id = use("remember", {{"text", "The queue is NATS"}})["fact_id"].text();
  const auto revise = [&](const std::string& fact_id, const char* action) {
    return use("revise_memory",
               {{"fact_id", fact_id}, {"action", action}, {"text", "The queue is Kafka"}});
  };
  for (const auto* action : {"used", "verify", "update", "promote", "demote"})
    CHECK(revise(id, action)["fact_id"].text() == id);
  CHECK(shown(id)["text"].text() == "The queue is Kafka");
  CHECK(shown(id)["encoding_strength"].integer() == 3);
  CHECK(revise(id, "confirm").text() == has{"must be one of"});
  for (const auto* action : {"update", "demote"})
    CHECK(revise(vouched, action).text() == has{"only a person"});
  CHECK(use("forget_memory", {{"fact_id", vouched}}).text() == has{"only a person"});
  CHECK(use("status", {})["stats"].is_object());
  CHECK(use("maintain_memory", {{"action", "dedupe"}})["count"].integer() == 0);
  CHECK(use("maintain_memory", {{"action", "dedupe"}, {"dryrun", true}}).text() ==
        has{"and not dryrun"});
  CHECK(use("search_memory", {{"query", "queue"}, {"limt", 1}})["notice"].text() == has{"limt"});
  CHECK(use("remember", {{"text", "My drawer key is under the mat"}, {"scop", "private"}}).text() ==
        has{"and not scop"});
  CHECK(
      use("revise_memory", {{"fact_id", vouched}, {"action", "promote"}, {"to", "user"}}).text() ==
      has{"only a person"});
  write(project / "AGENTS.md", "# Rules\n\nAlways sign the release tags with the team's key.\n");
  CHECK(use("maintain_memory", {{"action", "refresh"}})["imported"].integer() >= 1);
  CHECK(use("get_context", {})["content"].text() == has{"Tuesdays"});
  CHECK(use("forget_memory", {{"fact_id", id}})["change"].text() == "dropped");
}

TEST_CASE_FIXTURE(curator, "MCP takes a number or a list that comes as a string of JSON") {
  remember("Posts are rendered by Hugo");
  remember("Hugo needs the extended build");
  CHECK(use("search_memory", {{"query", "hugo"}, {"limit", "1"}})["results"].items().size() == 1);
  CHECK(use("read_memory", {{"prompt", "posts rendered by Hugo"}, {"file_paths", R"(["a.md"])"}})
            .dump() == has{"Posts"});
}

TEST_CASE_FIXTURE(curator, "MCP searches other projects, names no home, and can be read-only") {
  const auto blog = add_project("blog");
  run({"remember", "Posts are rendered by Hugo"}, "", blog);
  run({"remember", "Hugo drafts are in my drawer", "--scope", "private"}, "", blog);
  CHECK(use("search_memory", {{"query", "hugo"}})["results"].items().empty());
  for (const auto* named : {"blog", "*"}) {
    const auto hits =
        use("search_memory", {{"query", "hugo"}, {"project", named}})["results"].items();
    REQUIRE(hits.size() == 1);
    CHECK(hits[0]["project"].text() == "blog");
  }
  const auto id = remember(format("Fixtures lie in {}/data", home.string()));
  CHECK(use("read_memory", {{"fact_id", id}})["content"].text() == has{"lie in ~/data"});
  for (const auto& reply : {use("read_memory", {{"fact_id", id}}), use("status", {})})
    CHECK_FALSE(contains(reply.dump(), home.string()));

  const strings read_only{"mcp", "--read-only"};
  const auto offered = must(json::parse(run(read_only, R"({"id":1,"method":"tools/list"})")));
  CHECK(offered.dump() == has{"search_memory"});
  for (const auto& each : offered["result"]["tools"].items())
    CHECK(each["annotations"]["readOnlyHint"].boolean() == true);
  CHECK(use("remember", {{"text", "One more"}}, read_only).text() == has{"read-only"});
}

}  // namespace
}  // namespace gitmem::test
