#include <re2/re2.h>

#include "storage/os/files.hpp"
#include "tests/support/sandbox.hpp"

namespace gitmem::test {
namespace {

struct code_block {
  std::string language;
  std::string text;
};

std::vector<code_block> blocks_of(std::string_view page) {
  static const RE2 fenced{"(?ms)^```(\\w*)\n(.*?)^```$"};
  const auto text = read(source_path(page));
  re2::StringPiece rest{text};
  std::vector<code_block> blocks;
  for (code_block next; RE2::FindAndConsume(&rest, fenced, &next.language, &next.text);)
    blocks.push_back(next);
  return blocks;
}

/// The manual's reader: two agents have worked on `shop`, and `example.com` hosts two repositories.
struct reader : sandbox {
  reader() {
    add_transcript("claude-code", home / ".claude/projects/shop/5d0c7a52-demo.jsonl");
    add_transcript("codex", home / ".codex/sessions/2026/12/21/rollout-0c4e91b7-demo.jsonl");
    for (const auto* repository : {"host/me/umx-user.git", "host/me/shop-memory.git"})
      git(root, {"init", "-q", "--bare", repository});
    git(root, {"config", "--global", format("url.{}/host/.insteadOf", root.string()),
               "git@example.com:"});
    env.variables["NO_COLOR"] = "1";
  }

  void add_transcript(std::string_view agent, const fs::path& file) const {
    const auto sample = read(source_path(format("docs/demo/{}.jsonl", agent)));
    write(file,
          replace_all(replace_all(sample, "@PROJECT@", project.string()), "@TODAY@", "2026-12-21"));
  }

  /// What a terminal shows for a script whose questions are all answered with yes.
  std::string type(const std::string& script) const {
    write(home / "typed.sh", script);
    const auto done = must(storage::run_program(
        {{"script", "-qec", "bash -eo pipefail ~/typed.sh", "/dev/null"}, project, env, "y\ny\n"}));
    INFO(script, "\n", done.out);
    REQUIRE(done.exit_code == 0);
    return replace_all(done.out, "\r", "");
  }

  /// Each line after a `$ ` command must be shown, in that order; `…` stands for any text.
  void replay(std::string_view transcript) const {
    std::string shown;
    re2::StringPiece rest;
    for (const auto line : lines_of(transcript))
      if (line.starts_with("$ ")) {
        shown = type(std::string{line.substr(2)});
        rest = shown;
      } else if (line != "…") {
        const RE2 wanted{replace_all(RE2::QuoteMeta(std::string{line}), "…", ".*") + '\n'};
        INFO(line, "\nis not in\n", shown);
        REQUIRE(RE2::FindAndConsume(&rest, wanted));
      }
  }

  /// Runs a page's `sh` and `console` blocks. `shell` marks those that need more than this machine.
  void follow(std::string_view page) const {
    for (const auto& [language, text] : blocks_of(page))
      if (language == "sh")
        type(text);
      else if (language == "console")
        replay(text);
  }

  /// What a hook adds to the context of a session that has been told nothing yet.
  std::string injected(const std::string& event, std::string_view fields) {
    const auto answer = run(
        {"hooks", "codex", event},
        format(R"({{"cwd":"{}","session_id":"s{}",{}}})", project.string(), ++sessions, fields));
    if (answer.empty())
      return {};
    const auto reply = must(json::parse(answer));
    return format("{}\n", reply["hookSpecificOutput"]["additionalContext"].text());
  }

  int sessions = 0;
};

constexpr auto about_prices = R"("prompt":"How should I store the coupons' prices?")";
constexpr auto about_the_logo = R"("prompt":"Centre the logo in the header")";

std::string running(std::string_view command, std::string_view output = {}) {
  return format(R"("tool_name":"Bash","tool_input":{{"command":"{}"}},"tool_response":"{}")",
                command, output);
}

TEST_CASE_FIXTURE(reader, "the README's example shows what it says") {
  const auto blocks = blocks_of("README.md");
  REQUIRE(blocks.size() == 3);
  for (const auto line : lines_of(blocks[0].text))
    CHECK(read(source_path("run")) == has{format("\n  {}) ", split(line).at(1))});
  replay(blocks[1].text);
  CHECK(injected("user-prompt-submit", about_prices) == blocks[2].text);
  CHECK(injected("user-prompt-submit", about_the_logo).empty());
}

TEST_CASE_FIXTURE(reader, "agents are told what the guide shows") {
  run({"setup", "--yes"});
  const auto blocks = blocks_of("docs/guide/what-agents-are-told.md");
  REQUIRE(blocks.size() >= 4);
  CHECK(injected("session-start", R"("source":"startup")") == blocks[0].text);
  CHECK(injected("user-prompt-submit", about_prices) == blocks[1].text);
  CHECK(injected("pre-tool-use", running("npm install left-pad")) == blocks[2].text);
  CHECK(injected("pre-tool-use", running("pnpm add left-pad")).empty());
  CHECK(injected("post-tool-use",
                 running("pnpm test", "Error: connect ECONNREFUSED 127.0.0.1:5433")) ==
        blocks[3].text);
}

strings pages_of_the_manual() {
  auto pages = storage::list_files(source_path("docs"), ".md", storage::depth::recursive);
  for (auto& page : pages)
    page.insert(0, "docs/");
  return pages;
}

TEST_CASE("the examples of the guide and the reference run, and show what they say") {
  for (const auto& page : pages_of_the_manual()) {
    if (!page.starts_with("docs/guide/") && !page.starts_with("docs/reference/"))
      continue;
    INFO(page);
    const reader user;
    if (page != "docs/guide/setup.md")
      user.run({"setup", "--yes"});
    user.follow(page);
  }
}

std::string anchor_of(std::string_view heading) {
  auto anchor = lower(trim(heading, "# "));
  RE2::GlobalReplace(&anchor, "[^a-z0-9 _-]", "");
  return replace_all(anchor, " ", "-");
}

bool has_section(const fs::path& page, std::string_view anchor) {
  const auto text = read(page);
  return std::ranges::any_of(lines_of(text), [&](std::string_view line) {
    return line.starts_with('#') && anchor_of(line) == anchor;
  });
}

TEST_CASE("every link of the manual leads somewhere, and the README lists every page") {
  static const RE2 link{R"(\]\(([\w./-]*)(?:#([\w-]+))?\))"};
  std::vector pages{source_path("README.md")};
  for (const auto& name : pages_of_the_manual()) {
    CHECK(read(pages.front()) == has{format("({})", name)});
    pages.push_back(source_path(name));
  }
  for (const auto& page : pages) {
    const auto text = read(page);
    re2::StringPiece rest{text};
    for (std::string file, anchor; RE2::FindAndConsume(&rest, link, &file, &anchor);) {
      const auto target = file.empty() ? page : page.parent_path() / file;
      CHECK_MESSAGE((fs::exists(target) && (anchor.empty() || has_section(target, anchor))),
                    format("{} links to {}#{}", page.string(), file, anchor));
    }
  }
}

}  // namespace
}  // namespace gitmem::test
