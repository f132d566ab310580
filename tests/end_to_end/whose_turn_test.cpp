#include <thread>

#include "tests/support/traveller.hpp"

namespace gitmem::test {
namespace {

/// Lets the clock of the file system, which moves in ticks, catch up.
void let_time_pass() {
  std::this_thread::sleep_for(std::chrono::milliseconds{25});
}

TEST_CASE_FIXTURE(traveller, "each turn of a resumed session goes to the project that it was in") {
  const auto blog = add_project("blog");
  journey session{*this, "one", project};
  session.ask("Tidy the alder cart.").resume_in(blog).ask("From now on always use birch headings.");
  fire("stop", session);
  session.resume_in(opted_out("lawsuit")).ask("Draft the cedar letter.");
  session.resume_in(project).ask("Price the damson cart.");
  fire("stop", session);
  CHECK(holders("alder") == "shop");
  CHECK(holders("birch") == "blog");
  CHECK_FALSE(holds("cedar"));
  CHECK(holders("damson") == "shop");
  CHECK(run({"view", "--list"}, "", blog) == has{"birch"});

  const auto before = head();
  fs::remove_all(memory / "local/capture");
  run({"capture", "--all-projects"});
  CHECK(head() == before);
}

TEST_CASE_FIXTURE(traveller, "a session that began in a closed project tells nothing of that") {
  journey session{*this, "one", opted_out("lawsuit")};
  const auto picture = json::object({{"media_type", "image/png"}, {"data", "Y2VkYXJwaWM="}});
  session.add("user", json::array({json::object({{"type", "image"}, {"source", picture}})}));
  session.ask("Draft the cedar letter.").resume_in(project).ask("Price the damson cart.");
  run({"capture"});
  CHECK(holders("damson") == "shop");
  CHECK_FALSE(holds("cedar"));
  CHECK_FALSE(contains(bytes_in(memory / "sessions"), "lawsuit"));
}

TEST_CASE_FIXTURE(traveller, "a Codex session that is resumed where gitmem is off stays out") {
  const auto closed = opted_out("lawsuit");
  const auto context = [](const fs::path& folder) {
    return format(R"({{"type":"turn_context","payload":{{"cwd":"{}"}}}})", folder.string()) + '\n';
  };
  const auto moved =
      format("<environment_context><cwd>{}</cwd></environment_context>", closed.string());
  write(home / ".codex/sessions/2026/03/01/rollout-one.jsonl",
        codex_header("one", project) + codex_user("Tidy the alder cart.") + codex_user(moved) +
            codex_user("Draft the cedar letter.") + context(closed) + context(project) +
            codex_user("Price the damson cart."));
  run({"capture"});
  CHECK(holders("alder") == "shop");
  CHECK_FALSE(holds("cedar"));
  CHECK(holders("damson") == "shop");
}

TEST_CASE_FIXTURE(traveller, "an agent's cd takes no turn out of a sealed project") {
  const auto vault = sealed("vault");
  journey session{*this, "one", vault};
  session.ask("Rotate the elm keys.").cd(project).reply("Done with fir.");
  fire("stop", session);
  session.ask("Now the gorse keys.");
  fire("stop", session);
  run({"capture", "claude-code", "--file", session.file()});
  for (const auto* word : {"elm keys", "with fir", "gorse"})
    CHECK(holders(word) == "vault");

  remember("Carts expire after a hazel week");
  CHECK(fire("session-start", session) == has{"hazel"});
  env.variables["CLAUDE_PROJECT_DIR"] = vault;
  CHECK_FALSE(contains(fire("session-start", journey{*this, "two", project}), "hazel"));
}

TEST_CASE_FIXTURE(traveller, "the rest of a turn that touches a closed project stays out") {
  const auto closed = opted_out("lawsuit");
  journey session{*this, "one", project};
  session.ask("Compare the ivy notes.");
  SUBCASE("by cd") {
    session.cd(closed).reply("It says juniper.").cd(project);
  }
  SUBCASE("by a file") {
    session.use("Read", {{"file_path", (closed / "notes.md").string()}}, "juniper");
  }
  SUBCASE("by a command") {
    session.use("Bash", {{"command", "git -C ../lawsuit log"}}, "juniper");
  }
  SUBCASE("by a subagent") {
    session.delegate("a").ask("Look around.").cd(closed).reply("It says juniper.");
  }
  fire("stop", session);
  session.reply("In short: juniper.").ask("Back to the larch cart.");
  fire("stop", session);
  CHECK_FALSE(holds("juniper"));
  CHECK(holders("ivy notes") == "shop");
  CHECK(holders("larch") == "shop");
}

TEST_CASE_FIXTURE(traveller, "so does the rest of a turn that a plugin sends") {
  const auto file = opted_out("lawsuit") / "notes.md";
  const auto events = json::array(
      {json::object({{"role", "user"}, {"content", "Compare the ivy notes."}}),
       json::object({{"role", "tool_use"}, {"content", "read"}, {"paths", strings{file}}}),
       json::object({{"role", "assistant"}, {"content", "It says juniper."}})});
  run({"hooks", "amp", "stop"}, payload({{"events", events}}));
  settle();
  CHECK(holders("ivy notes") == "shop");
  CHECK_FALSE(holds("juniper"));
}

TEST_CASE_FIXTURE(traveller, "a folder that is no project, or is unknown here, moves no turn") {
  journey session{*this, "one", project};
  session.ask("Begin.").cd(root).ask("Sort the maple files.");
  session.resume_in("/elsewhere/tree").ask("Sort the nutmeg files.");
  run({"capture", "claude-code", "--file", session.file()});
  CHECK(holders("maple") == "shop");
  CHECK(holders("nutmeg") == "shop");
}

TEST_CASE_FIXTURE(traveller, "a removed worktree's session goes to its repository, or is named") {
  const auto tree = root / "tree";
  const auto closed = opted_out("lawsuit");
  journey session{*this, "one", tree};
  const auto work_in_tree_of = [&](const fs::path& repo, journey& work, std::string_view words) {
    let_time_pass();
    git(repo, {"worktree", "add", "-q", tree});
    fire("session-start", work);
    work.ask(words);
    git(repo, {"worktree", "remove", tree});
  };
  work_in_tree_of(project, session, "Mend the olive cart.");
  fire("session-end", session);
  CHECK(holders("olive") == "shop");

  journey later{*this, "two", tree};
  work_in_tree_of(closed, later, "Draft the poplar letter.");
  fire("session-end", later);
  journey{*this, "three", root / "unseen"}.ask("Mend the rowan cart.");
  git(project, {"worktree", "add", "-q", root / "listed"});
  journey{*this, "four", root / "listed"}.ask("Mend the sorrel cart.");
  fs::remove_all(root / "listed");
  CHECK(call({"capture", "--all-projects"}).err == has{(root / "unseen").string()});
  CHECK_FALSE(holds("poplar"));
  CHECK_FALSE(holds("rowan"));
  CHECK(holders("sorrel") == "shop");
}

TEST_CASE_FIXTURE(traveller, "a repository gets no turns from the one that had its path before") {
  const auto older = add_project("older");
  const auto path = add_project("api");
  journey session{*this, "one", path};
  fire("stop", session.ask("Bill the tansy account."));
  session.ask("Bill the teasel account.");
  let_time_pass();
  fs::rename(path, root / "code/retired");
  SUBCASE("when it is made there") {
    add_project("api", {{"other", "history"}});
  }
  SUBCASE("when it is moved there") {
    fs::rename(older, path);
  }
  let_time_pass();
  fire("session-start", journey{*this, "two", path});
  fire("stop", session.ask("Bill the vetch account."));
  CHECK(holders("tansy") == "api");
  CHECK(holders("teasel") == "api");
  CHECK(holders("vetch") == "api-2");
}

TEST_CASE_FIXTURE(traveller, "clones of a starter part once they have remotes of their own") {
  auto content = files{{"README.md", "A starter"}};
  SUBCASE("with a marker") {
    content.emplace(".umx-project", "starter\n");
  }
  SUBCASE("without") {}
  const auto starter = add_project("starter", content);
  const auto clone = [&](const std::string& name) {
    git(root, {"clone", "-q", starter, root / name / "app"});
    git(root / name / "app", {"remote", "set-url", "origin", "https://example.com/kit/starter"});
    return root / name / "app";
  };
  const auto first = clone("north");
  const auto second = clone("south");
  run({"remember", "The client is called willow"}, "", first);
  run({"projects", "seal"}, "", second);
  git(first, {"remote", "set-url", "origin", "https://example.com/north/app"});
  git(second, {"remote", "set-url", "origin", "https://example.com/south/app"});
  run({"remember", "The client is called yarrow"}, "", second);
  CHECK(run({"view", "--list"}, "", first) == has{"willow"});
  CHECK_FALSE(contains(run({"view", "--list"}, "", first), "yarrow"));
  CHECK_FALSE(contains(run({"view", "--list"}, "", second), "willow"));
  CHECK(run({"config", "get", "sealed", "--project", "."}, "", second) == "true\n");

  run({"init-project", "--slug", "starter"}, "", second);
  CHECK(run({"view", "--list"}, "", second) == has{"willow"});
}

TEST_CASE_FIXTURE(traveller, "a marker opens a memory to a copy, and not to a stranger") {
  run({"init-project"});
  remember("Carts expire after an aspen week");
  const auto stranger = add_project("theirs", {{".umx-project", "shop\n"}});
  CHECK(fire("session-start", journey{*this, "one", stranger}).empty());
  CHECK_FALSE(contains(run({"view", "--list"}, "", stranger), "aspen"));
  CHECK(call({"init-project", "--slug", "shop"}, "", stranger).exit_code == 1);
  fs::copy(project, root / "copy", fs::copy_options::recursive);
  CHECK(run({"view", "--list"}, "", root / "copy") == has{"aspen"});
}

TEST_CASE_FIXTURE(traveller, "an agent's own memory is imported where it was written") {
  const auto dotted = add_project("my.app");
  const auto dashed = add_project("my_app");
  const auto save = [](journey& session, const std::string& word) {
    session.ask("Keep that in mind.");
    let_time_pass();
    const auto folder = session.file().parent_path() / "memory";
    write(folder / (word + ".md"),
          format("---\noriginSessionId: {}\n---\nThe {} queue is slow.\n", session.id(), word));
    write(folder / "MEMORY.md", format("- The {} queue has a page of its own\n", word));
  };
  journey one{*this, "one", dotted};
  journey two{*this, "two", dashed};
  journey three{*this, "three", project};
  save(one, "bramble");
  save(two, "clover");
  save(three.ask("Begin.").resume_in(opted_out("lawsuit")), "dock");
  write(home / ".codex/memories/summary.md",
        format("In {} the dock queue is slow.\n", three.folder().string()));
  for (const auto& checkout : {dotted, dashed, project})
    run({"import"}, "", checkout);
  CHECK(holders("bramble") == "my.app");
  CHECK(holders("clover") == "my_app");
  CHECK_FALSE(holds("dock queue"));
}

TEST_CASE_FIXTURE(traveller, "an agent crosses no seal and no opt-out, by shell or by MCP") {
  const auto vault = sealed("vault");
  const auto closed = opted_out("lawsuit");
  remember("Carts expire after a week");
  run({"remember", "Keys rotate in the fennel month"}, "", vault);
  CHECK(run({"search", "keys", "--project", "vault"}) == has{"fennel"});
  CHECK(use_tool("search_memory", {{"query", "keys"}, {"cwd", vault.string()}}) == has{"sealed"});
  become_agent();
  CHECK(run({"search", "keys"}, "", vault) == has{"fennel"});
  CHECK_FALSE(contains(run({"search", "carts", "--all-projects"}, "", vault), "expire"));
  CHECK(refusal({"search", "keys", "--project", "vault"}) == has{"vault is sealed"});
  CHECK(refusal({"view", "--list", "--cwd", vault}) == has{"vault is sealed"});
  CHECK_FALSE(contains(run({"dream", "--all"}), "vault"));
  for (const auto& from : {vault, closed})
    for (const auto& flags : {strings{"--project", "shop"}, strings{"--scope", "user"}})
      CHECK(call({"remember", "Use heather", flags[0], flags[1]}, "", from).exit_code == 1);
  CHECK(call({"remember", "Use heather"}, "", closed).err == has{"opted out"});
  CHECK(call({"export", "--out", root / "out"}, "", closed).err == has{"opted out"});
  CHECK_FALSE(holds("heather"));
}

TEST_CASE_FIXTURE(traveller, "a pending record crosses no seal and no opt-out") {
  add_project("atlas");
  const auto vault = sealed("vault");
  const auto leave = [](const fs::path& checkout, const char* word, const char* scope) {
    write(checkout / format(".gitmem_pending/{}.json", word),
          json::object({{"format", "gitmem-pending"},
                        {"version", 1},
                        {"command", "remember"},
                        {"text", format("The client is {}", word)},
                        {"scope", scope},
                        {"project", "atlas"}})
              .dump());
  };
  leave(vault, "larkspur", "project");
  leave(vault, "foxglove", "user");
  leave(opted_out("lawsuit"), "harebell", "project");
  const auto done = call({"import-pending"});
  CHECK(done.err == has{"is sealed"});
  CHECK(done.err == has{"has opted out"});
  CHECK(holders("larkspur") == "vault");
  for (const auto* word : {"foxglove", "harebell"})
    CHECK_FALSE(contains(bytes_in(umx), word));
}

TEST_CASE_FIXTURE(traveller, "an MCP server in the home folder asks for its workspace") {
  const auto roots = [](int question, const std::vector<fs::path>& folders) {
    const auto listed = json::array(folders, [](const fs::path& folder) {
      return json::object({{"uri", "file://" + replace_all(folder.native(), " ", "%20")}});
    });
    return format(R"({{"id":"roots-{}","result":{{"roots":{}}}}})", question, listed.dump()) + '\n';
  };
  const auto save = [](std::string_view text) { return tool_call("remember", {{"text", text}}); };
  const auto blog = add_project("my blog");
  const std::string hello =
      R"({"id":0,"method":"initialize","params":{"capabilities":{"roots":{}}}})"
      "\n";
  const std::string changed = "{\"method\":\"notifications/roots/list_changed\"}\n";
  const auto said = run({"mcp"},
                        hello + save("Posts use iris tags") + roots(1, {blog}) + changed +
                            save("Carts use kale tags") + roots(2, {project}) + changed +
                            save("Both use lupin tags") + roots(3, {project, blog}),
                        home);
  CHECK(holders("iris tags") == "my-blog");
  CHECK(holders("kale tags") == "shop");
  CHECK(said == has{"several projects"});
  CHECK(run({"mcp"}, save("Nothing uses lupin tags"), home) == has{"is no project"});
  CHECK_FALSE(holds("lupin"));
}

TEST_CASE_FIXTURE(traveller, "a mistyped opt-out keeps the project out, and is named") {
  journey session{*this, "one", project};
  session.ask("Draft the mallow letter.");
  for (const auto* text :
       {"projects:\n  shop:\n    enabled=false\n", "projects:\n  shop:\n    enable: false\n",
        "projects:\n  shop: false\n", "projects:\n  - shop:\n      enabled: false\n",
        "org: me\n---\nenabled: false\n"}) {
    CAPTURE(text);
    write(umx / "config.yaml", text);
    fire("stop", session);
    CHECK_FALSE(holds("mallow"));
    CHECK(run({"doctor"}) == has{"config.yaml"});
  }
}

TEST_CASE_FIXTURE(traveller, "an opt-out by a folder's name holds though the remote has another") {
  const auto checkout = add_project("Client Work");
  git(checkout, {"remote", "add", "origin", "https://example.com/acme/billing"});
  write(umx / "config.yaml", "projects:\n  Client Work:\n    enabled: false\n");
  fire("stop", journey{*this, "one", checkout}.ask("Draft the nettle letter."));
  CHECK_FALSE(holds("nettle"));
}

TEST_CASE_FIXTURE(traveller, "a dream in a plain folder starts no project") {
  fs::create_directory(root / "letters");
  CHECK(run({"dream"}, "", root / "letters") == has{"no project"});
  CHECK_FALSE(fs::exists(umx / "projects/letters"));
}

}  // namespace
}  // namespace gitmem::test
