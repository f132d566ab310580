#include "messages/model/agent.hpp"
#include "pipeline/recall/audit.hpp"
#include "pipeline/recall/recall.hpp"
#include "pipeline/shell/output.hpp"
#include "storage/codec/fact_line.hpp"
#include "storage/codec/fact_paths.hpp"
#include "storage/codec/notes.hpp"
#include "storage/indexer/update.hpp"
#include "storage/os/lock.hpp"
#include "storage/state/removals.hpp"
#include "storage/state/usage.hpp"
#include "tests/support/sandbox.hpp"

namespace gitmem::recall {
namespace {

using test::has;
using test::must;

auto count_facts(std::string_view block) {
  return std::ranges::count_if(lines_of(block), [](auto line) { return line.starts_with("- "); });
}

/// A project's memory, asked as a hook asks it.
struct desk {
  test::temp_folder folder;
  fs::path checkout = folder.path() / "shop";
  workspace where{.home = {folder.path() / "umx"},
                  .project = {"shop", checkout},
                  .cwd = checkout,
                  .now = now(),
                  .machine = "box",
                  .branch = "main"};
  fs::path memory = where.repo().root;
  fs::path general = memory / storage::path_of(fact_place{});
  int count = 0;

  void index() const {
    for (const auto kind : all_of<repo_kind>())
      must(storage::update_index({where.repo(kind)}));
  }
  void know(std::vector<fact> facts) {
    for (auto& item : facts) {
      item.id = item.id.empty() ? format("F{:05}", ++count) : item.id;
      must(storage::append_to_file(where.repo(item.place.repo).root / storage::path_of(item.place),
                                   storage::encode_fact(item) + '\n'));
    }
    index();
  }
  answer ask(cue asked) const {
    asked.client = "codex";
    return must(answer_cue(asked, where));
  }
  std::string start(const std::string& session = {}) const {
    return ask({.when = moment::session_start, .session = session}).block;
  }
  std::string prompt(const std::string& text, const std::string& session = {}) const {
    return ask({.session = session, .prompt = text}).block;
  }
  std::string command(const std::string& line, const std::string& session = {}) const {
    return ask({.when = moment::before_tool, .session = session, .tool = "Bash", .command = line})
        .block;
  }
};

const fact make_flags{.text = "Build with `make -j4 WERROR=1`",
                      .kind = fact_kind::rule,
                      .cues = {.commands = {"make"}, .complies = {"make -j4 WERROR=1"}}};

TEST_CASE_FIXTURE(desk, "a prompt brings what bears on it, and chatter brings nothing") {
  know({{.text = "Postgres listens on 5433"},
        {.text = "Never write a new file without a good reason"},
        {.text = "Invoices are immutable", .cues = {.words = {"billing", "refund"}}},
        {.text = "The vault code is 1234", .place = {.scope = fact_scope::project_secret}}});
  CHECK(prompt("where is the database?") == has{"- Postgres listens on 5433 [F00001]"});
  CHECK(prompt("handle a billing refund") == has{"Invoices"});
  CHECK(prompt("thanks, looks good").empty());
  CHECK(prompt("write a function that sorts a list").empty());
  CHECK(prompt("what is the vault code?").empty());
}

TEST_CASE_FIXTURE(desk, "a command's rule comes when it is broken, and only for that command") {
  know({make_flags});
  CHECK(command("cd x && make | tail") == has{"WERROR"});
  CHECK(command("cd x && make -j4 WERROR=1").empty());
  CHECK(command("cd y").empty());
}

TEST_CASE_FIXTURE(desk, "a failure brings its fix") {
  know({{.text = "Start the queue first with `bin/up`",
         .kind = fact_kind::fix,
         .cues = {.errors =
                      shell::error_signatures("Error: broker refused the handshake at 10:41")}}});
  const auto failing = [&](const char* output) {
    return ask({.when = moment::failure, .command = "./go", .output = output}).block;
  };
  CHECK(failing("Error: broker refused the handshake at 11:02") == has{"bin/up"});
  CHECK(failing("Error: no such file").empty());
}

TEST_CASE_FIXTURE(desk, "a file brings its own facts before its folder's") {
  know({{.text = "Amounts are cents", .place = {.scope = fact_scope::folder, .topic = "app"}},
        {.text = "Generated, do not edit",
         .place = {.scope = fact_scope::file, .topic = "app---x.py"}}});
  const auto block = ask({.when = moment::before_tool, .paths = {checkout / "app/x.py"}}).block;
  CHECK(block.find("Generated") < block.find("cents"));
  CHECK(block == has{"cents (in app)"});
  CHECK(command("cd app && wc y.py") == has{"cents"});
  CHECK(ask({.when = moment::before_tool, .paths = {"apple/x.py"}}).block.empty());
  CHECK(start().empty());
}

TEST_CASE_FIXTURE(desk,
                  "a fact is said once, once more at its command, and again after compaction") {
  know({make_flags});
  CHECK(start("s") == has{"WERROR"});
  CHECK(start("s").empty());
  CHECK(prompt("what is WERROR for?", "s").empty());
  CHECK(command("make", "s") == has{"WERROR"});
  CHECK(command("make", "s").empty());
  CHECK(command("make", "other") == has{"WERROR"});
  CHECK(ask({.when = moment::session_start, .session = "s", .after_compaction = true}).block ==
        has{"WERROR"});
}

TEST_CASE_FIXTURE(desk, "being shown is no use, and only a used fact is refreshed") {
  know({make_flags});
  const auto stored = test::read(general);
  const auto later = [&] {
    ask({.when = moment::after_tool, .session = "s", .output = std::string(400'000, 'x')});
    return command("make", "s");
  };
  command("make", "s");
  CHECK(later().empty());
  CHECK(must(storage::usage::read(where.repo())).of("F00001").sessions == 0);
  command("make -j4 WERROR=1", "s");
  CHECK(must(storage::usage::read(where.repo())).of("F00001").sessions == 1);
  for (int refresh = 0; refresh < 3; ++refresh)
    CHECK(later() == has{"WERROR"});
  CHECK(later().empty());
  CHECK(test::read(general) == stored);
}

TEST_CASE_FIXTURE(desk, "restatements are said once, and a contradiction is marked") {
  std::vector<fact> facts;
  for (const auto* form :
       {"Squash {}.", "Always squash {}", "Please squash {}!", "Remember to squash {}",
        "We squash {} here", "SQUASH {}", "Make sure to squash all {}", "Never squash {}"})
    facts.push_back({.text = replace_all(form, "{}", "feature branches")});
  know(facts);
  const auto block = prompt("do we squash feature branches?");
  CHECK(count_facts(block) == 2);
  CHECK(block == has{"conflicts with"});
}

TEST_CASE_FIXTURE(desk, "an open conflict brings both sides") {
  know({{.id = "AAA", .text = "Releases go out on Tuesdays", .conflicts_with = {"BBB"}},
        {.id = "BBB", .text = "Thursday is the day", .conflicts_with = {"AAA"}}});
  const auto block = prompt("when do releases go out?");
  CHECK(block == has{"Tuesdays (conflicts with BBB)"});
  CHECK(block == has{"the day (conflicts with AAA)"});
}

TEST_CASE_FIXTURE(desk, "scopes and conditions decide who is told") {
  know({{.text = "For codex", .place = {.scope = fact_scope::tool, .topic = "codex"}},
        {.text = "For gemini", .place = {.scope = fact_scope::tool, .topic = "gemini"}},
        {.text = "For laptop", .place = {.scope = fact_scope::machine, .topic = "laptop"}},
        {.text = "For spike", .applies_to = {.branch = "spike/*"}},
        {.text = "For last week", .expires = where.now - std::chrono::days{1}},
        {.text = "Indent by two", .subject = "indent", .value = "2"},
        {.text = "Indent by four",
         .place = {repo_kind::user, fact_scope::user},
         .subject = "indent",
         .value = "4"}});
  const auto block = start();
  CHECK(block == has{"For codex"});
  CHECK(block == has{"by two"});
  CHECK(count_facts(block) == 2);
  where.branch = "spike/one";
  CHECK(start() == has{"For spike"});
}

TEST_CASE_FIXTURE(desk, "an anchored fact follows the checkout that asks") {
  know({{.text = "MAX_UPLOAD is 25",
         .anchor = code_anchor{.path = "a.py", .snippet = "MAX_UPLOAD = 25"}},
        {.text = "The kubeconfig is outside", .anchor = code_anchor{.path = "~/.config/x"}}});
  const auto is_said = [&] { return contains(prompt("what is MAX_UPLOAD?"), "25"); };
  test::write(checkout / "a.py", "import os\nMAX_UPLOAD = 25\n");
  CHECK(is_said());
  fs::rename(checkout / "a.py", checkout / "b.py");
  CHECK(is_said());
  test::write(checkout / "b.py", "MAX_UPLOAD = 250\n");
  CHECK_FALSE(is_said());
  fs::remove(checkout / "b.py");
  CHECK_FALSE(is_said());
  CHECK(prompt("where is the kubeconfig?") == has{"outside"});

  where.project.checkout = folder.path() / "branch";
  test::write(where.project.checkout / "a.py", "MAX_UPLOAD = 25\n");
  CHECK(is_said());
}

TEST_CASE_FIXTURE(desk, "an index that is behind says nothing that was edited or forgotten") {
  know({{.text = "Redis is on 6380"}, {.text = "Kafka is on 9093"}, {.text = "Minio is on 9000"}});
  test::write(general, replace_all(test::read(general), "6380", "6381"));
  test::write(memory / config::layout::tombstones, storage::encode_tombstone({.match = "Kafka"}));
  const auto given = ask({.when = moment::session_start});
  CHECK(given.needs_repair);
  CHECK(given.block == has{"Minio"});
  CHECK(count_facts(given.block) == 1);
}

TEST_CASE_FIXTURE(desk, "a hook answers while every lock is held") {
  know({{.text = "Redis is on 6380"}});
  const auto writing = must(storage::lock_file(memory / config::layout::write_lock));
  const auto indexing = must(storage::lock_file(memory / "local/index.lock"));
  const auto given = ask({.prompt = "where is redis?"});
  CHECK(given.block == has{"6380"});
  CHECK_FALSE(given.needs_repair);
}

TEST_CASE_FIXTURE(desk, "a guard refuses every time, also without an index") {
  know({{.text = "Force pushes lose work", .guard = "git push.*--force"},
        {.text = "Never run `rm -rf`"}});
  const cue push{.when = moment::before_tool, .session = "s", .command = "git push --force"};
  CHECK(ask(push).refusal == has{"Force pushes lose work"});
  CHECK_FALSE(ask(push).refusal.empty());
  CHECK(ask({.when = moment::before_tool, .command = "rm -rf x"}).refusal.empty());
  fs::remove(memory / config::layout::index);
  CHECK_FALSE(ask(push).refusal.empty());
}

TEST_CASE_FIXTURE(desk,
                  "a block keeps to the host's limit, ends on a whole fact and counts the rest") {
  std::vector<fact> facts{
      {.text = join(strings(8000, "always deploy"), " "), .strength = 5},
      {.text = format("Always deploy {} early", memory_block_end), .strength = 4}};
  for (int n = 0; n < 400; ++n)
    facts.push_back({.text = format("Always deploy région {} with the blue script", n)});
  know(facts);
  const auto block = ask({.when = moment::session_start, .max_tokens = 100'000}).block;
  const auto lines = lines_of(block);
  CHECK(block.size() <= 9500);
  CHECK(lines.end()[-4].ends_with(']'));
  CHECK(lines.end()[-3] ==
        has{format("({} more left out", std::ssize(facts) - count_facts(block))});
  CHECK(block.find(memory_block_end) == block.rfind(memory_block_end));
  CHECK(prompt("deploy with the blue script").size() <= 1400);
  CHECK(must(injection_block({.prompt = "deploy", .max_tokens = 200}, where)).size() <= 800);
}

TEST_CASE_FIXTURE(desk,
                  "a session starts with the handover, tasks, rules, commands and the digest") {
  test::write(memory / config::layout::handover,
              "# Handover\r\n\r\n## Active context\r\nRefunds are half done\r\n");
  const auto put = [&](const note& item) {
    test::write(memory / storage::path_of(item), storage::encode_note(item));
  };
  put({.id = "N1", .key = "r", .body = "A web shop.", .source = "README.md"});
  put({.id = "N2", .key = "c", .body = "Sign commits.", .source = "CONTRIBUTING.md"});
  put({.id = "N3",
       .kind = note_kind::instructions,
       .key = "a",
       .body = "Loaded anyway.",
       .loaded_by = {"codex"}});
  put({.id = "N4", .kind = note_kind::native_memory, .key = "n", .body = "Likes brevity."});
  know({{.text = "Weak guess", .strength = 2},
        {.text = "Confirmed thing", .strength = 5},
        {.text = "Test with `tox`", .kind = fact_kind::command},
        {.text = "Never rebase", .kind = fact_kind::rule},
        {.text = "Shipped already", .task = task_status::resolved},
        {.text = "Finish the export", .task = task_status::open}});
  const auto block = start();
  std::size_t at = 0;
  for (const auto* part :
       {"Refunds", "Open task: Finish", "rebase", "tox", "Confirmed", "Weak", "brevity"})
    REQUIRE_MESSAGE((at = block.find(part, at)) != std::string::npos, part, block);
  for (const auto* unsaid : {"Loaded", "Shipped", "Sign", "web shop"})
    CHECK(block != has{unsaid});
}

fact dreamed(fact_kind kind, std::string text, const char* by = "seen:rule") {
  return {.text = std::move(text),
          .kind = kind,
          .source = source_type::user_prompt,
          .from = {.extracted_by = by}};
}

TEST_CASE_FIXTURE(desk, "what the agent's own instruction file says is not said again") {
  const note own{.id = "N1",
                 .kind = note_kind::instructions,
                 .key = "a",
                 .body = "- Run `make check` first.\n- Never rebase shared branches here.",
                 .loaded_by = {"codex"}};
  test::write(memory / storage::path_of(own), storage::encode_note(own));
  know({dreamed(fact_kind::rule, "Never rebase shared branches."),
        dreamed(fact_kind::rule, "Always sign commits."),
        dreamed(fact_kind::command, "Check with `make check`.")});
  CHECK(count_facts(start()) == 1);
  CHECK(start() == has{"sign commits"});
}

TEST_CASE_FIXTURE(desk, "a mistake stands in the opening block once it has happened twice") {
  auto once = dreamed(fact_kind::fix, "`cat -A` fails with \"illegal option\".", "seen:fix");
  auto twice = dreamed(fact_kind::fix, "`gh pr diff --stat` fails.", "seen:fix");
  once.support = {{"a"}};
  twice.support = {{"a"}, {"b"}};
  once.confidence = twice.confidence = 0.67;
  know({once, twice});
  CHECK(start() == has{"--stat"});
  CHECK(start() != has{"cat -A"});
  CHECK(prompt("show me the stat of the pr diff with gh").empty());
}

TEST_CASE_FIXTURE(desk, "a dreamed fact needs more than a word in common with a prompt") {
  know({dreamed(fact_kind::rule,
                "Asked in 3 sessions: \"get the billing migration approved first\""),
        dreamed(fact_kind::environment, "The shop's Grafana is at grafana.example.org.")});
  for (const auto* idle :
       {"approved", "rename the shop", "see https://example.org/grafana/billing/plan",
        "it broke\n```\ngrafana billing migration\n```"})
    CHECK_MESSAGE(prompt(idle).empty(), std::string{idle});
  CHECK(prompt("draft a billing migration") == has{"approved first"});
  CHECK(prompt("where is grafana?") == has{"grafana.example.org"});
}

TEST_CASE_FIXTURE(desk, "what an earlier release dreamed is said only if it clears today's bar") {
  know({dreamed(fact_kind::rule, "Bug report only.", "dream:rule"),
        dreamed(fact_kind::finding, "The total was rounded twice.", "dream:finding"),
        dreamed(fact_kind::rule, "From now on, always sign commits.", "dream:rule")});
  CHECK(count_facts(start()) == 1);
  CHECK(start() == has{"sign commits"});
  CHECK(prompt("why was the total rounded twice?").empty());
  CHECK(must(injection_block({}, where)) != has{"Bug report"});
}

TEST_CASE_FIXTURE(desk, "a fact is withheld while what it names is gone from the checkout") {
  auto item = dreamed(fact_kind::command, "Lint with `npm run tidy`.");
  item.cues.needs = {"package.json#\"tidy\""};
  know({item});
  test::write(checkout / "package.json", R"({"scripts": {"tidy": "eslint"}})");
  CHECK(start() == has{"tidy"});
  test::write(checkout / "package.json", R"({"scripts": {"tidy:all": "eslint"}})");
  CHECK(start().empty());
}

TEST_CASE_FIXTURE(desk, "a rule without a kind is found among any number of other facts") {
  std::vector<fact> facts{{.text = "Always deploy with the blue script"}};
  for (int n = 0; n < 200; ++n)
    facts.push_back({.text = format("Table ledger{} is partitioned by month", n)});
  know(facts);
  CHECK(count_facts(start()) == 1);
  CHECK(start() == has{"blue script"});
}

TEST_CASE_FIXTURE(desk, "what the agent did before it was told, or was asked to, is no use") {
  know({make_flags});
  command("make -j4 WERROR=1", "before");
  start("before");
  command("make -j4 WERROR=1", "before");
  start("asked");
  prompt("run make -j4 WERROR=1", "asked");
  command("make -j4 WERROR=1", "asked");
  CHECK(must(storage::usage::read(where.repo())).of("F00001").sessions == 0);
}

TEST_CASE_FIXTURE(desk, "a subagent gets the open tasks and what its parent worked with") {
  know({{.text = "Redis is on 6380"},
        {.text = "Kafka is on 9093"},
        {.text = "Finish the export", .task = task_status::open}});
  prompt("where is redis?", "parent");
  const auto block =
      ask({.when = moment::subagent_start, .session = "child", .parent_session = "parent"}).block;
  CHECK((contains(block, "6380") && contains(block, "export") && !contains(block, "9093")));
}

TEST_CASE_FIXTURE(desk, "procedures and skills come by their triggers") {
  test::write(memory / "procedures/m.md",
              "# Migrate\n## Triggers\n- command: `alembic (up|down)grade`\n- pattern: `(`\n"
              "- file: `db/*.sql|x.py`\n## Steps\n1. Take a snapshot.\n");
  test::write(
      memory / "skills/db.md",
      "# DB\n## Triggers\n- pattern: `slow query`\n## Retrieval\n- load: facts/topics/pg.md\n"
      "- load: local/secret/pg.md\n- search: vacuum\n- hint: Check the pool\n");
  test::write(memory / "skills/old.md",
              "# Old\nskill_status: retired\n## Retrieval\n- hint: Outdated\n");
  know({{.text = "Listens on 5433", .place = {.topic = "pg"}},
        {.text = "Vacuum runs nightly"},
        {.text = "Hush", .place = {.scope = fact_scope::project_secret, .topic = "pg"}}});
  CHECK(command("alembic upgrade head") == has{"Take a snapshot."});
  CHECK(ask({.when = moment::before_tool, .paths = {"db/old/1.sql"}}).block == has{"snapshot"});
  for (const auto* text : {"a Slow Query again", "try @skill:db."}) {
    const auto block = prompt(text);
    CHECK((contains(block, "pool") && contains(block, "5433") && contains(block, "Vacuum") &&
           !contains(block, "Hush")));
  }
  CHECK(prompt("@skill:old (").empty());
  const auto audited = test::read(memory / audit_log);
  CHECK(must(json::parse(lines_of(audited).back()))["skill"].text() == "db");
}

}  // namespace
}  // namespace gitmem::recall
