#include "tests/support/sandbox.hpp"

namespace gitmem::test {
namespace {

struct opting : sandbox {
  bool is_enabled(const fs::path& checkout) const {
    return must(config::find_workspace(env, checkout)).settings.enabled;
  }
  void opt_out(const std::string& name, const fs::path& cwd = {}) const {
    run({"config", "set", "enabled", "false", "--project", name}, "", cwd);
  }
};

TEST_CASE_FIXTURE(opting,
                  "a project is turned off by its folder's name, before or after its first fact") {
  opt_out("Secret Client");
  CHECK_FALSE(is_enabled(add_project("Secret Client")));
  remember("Releases are cut on Tuesdays");
  opt_out("SHOP");
  CHECK_FALSE(is_enabled(project));
  run({"config", "unset", "enabled", "--project", "shop"});
  CHECK(is_enabled(project));
}

TEST_CASE_FIXTURE(opting,
                  "a name typed into config.yaml holds in any spelling, and can be changed") {
  const auto checkout = add_project("Acme_Web");
  write(umx / "config.yaml", "projects:\n  Acme_Web:\n    enabled: false\n");
  CHECK_FALSE(is_enabled(checkout));
  CHECK(is_enabled(project));
  run({"config", "set", "enabled", "true", "--project", "acme_web"});
  CHECK(read(umx / "config.yaml") == "projects:\n  Acme_Web:\n    enabled: true\n");
}

TEST_CASE_FIXTURE(opting, "an opt-out follows its checkout, and spares a namesake") {
  remember("Releases are cut on Tuesdays");
  const auto namesake = add_project("client/shop", {{"other.txt", "x"}});
  opt_out(".", namesake);
  fs::rename(namesake, root / "moved");
  CHECK_FALSE(is_enabled(root / "moved"));
  CHECK(is_enabled(project));
  CHECK_FALSE(fs::exists(umx / "projects/shop-2"));
}

TEST_CASE_FIXTURE(opting, "a marker that a pull brings ends no opt-out, until a person does") {
  opt_out(".");
  write(project / ".umx-project", "store\n");
  CHECK_FALSE(is_enabled(project));
  run({"config", "set", "enabled", "true", "--project", "."});
  CHECK(is_enabled(project));
}

TEST_CASE_FIXTURE(opting, "one plain folder's opt-out leaves the others alone") {
  for (const auto* folder : {"letters", "recipes"})
    fs::create_directory(root / folder);
  opt_out(".", root / "letters");
  CHECK_FALSE(is_enabled(root / "letters"));
  CHECK(is_enabled(root / "recipes"));
}

TEST_CASE_FIXTURE(opting, "an IDE's variable makes no agent, but passes no opt-out from a script") {
  env.variables["CLAUDECODE"] = "1";
  run({"remember", "Never wipe the cache", "--guard", "rm -rf cache"});
  opt_out(".");
  CHECK(call({"remember", "The shop is called walnut"}).exit_code == 1);
  run({"config", "set", "enabled", "true", "--project", "."});
  CHECK(is_enabled(project));
}

TEST_CASE_FIXTURE(opting, "an agent can make the settings stricter, and not looser") {
  env.variables["CLAUDE_CODE_CHILD_SESSION"] = "1";
  opt_out(".");
  run({"config", "set", "sync.sessions", "keep"});
  run({"config", "set", "inject.prompt_max_tokens", "200"});
  const auto before = read(umx / "config.yaml");
  for (const auto* change :
       {"set enabled true --project .", "unset Enabled --project .", "set sync.sessions share",
        "set dream.provider_rotation openai", "set telemetry.enabled true",
        "set search.backend hybrid", "set redaction.patterns x", "set dream.review false",
        "set git.sign_commits false", "set dream.l2_model x"}) {
    strings arguments{"config"};
    for (const auto word : split(change))
      arguments.emplace_back(word);
    CHECK(call(arguments).err == has{"only a person"});
  }
  CHECK(read(umx / "config.yaml") == before);
}

TEST_CASE_FIXTURE(opting, "a project's settings outlast a new slug, and its old memory is named") {
  remember("Releases are cut on Tuesdays");
  opt_out(".");
  CHECK(call({"init-project", "--slug", "store"}).err == has{"stays under the name shop"});
  CHECK(where().project.slug == "store");
  CHECK_FALSE(is_enabled(project));
}

TEST_CASE_FIXTURE(opting, "an agent cannot turn review off by way of init") {
  env.variables["CLAUDE_CODE_CHILD_SESSION"] = "1";
  run({"init", "--mode", "local"});
  run({"config", "set", "dream.mode", "hybrid"});
  CHECK(call({"init", "--mode", "local"}).err == has{"only a person"});
}

}  // namespace
}  // namespace gitmem::test
