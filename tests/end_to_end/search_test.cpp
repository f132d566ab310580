#include "tests/support/sandbox.hpp"

namespace gitmem {
namespace {

using test::has;
using test::sandbox;

void collect(const sandbox& box, const std::string& id, const std::string& tool,
             const strings& turns) {
  const auto time = id.substr(0, 10) + "T10:00:00Z";
  auto lines = json::object({{"_meta", json::object({{"started", time}})}}).dump() + '\n';
  for (const auto& text : turns)
    lines += json::object({{"role", "user"}, {"content", text}, {"ts", time}}).dump() + '\n';
  box.run({"collect", "--tool", tool, "--format", "jsonl", "--session-id", id}, lines);
}

TEST_CASE_FIXTURE(sandbox, "any text can be stored, found and asked for") {
  const std::map<std::string, strings> cases{
      {"重跑gen-itgc后悬空引用清零", {"悬空", "itgc", "空"}},
      {"デプロイの前にキャッシュを消す 배포하기 전에", {"キャッシュ", "배포"}},
      {"The café builds as C++ only", {"CAFE", "C++"}},
      {"Call parseInvoiceDate in billing_utils.py", {"invoice dates", "billing_utils", "invocie"}},
      {"Each worktree has a pre-edit hook", {"work tree", "preedit"}},
      {"Postgres can't be NEAR a:b", {"database", "can't", "NEAR", "a:b"}}};
  for (const auto& [text, queries] : cases)
    remember(text);
  for (const auto& [text, queries] : cases)
    for (const auto& query : queries)
      CHECK_MESSAGE(run({"search", query}) == has{text}, query);
  for (const auto* query : {"\"hi", "(x", "*", "x AND", "\xFF\xFE", "\"\"", ""})
    CHECK(run_json({"search", query}).is_array());
}

TEST_CASE_FIXTURE(sandbox, "phrases, filters and configured synonyms narrow and widen a search") {
  const auto rule = remember("Drain the blue queue first", {"--kind", "rule"});
  const auto mine = remember("The queue is blue", {"--scope", "user"});
  const auto ids = [&](strings arguments) {
    arguments.insert(arguments.begin(), "search");
    strings found;
    for (const auto& hit : run_json(arguments).items())
      found.push_back(hit["fact_id"].text());
    return found;
  };
  CHECK(ids({"blue queue"}).size() == 2);
  CHECK(ids({"\"blue queue\""}) == strings{rule});
  CHECK(ids({"queue", "--kind", "rule"}) == strings{rule});
  CHECK(ids({"queue", "--scope", "user"}) == strings{mine});
  CHECK(ids({"queue", "--until", "yesterday"}).empty());
  CHECK(call({"search", "queue", "--since", "soon"}).exit_code == 2);
  CHECK(run_json({"search", "drained"}).items().at(0)["marked"].text() == has{"**Drain** the"});

  CHECK(ids({"flush"}).empty());
  run({"config", "set", "search.synonyms", R"(["flush, drain"])"});
  CHECK(ids({"flush"}) == strings{rule});
}

TEST_CASE_FIXTURE(sandbox, "turns are ranked with their neighbours, speakers and dates") {
  collect(*this, "2026-01-05-a", "codex",
          {"Ana: Which broker did you pick?", "Bo: RabbitMQ, in the end.", "Ana: Fine."});
  collect(*this, "2026-03-09-b", "gemini", {"Ana: The broker is down.", "Ana: Lunch?"});
  const auto first = [&](const strings& arguments) { return run_json(arguments).items().at(0); };
  CHECK(first({"search", "--raw", "what did Bo pick?"})["event"].integer() == 1);
  CHECK(first({"search", "--sessions", "the broker in January 2026"})["session_id"].text() ==
        "2026-01-05-a");
  CHECK(first({"search", "--sessions", "the broker on 9 March 2026"})["session_id"].text() ==
        "2026-03-09-b");
  CHECK(run_json({"search", "--raw", "broker", "--agent", "gemini"}).items().size() == 1);
  CHECK(run({"search", "--all", "lunch"}).starts_with("2026-03-09-b [user] (score="));
}

TEST_CASE_FIXTURE(sandbox, "search repairs an index that is damaged in the middle") {
  remember("Carts expire daily");
  const auto file = memory / config::layout::index;
  auto bytes = test::read(file);
  const auto page = bytes.find("Carts expire daily") / 4096 * 4096;
  test::write(file, bytes.replace(page, 4096, 4096, 'x'));
  CHECK(run({"search", "cart"}) == has{"Carts expire daily"});
}

TEST_CASE_FIXTURE(sandbox, "inject prints the UMX block, expands a fact and explains itself") {
  const auto port = remember("Postgres listens on 5433", {"--topic", "postgres"});
  const auto other = remember("Good tests are short");
  const auto block = run({"inject", "--prompt", "which postgres port?"});
  CHECK(block.starts_with("# UMX Memory\n"));
  CHECK(block == has{"## Facts\n### postgres\n<!-- retrieval_fidelity: lexical source: "
                     "facts/topics/postgres.md strength: 5 -->\n- Postgres listens on 5433 [id:" +
                     port});
  CHECK_FALSE(contains(block, other));
  CHECK(run({"inject"}) == has{"retrieval_fidelity: fallback"});
  CHECK(run({"inject", "--prompt", "postgres", "--expand-fact", other}) == has{"status:stable]"});

  const auto audited = test::read(memory / "local/injection-audit.jsonl");
  CHECK(audited == has{R"("reason":"keyword:postgr)"});
  const auto explained = run_json({"inject", "--explain", "--prompt", "a good postgres port"});
  CHECK(explained["said"].items().at(0)["fact_id"].text() == port);
  CHECK(explained["near_misses"].items().at(0)["omission"].text() == "too weak a match");
  CHECK(test::read(memory / "local/injection-audit.jsonl") == audited);
}

TEST_CASE_FIXTURE(sandbox, "skill test lists what a skill resolves to") {
  remember("Postgres listens on 5433", {"--topic", "postgres"});
  test::write(
      memory / "skills/db.md",
      "# Debugging\n## Retrieval\n- load: facts/topics/postgres.md\n- load: facts/topics/no.md\n"
      "- load: ../other/facts/topics/x.md\n- link: elsewhere\n");
  const auto shown = run({"skill", "test", "--name", "db"});
  CHECK(shown ==
        has{"5433\nHints:\nMissing paths:\n- facts/topics/no.md\nBlocked paths:\n- ../other"});
  CHECK(shown == has{"Unsupported directives:\n- link: elsewhere"});
  CHECK(call({"skill", "test", "--name", "web"}).err == has{"choose from db"});
}

}  // namespace
}  // namespace gitmem
