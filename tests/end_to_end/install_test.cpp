#include "storage/os/files.hpp"
#include "tests/support/sandbox.hpp"

namespace gitmem::test {
namespace {

/// This build as `cmake --install` leaves it, with four agents and one fact.
struct installation : sandbox {
  installation() {
    env.variables["PATH"] = "/usr/bin:/bin";
    // With a component, it leaves alone the list of what the developer has installed.
    succeed({"cmake", "--install", storage::own_program().parent_path().parent_path(), "--prefix",
             prefix, "--component", "Unspecified"});
    for (const auto* agent : {".claude", ".codex", ".gemini", ".copilot"})
      must(storage::make_folders(home / agent));
    gitmem({"setup", "--yes"});
    gitmem({"remember", "Carts expire daily"});
  }

  std::string succeed(const strings& arguments) const {
    const auto done = must(storage::run_program({arguments, project, env}));
    INFO(join(arguments, " "), ": ", done.err);
    REQUIRE(done.exit_code == 0);
    return done.out;
  }

  std::string gitmem(strings arguments) const {
    arguments.insert(arguments.begin(), prefix / "bin/gitmem");
    return succeed(arguments);
  }

  static strings hook_commands(const fs::path& file) {
    strings commands;
    for (const auto& [event, groups] : must(json::parse(read(file)))["hooks"].entries())
      for (const auto& group : groups.items())
        commands.push_back(group["bash"].is_text()
                               ? group["bash"].text()
                               : group["hooks"].items().at(0)["command"].text());
    return commands;
  }

  /// As an agent runs it, which may not pass `UMX_HOME` on.
  storage::program_result run_hook(const std::string& command,
                                   const std::string& shell = "sh") const {
    auto bare = env;
    bare.variables.erase("UMX_HOME");
    const auto event =
        json::object({{"cwd", project.string()}, {"session_id", format("s{}", ++calls)}});
    return must(storage::run_program({{shell, "-c", command}, project, bare, event.dump()}));
  }

  std::string briefing(const fs::path& file, const std::string& shell = "sh") const {
    return run_hook(hook_commands(file).front(), shell).out;
  }

