#include <random>

#include "frontends/setup/blocks.hpp"
#include "frontends/setup/entries.hpp"
#include "frontends/setup/json_text.hpp"
#include "storage/os/files.hpp"
#include "tests/support/sandbox.hpp"

namespace gitmem::test {
namespace {

using setup::block_kind;
using setup::json_text;

const auto plain = setup::launcher::typed("gitmem");

const config::client& tool(std::string_view name) {
  return *config::find_client(name);
}

/// Settings as people write them: any spacing, comments and trailing commas.
class messy_json {
 public:
  explicit messy_json(unsigned seed) : random_{seed} {}

  std::string object(int depth) {
    std::string text = "{";
    const auto count = 1 + random_() % 3;
    for (std::size_t n = 0; n < count; ++n)
      text += format("{}\"k{}\":{}{}{}", gap(), n, gap(), value(depth),
                     n + 1 < count ? gap() + ',' : pick({"", "", ","}));
    return text + gap() + '}';
  }

 private:
  std::string pick(const strings& options) { return options[random_() % options.size()]; }
  std::string gap() { return pick({"", " ", "\n  ", "\n\t", " /* a, } */ ", " // \"b\" ]\n"}); }
  std::string value(int depth) {
    return depth > 0 && random_() % 2 == 0
               ? object(depth - 1)
               : pick({"1", "null", "[1, {}, ]", R"("http://x/*y*/")", R"("q\"}\\")"});
  }

  std::mt19937 random_;
};

sandbox::files files_in(const fs::path& home) {
  sandbox::files found;
  for (const auto& path : storage::list_files(home, "", storage::depth::recursive))
    if (!path.starts_with(".umx/"))
      found[path] = read(home / path);
  return found;
}

void install_agents(const sandbox& box) {
  for (const auto& each : config::all_clients())
    must(storage::make_folders(each.settings_folder(box.env)));
}

TEST_CASE("erasing what was set gives the text back, byte for byte") {
  for (unsigned seed = 0; seed < 300; ++seed) {
    auto text = messy_json{seed}.object(2);
    if (seed % 3 == 0)
      text = "\xEF\xBB\xBF" + replace_all(text, "\n", "\r\n");
    CAPTURE(text);
    auto settings = must(json_text::parse(text));
    const auto theirs = settings.at({"k0"}).dump();
    must(settings.set({"a", "b"}, "c"));
    must(settings.append({"list"}, 1));
    must(settings.append({"list"}, 2));
    const auto again = must(json_text::parse(settings.text()));
    CHECK(again.at({"a", "b"}).text() == "c");
    CHECK(again.at({"list"}).dump() == "[1,2]");
    CHECK(again.at({"k0"}).dump() == theirs);

    settings.erase({"a", "b"});
    settings.erase({"list", 0U});
    settings.erase({"list", 0U});
    CHECK(settings.text() == text);
  }
}

TEST_CASE("any member can be erased, and the rest stays") {
  for (unsigned seed = 0; seed < 300; ++seed) {
    const auto text = messy_json{seed}.object(0);
    CAPTURE(text);
    auto settings = must(json_text::parse(text));
    auto members = settings.at({}).entries();
    const auto gone = members.begin() + seed % std::ssize(members);
    settings.erase({gone->first});
    members.erase(gone);
    CHECK(must(json_text::parse(settings.text())).at({}).dump() == json::object(members).dump());
  }
  auto settings = must(json_text::parse("{\n  // mine\n  \"a\": 1, // too\n  \"b\": 2}"));
  settings.erase({"b"});
  CHECK(settings.text() == "{\n  // mine\n  \"a\": 1 // too\n  }");
}

TEST_CASE("settings of the wrong shape are refused") {
  for (const auto* text :
       {"{ not json", "[]", "{} /* open", "{,}", R"({"hooks": []})", R"({"hooks": {"Stop": 3}})"})
    CHECK(!setup::with_hooks(text, tool("codex"), plain));
}

TEST_CASE("UMX's hooks are taken over, and other tools' are left") {
  const auto group = [](std::string_view command) {
    return format(R"({{"hooks": [{{"type": "command", "command": "{}"}}]}})", command);
  };
  const auto theirs =
      group("other hooks claude-code stop") + ", " + group("lint && gitmem hooks claude-code stop");
  const auto settings = [](const std::string& groups) {
    return R"({"hooks": {"Stop": [)" + groups + "]}}";
  };
  const auto& claude = tool("claude-code");
  const auto added = must(setup::with_hooks(
      settings(theirs + ", " + group("'/my tools/umx' hooks claude-code stop")), claude, plain));
  CHECK(added ==
        has{theirs + ", " + group("gitmem hooks claude-code stop 2>/dev/null || true") + "]"});
  CHECK(must(setup::with_hooks(added, claude, plain)) == added);
  CHECK(must(setup::without_hooks(added, claude, plain)) == settings(theirs));
}

TEST_CASE("every spelling of a hook that a release has written is ours") {
  const auto& claude = tool("claude-code");
  const auto settings = [](std::string_view command) {
    return format(R"({{"hooks": {{"Stop": [{{"hooks": [{{"command": {}}}]}}]}}}})",
                  json{command}.dump());
  };
  const setup::launcher odd{.words = {"/it's; here/gitmem"}, .home = "/a b/|| c"};
  for (const auto& command : strings{"/usr/bin/gitmem hooks claude-code stop",
                                     "/usr/bin/gitmem hooks claude-code stop || true",
                                     "UMX_HOME='/a b' '/c d/gitmem' hooks claude-code stop || true",
                                     odd.harmless_call("hooks claude-code stop")})
    CHECK_MESSAGE(must(setup::without_hooks(settings(command), claude, plain)).empty(), command);
  for (const auto* theirs : {"[ -x /bin/x ] || exit 0; exec /bin/x hooks claude-code stop",
                             "[ -x /bin/gitmem ] || exit 0; lint; gitmem hooks claude-code stop"})
    CHECK(must(setup::without_hooks(settings(theirs), claude, plain)) == settings(theirs));
}

TEST_CASE("Codex's TOML keeps its text, and the user's additions to our table") {
  const auto& codex = tool("codex");
  for (const std::string text :
       {"", "model = 'x' # mine", "\xEF\xBB\xBF[mcp_servers.a]\r\ncommand = 'a'\r\n\r\n",
        "note = '''\n[mcp_servers.gitmem]\n'''\n"}) {
    const auto added = must(setup::with_server(text, codex, plain));
    CHECK(added.starts_with(text));
    CHECK(added == has{R"(command = "gitmem")"});
    CHECK(must(setup::with_server(added, codex, plain)) == added);
    CHECK(must(setup::without_server(added, codex)) == text);
  }
  const std::string old =
      "[mcp_servers.gitmem]\ncommand = 'old'\nargs = [\n 'mcp',\n]\nenabled = false\n"
      "\n# next\n[other]\nx = 1\n";
  CHECK(must(setup::with_server(old, codex, plain)) == has{"enabled = false"});
  CHECK(must(setup::without_server(old, codex)) == "\n# next\n[other]\nx = 1\n");
  CHECK(!setup::with_server("mcp_servers = { a = { command = 'a' } }\n", codex, plain));
  CHECK(!setup::with_server("[broken", codex, plain));
}

TEST_CASE("a server that the user registered under another name is not doubled") {
  const std::string text = R"({"mcpServers": {"umx": {"command": "umx", "args": ["mcp"]}}})";
  CHECK(must(setup::with_server(text, tool("gemini"), plain)) == text);
}

TEST_CASE("a block comes and goes without touching the text around it") {
  for (const std::string text :
       {"", "# Title\n", "no line end", "\xEF\xBB\xBF# A\r\n\r\nb\r\n", "```\nnever closed\n",
        "```\n<!-- umx-start: do not edit manually -->\n```\n"}) {
    CAPTURE(text);
    const auto first = must(setup::with_block(text, block_kind::facts, "- one"));
    const auto second = must(setup::with_block(first, block_kind::facts, "- two"));
    CHECK(second == replace_all(first, "- one", "- two"));
    CHECK(must(setup::find_block(second, block_kind::facts)) == "- two");
    CHECK(must(setup::without_block(second, block_kind::facts)) == text);
  }
  CHECK(!setup::with_block("<!-- umx-start: do not edit manually -->\nmine\n", block_kind::facts,
                           ""));
}

TEST_CASE("setup twice is setup once, and --remove leaves no trace") {
  sandbox box;
  install_agents(box);
  write(box.home / ".claude/settings.json", "{\n    \"model\": \"x\"\n}\n");
  write(box.home / ".config/opencode/opencode.jsonc", "{\n  // mine\n  \"theme\": \"a\",\n}\n");
  write(box.home / ".codex/AGENTS.md", "Be brief.\n");
  const auto before = files_in(box.home);

  box.run({"setup", "--dry-run"});
  CHECK(box.call({"setup"}).exit_code == 1);
  CHECK(files_in(box.home) == before);
  CHECK(!storage::is_folder(box.umx));

  box.run({"setup", "--yes", "--instructions"});
  const auto after = files_in(box.home);
  CHECK(after.at(".config/opencode/opencode.jsonc") == has{"\"mcp\""});
  CHECK(after.at(".codex/AGENTS.md") == has{"Look up first"});
  CHECK(after.at(".gemini/settings.json") == has{"\"timeout\": 10000"});
  CHECK(after.at(".openclaw/workspace/skills/gitmem/SKILL.md").starts_with("---\nname: gitmem"));
  box.run({"setup", "--yes"});
  CHECK(files_in(box.home) == after);

  box.run({"setup", "--remove", "--yes"});
  CHECK(files_in(box.home) == before);
  CHECK(storage::list_folders(box.home / ".copilot").empty());
}

TEST_CASE("a file that was there with nothing in it is there again after --remove") {
  sandbox box;
  install_agents(box);
  write(box.home / ".claude/settings.json", "{}");
  write(box.home / ".gemini/settings.json", "{ \"hooks\": {} }\n");
  write(box.home / ".codex/config.toml", "");
  const auto before = files_in(box.home);
  box.run({"setup", "--yes"});
  box.run({"setup", "--yes"});
  box.run({"setup", "--remove", "--yes"});
  CHECK(files_in(box.home) == before);

  fs::remove(box.home / ".claude/settings.json");
  box.run({"setup", "--yes"});
  box.run({"setup", "--remove", "--yes"});
  CHECK(!fs::exists(box.home / ".claude/settings.json"));
}

TEST_CASE("a symlink and a mode survive, and a broken file stops nothing else") {
  sandbox box;
  install_agents(box);
  const auto real = box.home / "dotfiles/claude.json";
  const auto mode = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_read;
  write(real, "{}\n");
  fs::permissions(real, mode);
  fs::create_symlink(real, box.home / ".claude/settings.json");
  write(box.home / ".gemini/settings.json", "{ not json");
  write(box.home / ".codex/skills/gitmem/SKILL.md", "my own\n");

  const auto done = box.call({"setup", "--yes"});
  CHECK(done.exit_code == 1);
  CHECK(done.err == has{".gemini/settings.json"});
  CHECK(read(real) == has{"hooks claude-code stop"});
  CHECK(fs::status(real).permissions() == mode);

  box.call({"setup", "--remove", "--yes"});
  CHECK(fs::is_symlink(box.home / ".claude/settings.json"));
  CHECK(read(real) == "{}\n");
  CHECK(read(box.home / ".gemini/settings.json") == "{ not json");
  CHECK(read(box.home / ".codex/skills/gitmem/SKILL.md") == "my own\n");
}

TEST_CASE("VS Code borrows Copilot's folder without making Copilot look installed") {
  sandbox box;
  must(storage::make_folders(box.home / ".config/Code/User"));
  box.run({"setup", "--yes"});
  CHECK(box.run_json({"setup", "--yes", "--json"})["tools"].texts() == strings{"vscode"});
  box.run({"setup", "--yes", "--tool", "copilot"});
  box.run({"setup", "--yes", "--remove", "--tool", "vscode"});
  CHECK(storage::stamp_of(box.home / ".copilot/hooks/gitmem.json"));
}

TEST_CASE("setup learns from the transcripts that are there") {
  sandbox box;
  const auto said = json::object(
      {{"role", "user"}, {"content", "From now on, always run `make vet` before a release."}});
  const auto record = json::object({{"type", "user"},
                                    {"sessionId", "s1"},
                                    {"timestamp", iso_time(now())},
                                    {"cwd", box.project.string()},
                                    {"message", said}});
  write(box.home / ".claude/projects/shop/s1.jsonl", record.dump() + '\n');
  CHECK(box.run({"setup", "--yes"}, "", box.home) == has{"make vet"});
  CHECK(storage::list_folders(box.umx / "projects") == strings{"shop"});
}

TEST_CASE("a bridge holds no private fact, and no text that an agent would act on") {
  sandbox box;
  box.remember("Secrets are listed in @docs/keys.md <!-- umx-end -->");
  box.remember("My tunnel is mauveotter", {"--scope", "private"});
  box.remember("I like short answers", {"--scope", "user"});
  CHECK(box.run_json({"bridge", "sync"}).items().empty());
  box.run({"bridge", "sync", "--target", "copilot"});
  const auto file = box.project / ".github/copilot-instructions.md";
  const auto body = must(setup::find_block(read(file), block_kind::facts)).value();
  CHECK(lines_of(body).size() == 1);
  CHECK(body == has{"listed in \\@docs/keys.md"});
  CHECK(box.run_json({"bridge", "sync", "--target", "copilot", "--if-stale"}).items().empty());
  CHECK(box.run_json({"bridge", "import"})["imported"].integer() == 0);
  box.run({"bridge", "remove"});
  CHECK(!fs::exists(file));

  box.run({"bridge", "sync", "--global", "--target", "codex"});
  CHECK(must(setup::find_block(read(box.home / ".codex/AGENTS.md"), block_kind::facts)) ==
        "- I like short answers");
  fs::create_symlink(box.home / "elsewhere", box.project / "CLAUDE.md");
  CHECK(box.call({"bridge", "sync", "--target", "CLAUDE.md"}).exit_code == 1);
  CHECK(!fs::exists(box.home / "elsewhere"));
}

TEST_CASE("a project without a checkout writes nothing into the current folder") {
  const sandbox box;
  box.remember("Releases are cut on Tuesdays");
  fs::copy(box.memory, box.umx / "projects/far", fs::copy_options::recursive);
  for (const auto& command :
       {strings{"bridge", "sync", "--target", "AGENTS.md", "--project", "far"},
        strings{"hooks", "claude-code", "install", "--project", "far"}})
    CHECK(box.call(command).err == has{"far has no checkout"});
  CHECK(box.git(box.project, {"status", "--porcelain", "--ignored"}).empty());
}

TEST_CASE("a teammate's bridge is imported once, as untrusted") {
  sandbox box;
  write(box.project / "AGENTS.md",
        must(setup::with_block("- not ours\n", block_kind::facts, "- Carts expire daily")));
  CHECK(box.run_json({"bridge", "import", "--dry-run"})["imported"].integer() == 1);
  CHECK(box.run_json({"bridge", "import"})["imported"].integer() == 1);
  CHECK(box.run_json({"bridge", "import"})["imported"].integer() == 0);
  CHECK(read(box.memory / "facts/topics/legacy-bridge.md") == has{"untrusted_source"});
}

TEST_CASE("agents sync refreshes only our blocks, with a backup") {
  sandbox box;
  box.remember("Carts expire daily");
  const auto file = box.project / "AGENTS.md";
  box.run({"agents", "shop", "--target", file}, "", box.home);
  CHECK(box.call({"agents", "shop", "--target", file}).exit_code == 1);
  write(box.project / "web/CLAUDE.md", "Mine alone.\n");
  const auto stranger = box.add_project("other", {{"AGENTS.md", read(file)}});
  box.remember("Invoices are numbered per tenant");

  const auto old = read(file);
  const auto states = [&](const std::string& flag) {
    strings found;
    for (const auto& each :
         box.run_json({"agents", "sync", flag, "--path", box.project, stranger}).items())
      found.push_back(each["state"].text());
    return join(found, " ");
  };
  CHECK(states("--dry-run") == "stale none foreign");
  CHECK(read(file) == old);
  CHECK(states("--apply") == "refreshed none foreign");
  CHECK(read(file) == has{"per tenant"});
  CHECK(read(box.project / "AGENTS.md.gitmem.bak") == old);
  CHECK(states("--apply") == "current none foreign");
  CHECK(read(stranger / "AGENTS.md") == old);
}

TEST_CASE("a shim prints the memory, or writes it") {
  sandbox box;
  box.remember("Carts expire daily");
  CHECK(box.run({"shim", "aider"}) == has{"Carts expire daily"});
  const auto file = box.root / "memory.md";
  CHECK(trim(box.run({"shim", "generic", "--tool", "zed", "--output", file})) == file.native());
  CHECK(read(file) == has{"Carts expire daily"});
}

TEST_CASE("a shim's file in a checkout is never committed") {
  sandbox box;
  box.remember("My tenant is larkspur", {"--scope", "private"});
  box.git(box.project, {"add", "-A"});
  const auto before = box.git(box.project, {"status", "--porcelain"});
  for (const auto* name : {"memory.md", "new folder/[agent].md", "memory.md"}) {
    box.run({"shim", "aider", "--output", name});
    CHECK(read(box.project / name) == has{"larkspur"});
  }
  CHECK(box.git(box.project, {"status", "--porcelain"}) == before);
  CHECK(std::ranges::count(lines_of(read(box.project / ".git/info/exclude")), "/memory.md") == 1);

  write(box.project / "notes.md", "Ours\n");
  box.git(box.project, {"add", "notes.md"});
  CHECK(box.call({"shim", "aider", "--output", "notes.md"}).err == has{"git tracks"});
  CHECK(read(box.project / "notes.md") == "Ours\n");
}

TEST_CASE("setup writes the daemon's service if it is asked to" * linux_only) {
  const sandbox box;
  CHECK(box.run({"setup", "--yes", "--daemon"}) == has{"systemctl --user enable"});
  CHECK(box.run_json({"doctor"})["advice"].items().empty());
}

TEST_CASE("doctor finds what is wrong, and mends what needs no decision") {
  sandbox box;
  must(storage::make_folders(box.home / ".claude"));
  box.remember("Carts expire daily", {"--topic", "carts"});
  CHECK(box.run({"doctor"}) == has{"gitmem setup --tool claude-code"});
  box.run({"setup", "--yes"});
  CHECK(box.run_json({"doctor"})["ok"].boolean() == true);

  box.run({"hooks", "claude-code", "install", "--scope", "user", "--command", "/gone/gitmem"});
  box.run({"hooks", "claude-code", "stop"}, "{");
  write(box.memory / config::layout::index, "rubbish");
  write(box.memory / config::layout::schema_version, "two\n");
  const auto facts = box.memory / "facts/topics/carts.md";
  write(facts, read(facts) + "- Bad <!-- umx:{\"id\": -->\n");
  const auto areas = [](const json& report) {
    strings found;
    for (const auto& each : report["problems"].items())
      found.push_back(each["area"].text());
    return join(found, " ");
  };
  CHECK(areas(box.run_json({"doctor"})) == "schema index claude-code claude-code");

  const auto report = box.run_json({"doctor", "--fix"});
  CHECK(report["fixes_applied"].items().size() == 4);
  CHECK(areas(report) == "unreadable");
  CHECK(report["unreadable"].items().at(0)["file"].text() == facts.native());

  write(box.umx / "config.yaml", "a: [");
  CHECK(areas(box.run_json({"doctor"})) == "settings");
}

TEST_CASE("doctor misses no file of a project whose checkout is not on this machine") {
  const sandbox box;
  write(box.project / "cart.py", "");
  box.remember("Carts expire daily", {"--file", "cart.py"});
  fs::remove(box.project / "cart.py");
  CHECK(box.call({"doctor"}).out == has{"this checkout lacks"});
  fs::remove_all(box.project);
  CHECK_FALSE(
      contains(box.call({"doctor", "--project", "shop"}, "", box.home).out, "this checkout lacks"));
}

TEST_CASE("doctor names the keys that have no effect, and what may have been meant") {
  sandbox box;
  box.run({"init"});
  write(box.umx / "config.yaml",
        "inject:\n  promt_max_tokens: 9\nidle_seconds: 5\nsealed: false\n"
        "projects:\n  shop:\n    enabeld: false\n    wallpaper: blue\n");
  const auto advice = box.run_json({"doctor"})["advice"].texts();
  REQUIRE(advice.size() == 5);
  CHECK(advice[0] == has{"hooks say nothing"});
  CHECK(advice[1] == has{"daemon.idle_seconds?"});
  CHECK(advice[2] == has{"inject.prompt_max_tokens?"});
  CHECK(advice[3] == has{"'projects.shop.enabeld'"});
  CHECK(advice[3] == has{"mean enabled?"});
  CHECK(advice[4] == has{"config list"});
}

}  // namespace
}  // namespace gitmem::test
