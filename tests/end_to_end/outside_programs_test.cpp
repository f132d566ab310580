// What gitmem assumes of git, libgit2, libcurl and the system.

#include <csignal>

#include "storage/checkout/checkout_files.hpp"
#include "storage/github/api.hpp"
#include "tests/support/dreamer.hpp"
#include "tests/support/scripted_server.hpp"

namespace gitmem::test {
namespace {

void write_script(const fs::path& file, std::string_view body) {
  write(file, format("#!/bin/sh\n{}\n", body));
  fs::permissions(file, fs::perms::owner_all);
}

TEST_CASE_FIXTURE(sandbox, "a user's global git settings stop no write") {
  write(home / ".gitconfig", "[core]\nautocrlf = true\nsafecrlf = true\nsplitIndex = true\n");
  remember("Releases are cut on Tuesdays");
  write(memory / "by-hand.md", "A page\n");
  git(memory, {"add", "by-hand.md"});
  remember("Hotfixes go out on any day");
  CHECK(git(memory, {"status", "--porcelain"}).empty());
  CHECK(git(memory, {"config", "index.skipHash"}) == has{"false"});
}

TEST_CASE_FIXTURE(sandbox, "ignored and committed files are known where libgit2 cannot look") {
  const auto other = root / "code/other";
  write(other / ".gitignore", "local.toml\n");
  git(other, {"init", "--quiet", "--object-format=sha256"});
  git(other, {"add", "."});
  git(other, {"-c", "user.name=t", "-c", "user.email=t@example.test", "commit", "-qm", "Start"});
  CHECK(storage::is_ignored("local.toml", other, env));
  CHECK_FALSE(storage::is_ignored("shared.toml", other, env));
  CHECK(storage::is_committed(".gitignore", other, env));
  CHECK_FALSE(storage::is_committed("local.toml", other, env));
}

TEST_CASE_FIXTURE(sandbox, "the stand-in for the branch of a reftable is no branch") {
  write(project / ".git/HEAD", "ref: refs/heads/.invalid\n");
  CHECK(where().branch.empty());
}

TEST_CASE_FIXTURE(sandbox, "a program is looked up on the PATH of its job") {
  write_script(root / "bin/freshly-installed", "echo here");
  env.variables["PATH"] = root / "bin";
  CHECK(must(storage::run_program({.arguments = {"freshly-installed"}, .env = env})).out ==
        "here\n");
  CHECK(storage::run_program({.arguments = {"git"}, .env = env}).error().code == errc::not_found);
}

TEST_CASE("a signal does not lift a program's timeout") {
  const auto before = std::signal(SIGUSR1, [](int) {});
  const auto ran =
      storage::run_program({.arguments = {"sh", "-c", "sleep 0.2; kill -USR1 $PPID; exec sleep 20"},
                            .timeout = std::chrono::seconds{1}});
  std::signal(SIGUSR1, before);
  REQUIRE_FALSE(ran.has_value());
  CHECK(ran.error().code == errc::timeout);
}

TEST_CASE_FIXTURE(sandbox, "git gets its settings and its helpers' variables from the caller") {
  remember("Releases are cut on Tuesdays");
  write_script(root / "ssh",
               format("echo \"$VSCODE_GIT_IPC_HANDLE\" > {}/seen; exit 1", root.string()));
  env.variables.insert({{"VSCODE_GIT_IPC_HANDLE", "the-editor"},
                        {"GIT_CONFIG_COUNT", "2"},
                        {"GIT_CONFIG_KEY_0", "core.sshCommand"},
                        {"GIT_CONFIG_VALUE_0", root / "ssh"},
                        {"GIT_CONFIG_KEY_1", "credential.helper"},
                        {"GIT_CONFIG_VALUE_1", ""}});
  git(memory, {"remote", "add", "origin", "ssh://127.0.0.1:1/memory"});
  call({"sync"});
  CHECK(read(root / "seen") == "the-editor\n");
}

TEST_CASE("GitHub is known under each of its addresses") {
  for (const auto* url : {"git@github.com:acme/memory.git", "https://www.github.com/acme/memory/",
                          "ssh://git@ssh.github.com:443/acme/memory.git"}) {
    const auto place =
        storage::github::repository_at(url, {}).value_or(storage::github::repository{});
    CHECK(place.host == "github.com");
    CHECK(place.full_name() == "acme/memory");
  }
}

TEST_CASE_FIXTURE(sandbox, "a network's own certificates are used for a provider") {
  const scripted_server server{"unused"};
  remember("Orders live in Postgres.");
  run({"config", "set", "search.backend", "hybrid"});
  run({"config", "set", "search.embedding.provider", "local"});
  run({"config", "set", "search.embedding.api_base", replace_all(server.url(), "http:", "https:")});
  env.variables["SSL_CERT_FILE"] = root / "missing.pem";
  CHECK(call({"search", "orders"}).err == has{"missing.pem"});
}

}  // namespace
}  // namespace gitmem::test
