#include "tests/support/coder.hpp"

namespace gitmem::test {
namespace {

TEST_CASE_FIXTURE(coder, "a question's form decides which kind of answer leads") {
  commit("feat: retry webhooks", {{"app/webhook.py", "\"\"\"Delivers webhooks.\"\"\"\n"}});
  commit("fix: stop webhooks from arriving twice", {{"app/queue.py", "1"}});
  run({"add-decision", "Sign webhooks with HMAC", "--context", "Shops cannot pin certificates",
       "--importance", "HIGH"});
  run({"add-anti", "Sending webhooks inside a transaction", "--rule", "Queue them"});
  const auto first = [&](const std::string& question) {
    return run_json({"query", question}).items().at(0);
  };
  CHECK(first("what changed in webhooks")["kind"].text() == "commit");
  CHECK(first("why webhooks")["kind"].text() == "decision");
  CHECK(first("where are webhooks handled")["id"].text() == "app/webhook.py");
  CHECK(first("how did we fix webhooks arriving twice")["text"].text() == has{"fix: stop"});
  CHECK(first("what should I avoid")["kind"].text() == "anti-pattern");
  CHECK(first("what changed today")["text"].text() == has{"fix: stop"});
  CHECK(first("certificates")["relevance"].number().value() <= 1);
  CHECK(run_json({"query", "\"twice webhooks\" OR ("}).items().empty());
  CHECK(column({"decisions"}, "context") == "Shops cannot pin certificates");
  CHECK(read(memory / "facts/topics/anti-patterns.md") == has{"Queue them"});
  CHECK(run({"status"}) ==
        has{R"("feature_count":1,"file_count":2,"decision_count":1,"anti_pattern_count":1)"});
  CHECK(
      run({"mcp"},
          R"({"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"query","arguments":{"query":"why HMAC"}}})"
          "\n") == has{"Sign webhooks"});
}

TEST_CASE_FIXTURE(
    coder, "files are found by purpose, names and synonyms, in the folders and repos named") {
  add_project("billing", {{"tax.go", "// Package tax computes VAT.\npackage tax\n"}});
  commit("Begin", {{"src/a.py", "# Throttles clients.\n"},
                   {"src/b.ts", "export function renderInvoice() {}\n"},
                   {"old/c.py", "# Throttles too.\n"},
                   {".gitmem.yaml", "src_dirs: [./src/]\nsynonyms:\n  bremse: [throttle]\n"}});
  CHECK(column({"files"}, "purpose") == "Throttles clients.\nB: defines renderInvoice");
  CHECK(column({"file-for", "bremse"}, "path") == "src/a.py");
  CHECK(column({"file-for", "invoices"}, "path") == "src/b.ts");
  commit("Widen", {{".gitmem.yaml", ""}});
  run({"config", "set", "git.extra_repos", R"([{"path": "../billing", "name": "bills"}])"});
  CHECK(column({"file-for", "VAT"}, "repo") == "bills");
  run({"config", "set", "git.file_extensions", R"([".ts"])"});
  CHECK(column({"files"}, "path") == "src/b.ts");
}

TEST_CASE_FIXTURE(coder, "an anti-pattern is said before the command or the edit that repeats it") {
  run({"add-anti", "Running `git push --force`", "--rule", "Use `git push --force-with-lease`"});
  run({"add-anti", "Parsing input with `eval()`", "--rule", "Use json.loads"});
  const auto before = [&](const char* key, const char* value) {
    return hook("pre-tool-use",
                {{"tool_name", "Tool"}, {"tool_input", json::object({{key, value}})}});
  };
  CHECK(before("command", "git push origin main --force") == has{"force-with-lease"});
  CHECK(before("command", "git push -f") == has{"force-with-lease"});
  CHECK(before("command", "git push --force-with-lease").empty());
  run({"add-anti", "Skipping the checks with `--no-verify`"});
  CHECK(before("command", "git commit -nm wip") == has{"Skipping the checks"});
  CHECK(before("command", "git push -n").empty());
  write(memory / "procedures/wipe.md",
        "# Wipe\n## Triggers\n- command: `compose down.*--volumes`\n## Steps\n1. Dump it first\n");
  CHECK(before("command", "docker compose down -v") == has{"Dump it first"});
  CHECK(before("new_string", "rows = eval(body)") == has{"json.loads"});
  CHECK(before("new_string", "rows = literal_eval(body)").empty());
}

TEST_CASE_FIXTURE(coder, "blame says where a shallow history ends, and ties nothing to that") {
  commit("Add tax", {{"tax.py", "old = 1\n"}});
  const auto edge = commit("Print labels", {{"label.py", "x\n"}});
  const auto newest = commit("Round tax", {{"tax.py", "old = 1\nnew = 2\n"}});
  const auto origin = root / project.filename();
  fs::rename(project, origin);
  git(root, {"clone", "-q", "--depth=2", "file://" + origin.string(), project});
  run({"add-decision", "Use the thermal printer", "--commit", edge});
  const auto line = [&](const char* role, const std::string& content) {
    return json::object({{"ts", iso_time(now())}, {"role", role}, {"content", content}}).dump() +
           '\n';
  };
  write(memory / "sessions/2026/01/2026-01-02-a.jsonl",
        R"({"_meta":{"session_id":"2026-01-02-a","tool":"codex"}})"
        "\n" +
            line("user", "The warehouse needs labels") +
            line("tool_result", format("[main {}] Print labels", edge.substr(0, 7))));
  CHECK(run({"show", edge}) == has{"The warehouse needs labels"});
  CHECK(run({"show", edge}) == has{"history ends there"});

  const auto old = run_json({"blame", "tax.py:1"});
  CHECK(old["history_ends_at"].text() == edge);
  CHECK(old["request"].is_null());
  CHECK(old["facts"].items().empty());
  CHECK(run({"blame", "tax.py:1"}) == has{"history ends there"});
  CHECK(run_json({"blame", "label.py"})["request"].is_null());
  const auto recent = run_json({"blame", "tax.py:2"});
  CHECK(recent["commit"]["hash"].text() == newest);
  CHECK(recent["history_ends_at"].is_null());
  CHECK(recent["other_commits"].items().empty());

  git(project, {"fetch", "-q", "--depth=4"});
  CHECK(run_json({"blame", "tax.py:1"})["history_ends_at"].is_null());
}