  fs::path prefix = root / "the user's tools";
  fs::path claude = home / ".claude/settings.json";
  fs::path claude_local = project / ".claude/settings.local.json";
  fs::path post_commit = project / ".git/hooks/post-commit";
  fs::path unit = home / ".config/systemd/user/gitmem.service";
  mutable int calls = 0;
};

TEST_CASE_FIXTURE(installation, "an installation works under all three names, with its manual") {
  for (const auto* program : {"gitmem", "umx", "aip-mem"}) {
    CHECK(succeed({prefix / "bin" / program, "view", "--list"}) == has{"Carts expire daily"});
    CHECK(succeed({prefix / "bin" / program, "search", "carts"}) == has{"Carts expire daily"});
    CHECK(read(prefix / format("share/man/man1/{}.1", program)).starts_with(".TH GITMEM 1"));
    CHECK(read(prefix / "share/bash-completion/completions" / program) == has{"remember"});
    CHECK(read(prefix / format("share/fish/vendor_completions.d/{}.fish", program)) ==
          has{"remember"});
  }
  CHECK(read(prefix / "share/zsh/vendor-completions/_gitmem").starts_with("#compdef"));
  CHECK(read(prefix / "share/doc/gitmem/copyright") == has{"MIT"});
}

TEST_CASE_FIXTURE(installation,
                  "the archive works wherever it is unpacked, with its own libraries" *
                      linux_only) {
  succeed({source_path("config/packaging/make_archive.sh"),
           storage::own_program().parent_path().parent_path(), root});
  prefix = root / "un:packed here";
  must(storage::make_folders(prefix));
  succeed({"tar", "-xzf", root / storage::list_files(root, ".tar.gz").at(0), "-C", prefix,
           "--strip-components=1"});
  gitmem({"setup", "--yes"});
  gitmem({"remember", "Invoices are numbered per tenant"});
  CHECK(read(claude) == has{prefix.string()});
  CHECK(briefing(claude) == has{"per tenant"});

  env.variables["LD_TRACE_LOADED_OBJECTS"] = "1";
  const auto loaded = succeed({prefix / "bin/gitmem-loader", "--library-path", "$ORIGIN",
                               prefix / "lib/gitmem/gitmem-engine"});
  CHECK(loaded == has{"libgit2"});
  for (const auto line : lines_of(loaded))
    CHECK_MESSAGE((!contains(line, "=>") || contains(line, prefix.native())), line);
}

TEST_CASE_FIXTURE(installation, "a hook finds a home of another name, from any login shell") {
  const auto elsewhere = root / "my memory";
  fs::rename(umx, elsewhere);
  env.variables["UMX_HOME"] = umx = elsewhere;
  gitmem({"setup", "--yes"});
  for (const auto* shell : {"sh", "bash", "zsh", "fish"})
    CHECK_MESSAGE(briefing(claude, shell) == has{"Carts expire daily"}, shell);
}

TEST_CASE_FIXTURE(installation, "after an upgrade hooks answer, and the old daemon gives way") {
  env.variables.erase("UMX_DAEMON");
  const auto pid_of = [&](const std::string& command) {
    return must(json::parse(gitmem({"daemon", command, "--json"})))["pid"].integer();
  };
  const auto old_daemon = pid_of("start");
  for (const auto* program : {"bin/gitmem", "bin/gitmem-engine"}) {
    fs::copy_file(prefix / program, prefix / "new");
    fs::rename(prefix / "new", prefix / program);
  }
  CHECK(briefing(claude) == has{"Carts expire daily"});
  gitmem({"remember", "Invoices are numbered per tenant"});
  CHECK(briefing(claude) == has{"per tenant"});
  CHECK(pid_of("start") != old_daemon);
  gitmem({"setup", "--remove", "--yes"});
  settle();
  CHECK_FALSE(pid_of("status"));
}

TEST_CASE_FIXTURE(installation,
                  "a service whose program was replaced ends so that it is restarted") {
  env.variables.erase("UMX_DAEMON");
  const auto* script = R"("$0/gitmem" daemon run --service >&2 & service=$!
    until "$0/gitmem" daemon status | grep -q runs; do sleep 0.05; done
    touch "$0/gitmem-engine"
    "$0/gitmem" daemon stop >&2; wait $service; echo $?)";
  CHECK(succeed({"sh", "-c", script, prefix / "bin"}) == "1\n");
}

TEST_CASE_FIXTURE(installation,
                  "after a move, setup points everything at the new place" * linux_only) {
  gitmem({"git-hook"});
  gitmem({"hooks", "claude-code", "install"});
  gitmem({"daemon", "install"});
  write(unit, read(unit) + "# mine\n");
  const auto moved = root / "opt";
  fs::rename(prefix, moved);
  prefix = moved;
  CHECK(gitmem({"doctor"}) == has{"gitmem.service would not start"});

  CHECK(gitmem({"setup", "--yes"}) == has{"systemctl --user restart"});
  for (const auto& file : {claude, claude_local, post_commit, unit, home / ".claude.json",
                           home / ".codex/config.toml", home / ".copilot/hooks/gitmem.json"}) {
    CHECK(read(file) == has{moved.string()});
    CHECK_MESSAGE(!contains(read(file), "s tools"), file);
  }
  CHECK(read(unit).ends_with("# mine\n"));
  CHECK(briefing(claude_local) == has{"Carts expire daily"});
  CHECK(gitmem({"setup", "--yes"}) == has{"Nothing is left to do"});

  gitmem({"setup", "--remove", "--yes"});
  CHECK_FALSE(fs::exists(post_commit));
  CHECK_FALSE(fs::exists(claude_local));
}

TEST_CASE_FIXTURE(installation,
                  "what an uninstall leaves behind succeeds in silence" * linux_only) {
  gitmem({"git-hook"});
  gitmem({"hooks", "gemini", "install", "--scope", "project"});
  gitmem({"daemon", "install"});
  fs::remove_all(prefix);
  for (const auto& file : {claude, home / ".codex/hooks.json", home / ".gemini/settings.json",
                           home / ".copilot/hooks/gitmem.json", project / ".gemini/settings.json"})
    for (const auto& command : hook_commands(file)) {
      const auto done = run_hook(replace_all(command, "gitmem hooks", "gone hooks"), "bash");
      CHECK_MESSAGE(done.exit_code == 0, command);
      CHECK(done.out + done.err == "");
    }
  const auto committed = run_hook(post_commit);
  CHECK(committed.exit_code == 0);
  CHECK(committed.err.empty());
  CHECK(read(unit) == has{format("ConditionFileIsExecutable={}/bin/", prefix.string())});
}

}  // namespace
}  // namespace gitmem::test
