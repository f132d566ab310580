#include "config/paths.hpp"
#include "pipeline/encoder/models.hpp"
#include "tests/support/dreamer.hpp"
#include "tests/support/models.hpp"
#include "tests/support/scripted_server.hpp"

// Search by meaning with a model in the engine, through the real program.
namespace gitmem::test {
namespace {

struct model_user : dreamer {
  fs::path models = config::home{umx}.models();

  /// Finds the model downloaded already.
  std::string get(const std::string& nickname) const {
    const auto file = published_model_file(nickname);
    fs::create_directories(models);
    fs::copy_file(file, models / file.filename());
    return call({"model", "get", nickname}).err;
  }

  std::string first(const strings& arguments, std::string_view key) const {
    const auto found = run_json(arguments).items();
    return found.empty() ? "" : found.front()[key].text();
  }

  void commit(const std::string& message, const std::string& path, std::string_view text) const {
    write(project / path, text);
    git(project, {"add", "-A"});
    git(project, {"commit", "-q", "-m", message});
  }

  std::string call_tool(const std::string& tool, const json::members& arguments) const {
    const auto params = json::object({{"name", tool}, {"arguments", json::object(arguments)}});
    return run(
        {"mcp"},
        json::object({{"jsonrpc", "2.0"}, {"id", 1}, {"method", "tools/call"}, {"params", params}})
                .dump() +
            '\n');
  }
};

TEST_CASE_FIXTURE(model_user, "one command downloads the model and has search use it") {
  remember("Invoices are rendered as PDF files every night.");
  remember("The staging server is restarted on Sundays.");
  CHECK(run({"search", "printable receipts"}).empty());
  CHECK_FALSE(fs::exists(models));

  for (const auto* name : {"HF_ENDPOINT", "SSL_CERT_FILE", "https_proxy", "HTTPS_PROXY"})
    if (const char* value = std::getenv(name))
      env.variables[name] = value;
  const auto got = run_json({"model", "get"});
  CHECK(got["model"].text() == "all-MiniLM-L6-v2");
  CHECK(read(got["path"].text()) == read(published_model_file("english")));
  CHECK_FALSE(fs::exists(models / "download"));
  const auto found = call({"search", "printable receipts"});
  CHECK(found.out == has{"Invoices"});
  CHECK(found.out != has{"staging"});
  CHECK(found.err.empty());
  CHECK(call({"model", "get"}).err != has{"Downloading"});
}

TEST_CASE_FIXTURE(model_user, "a download that goes wrong leaves nothing, and changes nothing") {
  scripted_reply reply;
  std::string cause = "checksum";
  SUBCASE("other bytes") {
    reply.body = "{}";
  }
  SUBCASE("too many bytes") {
    reply.body.resize(1 << 20);
  }
  SUBCASE("a refusal") {
    reply.status = 403;
    cause = "answered 403";
  }
  SUBCASE("a broken connection") {
    reply = {.body = std::string(600, 'x'), .is_cut_off = true};
    cause = "cannot download";
  }
  const scripted_server hub{[&](const heard_request& request) {
    return request.path == "/file"
               ? reply
               : scripted_reply{.status = 302, .headers = {{"Location", "/file"}}};
  }};
  env.variables["HF_ENDPOINT"] = hub.url() + '/';
  const auto ended = call({"model", "get"});
  CHECK(ended.exit_code == 1);
  CHECK(ended.err == has{cause});
  CHECK(hub.heard().at(0).path == has{std::string{encoder::published_models().front().revision}});
  CHECK(storage::list_files(models, "", storage::depth::recursive) == strings{"download.lock"});
  CHECK(run({"config", "get", "search.backend"}) == has{"fts5"});
}

TEST_CASE_FIXTURE(model_user,
                  "a model is taken from a folder, and another's vectors are not used") {
  remember("Carts become orders.");
  save_tiny_model(root / "my model");
  CHECK(call({"model", "get", root / "my model/"}).err == has{"2 vectors, 2 of them new"});
  CHECK(call({"model", "get", "../../my model"}).err == has{"0 of them new"});
  save_tiny_model(root / "my model", 2);
  CHECK(call({"model", "get", root / "my model"}).err == has{"2 of them new"});
  CHECK(call({"model", "get", "bge-large"}).err == has{"multilingual"});
  become_agent();
  CHECK(call({"model", "get"}).err == has{"only a person"});
}

TEST_CASE_FIXTURE(model_user, "with a damaged model, search is lexical and says why") {
  remember("Carts become orders.");
  save_tiny_model(root / "tiny");
  run({"model", "get", root / "tiny"});
  fs::resize_file(models / "tiny.model", 9000);
  for (const auto* command : {"search", "query"}) {
    const auto found = call({command, "carts"});
    CHECK(found.exit_code == 0);
    CHECK(found.out == has{"Carts become orders."});
    CHECK(found.err == has{"is damaged; `gitmem model get"});
  }
  CHECK(call({"doctor"}).out == has{"is damaged"});
  say("2026-03-01-codex-a", "From now on, never use floats for money.");
  dream();
  CHECK(listed() == has{"floats"});
}

TEST_CASE_FIXTURE(model_user, "facts, sessions, episodes, files and commits are found by meaning") {
  remember("My laptop has a broken screen.", {"--scope", "private"});
  commit("Stop the crash when memory runs out", "src/redact.py",
         "\"\"\"Removes secrets and tokens from text.\"\"\"\n");
  commit("Draw the sales chart", "src/chart.py", "\"\"\"Draws a bar chart of sales.\"\"\"\n");
  say("2026-03-01-codex-a", "Customers are charged twice when they pay by credit card.", 3);
  say("2026-03-01-codex-a", "The handler ran again after a timeout.", 3, event_role::assistant);
  say("2026-03-02-codex-b", "Make the footer of the home page darker.", 2);
  get("english");

  CHECK(first({"search", "notebook display damage"}, "text") == has{"laptop"});
  CHECK(first({"search", "--raw", "duplicate billing"}, "snippet") == has{"charged twice"});
  CHECK(first({"search", "--raw", "fooyer"}, "snippet") == has{"footer"});
  CHECK(first({"search", "--sessions", "duplicate billing"}, "session_id") == has{"codex-a"});
  CHECK(run({"search", "--raw", "duplicate billing", "--agent", "amp"}).empty());
  CHECK(run({"search", "--raw", "\"duplicate billing\""}).empty());
  CHECK(first({"file-for", "hide confidential passwords"}, "path") == "src/redact.py");
  CHECK(run({"query", "RAM exhaustion"}) == has{"memory runs out"});
  CHECK(call_tool("search_memory", {{"query", "duplicate billing"}}) == has{"charged twice"});
  CHECK(run({"search", "volcanoes of Iceland"}).empty());
}

TEST_CASE_FIXTURE(model_user, "each text is embedded once, and a purge takes its vectors along") {
  remember("Orders live in Postgres.");
  say("2026-03-01-codex-a", "Customers are charged twice.", 3);
  get("english");
  CHECK(call({"rebuild-index", "--embeddings"}).err == has{" 0 of them new"});
  remember("Refunds go through Stripe.");
  CHECK(call({"rebuild-index", "--embeddings"}).err == has{" 1 of them new"});
  say("2026-03-01-codex-a", "Now make the footer darker.", 3);
  CHECK(run({"search", "--raw", "page bottom colour"}) == has{"footer"});

  run({"purge", "--session", "2026-03-01-codex-a"});
  CHECK(storage::list_files(memory / "local/vectors", ".bin").empty());
  CHECK(run({"search", "--raw", "duplicate billing"}).empty());
}

TEST_CASE_FIXTURE(model_user, "the work after a hook embeds what is new") {
  get("english");
  remember("Orders live in Postgres.");
  say("2026-03-01-codex-a", "Customers are charged twice.", 3);
  run({"hooks", "claude-code", "session-start"},
      json::object({{"cwd", project.string()}, {"source", "startup"}}).dump());
  settle();
  CHECK(call({"rebuild-index", "--embeddings"}).err == has{" 0 of them new"});
}

TEST_CASE_FIXTURE(model_user, "sessions and code never go to a server") {
  const scripted_server server{[](const heard_request& request) {
    const auto data = json::array(request.payload()["input"].items(), [](const json&) {
      return json::object({{"embedding", json::array({1.0, 0.0})}});
    });
    return scripted_reply{.body = json::object({{"data", data}}).dump()};
  }};
  run({"config", "set", "search.backend", "hybrid"});
  run({"config", "set", "search.embedding.provider", "local"});
  run({"config", "set", "search.embedding.api_base", server.url()});
  remember("Orders live in Postgres.");
  commit("Feed the quokka", "src/quokka.py", "# The quokka.\n");
  say("2026-03-01-codex-a", "Fix the header, and make sure to update the quokka changelog", 3);
  dream();
  run({"query", "orders"});
  run({"search", "--raw", "quokka"});
  run({"rebuild-index", "--embeddings"});
  REQUIRE_FALSE(server.heard().empty());
  for (const auto& request : server.heard())
    CHECK(request.body != has{"quokka"});
}

TEST_CASE_FIXTURE(model_user, "the multilingual model finds English facts from other languages") {
  remember("The database connection times out after thirty seconds.");
  remember("Run the tests before each commit.");
  remember("Prices are stored as integer cents.");
  get("multilingual");
  CHECK(first({"search", "数据库连接超时"}, "text") == has{"database"});
  CHECK(first({"search", "コミットの前にテストを実行する"}, "text") == has{"tests"});
  CHECK(first({"search", "가격은 어떻게 저장되나요"}, "text") == has{"Prices"});
}

TEST_CASE_FIXTURE(model_user, "eval uses the model unless it is told not to") {
  write(root / "cases.json", R"([{"id": "a", "question": "printable receipts",
    "supporting_fact_ids": ["x"], "facts": [{"fact_id": "x", "text": "Invoices are PDF files."},
                                            {"fact_id": "y", "text": "Deploy on Sundays."}]}])");
  get("english");
  const auto report = run_json({"eval", "retrieval", "--cases", root / "cases.json"});
  CHECK(report["method"]["encoder"].text() == "all-MiniLM-L6-v2");
  CHECK(report["passed"].count() == 1);
  CHECK(call({"eval", "retrieval", "--cases", root / "cases.json", "--lexical"}).exit_code == 1);
  CHECK(fs::exists(models / "all-MiniLM-L6-v2.model"));
}

}  // namespace
}  // namespace gitmem::test