TEST_CASE_FIXTURE(coder, "blame joins a line to its commit, its request and what bears on it") {
  const auto hash = commit("Round tax per line", {{"tax.py", "import math\ntax = round(x)\n"}});
  const auto time = iso_time(now() - std::chrono::seconds{30});
  const auto line = [&](const char* role, json::members fields) {
    fields.insert(fields.end(), {{"ts", time}, {"role", role}});
    return json::object(fields).dump() + '\n';
  };
  run({"add-decision", "Follow the tax office's rounding", "--commit", "HEAD"});
  run({"add-anti", "Summing floats in tax.py"});
  remember("Labels are printed at noon");
  write(memory / "sessions/2026/01/2026-01-02-a.jsonl",
        R"({"_meta":{"session_id":"2026-01-02-a","tool":"codex"}})"
        "\n" +
            line("user", {{"content", "The auditor wants tax rounded on each line"}}) +
            line("tool_use", {{"content", "+tax = round(x)"},
                              {"action", "edit"},
                              {"paths", strings{project / "tax.py"}}}) +
            line("user", {{"content", "ok, commit it"}}) +
            line("tool_result",
                 {{"content", format("[main {}] Round tax per line", hash.substr(0, 7))}}));
  commit("Format code", {{"tax.py", "import math\ntax = round( x )\n"}});

  const auto told = run_json({"blame", "tax.py:2"});
  CHECK(told["commit"]["skipped"].text() == "a format commit");
  CHECK(told["before_the_noise"]["hash"].text() == hash);
  CHECK(told["request"].text() == "The auditor wants tax rounded on each line");
  CHECK(told["facts"].items().size() == 2);
  CHECK(run({"show", hash}) == has{"2026-01-02-a (codex, which made the commit)"});
  CHECK(run({"why", told["facts"].items().at(0)["fact_id"].text()}) == has{hash.substr(0, 7)});

  commit("Move the tax", {{"tax.py", ""}, {"app/vat.py", "import math\ntax = round( x )\n"}});
  const auto moved = run_json({"blame", "app/vat.py:2"});
  CHECK(moved["request"].text() == told["request"].text());
  CHECK(moved["facts"].items().size() == 2);
  CHECK(run({"blame", "app/vat.py"}) == has{"Round tax per line"});

  write(project / "tax.py", "new\n");
  git(project, {"add", "tax.py"});
  CHECK(run({"blame", "tax.py:1"}) == has{"not committed yet"});
  CHECK(call({"blame", "tax.py:9"}).err == has{"has no line 9"});
  CHECK(call({"blame", "none.py"}).err == has{"has no file"});
  CHECK(call({"remember", "x y", "--commit", "nothing"}).err == has{"names no commit"});
}

TEST_CASE_FIXTURE(coder,
                  "the code map and a brief are committed, and a dream sees the brief drift") {
  commit("Add carts", {{"app/cart.py", "\"\"\"Holds items.\"\"\"\nimport os\ndef main(): pass\n"}});
  const auto map =
      must(json::parse(read(std::string{trim(run({"codemap"}))})))["modules"]["app/cart.py"];
  CHECK(
      map.dump() ==
      R"({"path":"app/cart.py","entry_points":["app/cart.py::main"],"exports":["main"],"imports":["os"],"module_name":"app.cart"})");
  run({"add-decision", "Keep app/cart.py free of SQL"});
  remember("app/cart.py is to be sold", {"--scope", "private"});
  const auto brief = run({"onboarding", "app/"});
  for (const auto* part : {"Holds items.", "free of SQL", "Add carts"})
    CHECK(brief == has{part});
  CHECK_FALSE(contains(brief, "sold"));
  CHECK(read(memory / "codebase/onboarding/app.md") == has{"drift_hash"});

  const auto drifts = [&] {
    return contains(run({"dream", "--force", "--json"}), "onboarding-drift");
  };
  CHECK_FALSE(drifts());
  write(project / "app/cart.py", "changed\n");
  CHECK(drifts());
  CHECK(run_json({"onboarding", "app"})["had_drifted"].boolean() == true);
  CHECK_FALSE(drifts());
}

TEST_CASE_FIXTURE(coder, "docs-for falls back along the dots") {
  CHECK(call({"docs-for", "a"}).err == has{"no docs registry"});
  write(project / "docs/registry.yaml",
        "task_type_docs:\n  backend: {docs: [b.md]}\n  backend.api: {docs: [api.md]}\n");
  CHECK(run_json({"docs-for", "Backend.API.auth"})["matched"].text() == "backend.api");
  CHECK(run({"docs-for", "backend.db"}) == has{"b.md"});
  CHECK(call({"docs-for", "ui"}).err == has{"backend, backend.api"});
}

}  // namespace
}  // namespace gitmem::test
