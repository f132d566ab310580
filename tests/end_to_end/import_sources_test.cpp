#include "pipeline/capture/import/passages.hpp"
#include "storage/codec/notes.hpp"
#include "tests/support/agent_user.hpp"

namespace gitmem::test {
namespace {

struct importer : agent_user {
  /// The imported notes of both repos, by their source.
  std::map<std::string, note> imported() const {
    run({"import"});
    std::map<std::string, note> notes;
    for (const auto kind : all_of<repo_kind>())
      for (const auto& path : storage::list_note_files(where().repo(kind))) {
        auto item = must(storage::read_note(where().repo(kind), path));
        notes.emplace(item.source, item);
      }
    return notes;
  }

  std::string sources() const {
    strings labels;
    for (const auto& [label, item] : imported())
      labels.push_back(label);
    return join(labels, " ");
  }
};

TEST_CASE_FIXTURE(importer, "an import follows includes, but not code, cycles or other files") {
  write(project / "CLAUDE.md",
        "See @guide/style.md, and @guide/two\\ words.md#top.\n\nNot `@guide/quoted.md`, "
        "kim@guide/quoted.md, @package.json or @missing.md.\n\n```\n@guide/quoted.md\n```\n");
  write(project / "guide/style.md", "Lines are short.\n\n@./deep/names.md\n");
  write(project / "guide/deep/names.md", "Names are plain.\n\n@../style.md\n");
  write(project / "guide/two words.md", "Commits are small.\n");
  write(project / "guide/quoted.md", "Only quoted.\n");
  write(project / "package.json", "{}\n");
  CHECK(sources() == "CLAUDE.md guide/deep/names.md guide/style.md guide/two words.md");
  CHECK(imported().at("guide/style.md").loaded_by == strings{"claude-code"});

  write(project / "CLAUDE.md", "@AGENTS.md\n");
  write(project / "AGENTS.md", "Tests come first.\n");
  CHECK(sources() == "AGENTS.md");
  CHECK(contains(imported().at("AGENTS.md").loaded_by, "claude-code"));
}

TEST_CASE_FIXTURE(importer, "only the user's own files pull in what lies outside the checkout") {
  write(home / "diary.md", "Nobody else reads this.\n");
  write(home / "habits.md", "Answers are brief.\n");
  write(home / ".claude/shop.md", "My sandbox is called teal.\n");
  fs::create_symlink(home / "diary.md", project / "linked.md");
  write(project / "CLAUDE.md",
        "@~/diary.md\n@../../home/diary.md\n@linked.md\n@~/.claude/shop.md\n");
  write(home / ".claude/CLAUDE.md", "@~/habits.md\n");
  CHECK(sources() == "~/.claude/shop.md ~/habits.md");
}

TEST_CASE_FIXTURE(importer, "Claude Code's memory is found where a setting has moved it") {
  write(home / "moved/port.md", "The proxy listens on 8118.\n");
  write(project / ".claude/settings.local.json", R"({"autoMemoryDirectory": "~/moved"})");
  SUBCASE("by the user") {
    CHECK(sources() == "~/moved/port.md");
  }
  SUBCASE("but not by a file that came with the checkout") {
    git(project, {"add", "-f", ".claude"});
    git(project, {"commit", "-qm", "Settings"});
    CHECK(sources().empty());
  }
}

TEST_CASE("each agent's way to limit a rule to some files is read") {
  const auto paths = [](std::string_view front) {
    return capture::outline_of(format("---\n{}\n---\nA rule.\n", front)).paths;
  };
  CHECK(paths("paths:\n  - \"api/**/*.{ts,tsx}\" # only these\n\n  - lib/**\nname: x") ==
        "api/**/*.{ts,tsx}, lib/**");
  CHECK(paths("paths: ['a b/*', docs/**]") == "a b/*, docs/**");
  CHECK(paths("globs: *.go,*.mod\r\nalwaysApply: false") == "*.go, *.mod");
  CHECK(paths("applyTo: \"**/*.py\"") == "**/*.py");
  for (const auto* everywhere : {"applyTo: '**'", "globs: *.go\nalwaysApply: true", "globs:"})
    CHECK(paths(everywhere).empty());
}

TEST_CASE_FIXTURE(importer, "a rule for some files is said with its condition") {
  write(project / ".claude/rules/legacy.md",
        "---\npaths: [legacy/**]\n---\nMigrations are never squashed.\n\n@../../extra.md\n");
  write(project / "extra.md", "Fixtures are never regenerated.\n");
  CHECK(storage::condition_of(imported().at("extra.md")) == " (only for legacy/**)");
  CHECK(run({"search", "squashed migrations"}) == has{"only for legacy/**"});
}

}  // namespace
}  // namespace gitmem::test
