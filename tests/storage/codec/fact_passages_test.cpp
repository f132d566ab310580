#include "storage/codec/fact_passages.hpp"

#include <random>

#include "messages/base/id.hpp"
#include "storage/codec/fact_file.hpp"
#include "storage/codec/fact_line.hpp"
#include "tests/support/check.hpp"

namespace gitmem::test {
namespace {

using storage::fact_file;

fact_file opened(std::string_view content, std::string_view sidecar = "") {
  return fact_file::parse({}, content, sidecar, {}, {});
}

std::string shown(const fact_file& file) {
  strings texts;
  for (const auto& item : file.facts())
    if (is_active(item))
      texts.push_back(item.text);
  return join(texts, " | ");
}

std::string shown(std::string_view content) {
  return shown(opened(content));
}

fact saying(const std::string& text) {
  return {.id = derived_id({}, text), .text = text};
}

std::string stored(const std::string& text) {
  return storage::encode_fact(saying(text)) + '\n';
}

fact_file written_back(fact_file file) {
  for (const auto& item : file.facts())
    if (item.hand_edited)
      file.put(item);
  return file;
}

TEST_CASE("comments, code and front matter hold no facts") {
  CHECK(shown("- Kept\n<!-- for now:\n\n- Hidden\n-->\n- Also kept\n") == "Kept | Also kept");
  CHECK(shown("<!-- - Hidden -->\n- <!-- Hidden too -->\n- Kept\n") == "Kept");
  CHECK(shown("Example:\n\n    - Hidden\n\n````\n```\n- Hidden\n````\n- Kept\n") == "Kept");
  CHECK(shown("\xEF\xBB\xBF\r\n---\r\nowners:\r\n- ops\r\n---\r\n- Kept\r\n") == "Kept");
  CHECK(shown("---\n- Between two rules\n---\n- - -\n") == "Between two rules");
  CHECK(shown("- Write `<!--` as an entity\n- And --> too\n") ==
        "Write `<!--` as an entity | And --> too");
}

TEST_CASE("stored facts can be commented out, but what is left open hides none") {
  const auto both = stored("Arrows look like -->") + stored("Tags are signed");
  CHECK(shown("<!--\n" + both + "-->\n- Kept\n") == "Kept");
  CHECK(shown("```\n" + both + "```\n").empty());
  CHECK(shown(format("<!-- {} -->\n- Kept\n", trim(stored("Hidden")))) == "Kept");
  for (const std::string opening : {"<!-- to do\n", "```\n"}) {
    const auto file = opened(opening + both + "- Typed\n");
    CHECK(shown(file) == "Arrows look like --> | Tags are signed");
    CHECK(file.problems().at(0).line == 1);
  }
}

TEST_CASE("a fact has its wrapped lines and the lists in it") {
  CHECK(shown("- Restart the queue\nonly at night\n\nProse.\n") ==
        "Restart the queue only at night");
  CHECK(shown("- Avoid these hosts:\n  - db1\n  - db2, which\n    is slow\n- Next\n") ==
        "Avoid these hosts: db1; db2, which is slow | Next");
  CHECK(shown("- Staging\n\t* eu\n\t\t+ port 1\n\t\t+ port 2\n\t* us\n") ==
        "Staging: eu (port 1; port 2); us");
  CHECK(shown("- To release:\n\n  1. tag\n  <!-- 2. wait -->\n  3. push\n") ==
        "To release: 1. tag; 3. push");
  CHECK(shown("1. Never touch:\n   - the ledger\n\n> - quoted\n").empty());
}

TEST_CASE("a list that is typed below a stored fact rewords it") {
  auto file = opened("");
  file.put(saying("Avoid these hosts:"));
  CHECK(shown(opened(file.render() + "  - db1\n", file.render_sidecar())) ==
        "Avoid these hosts: db1");
  CHECK(shown(stored("Outer") + "  " + stored("Indented")) == "Outer | Indented");
}

TEST_CASE("a remark in a fact is not said, and outlasts the fact's being written back") {
  const auto file = written_back(opened("- Builds take an hour <!-- ask Kim -->\n"));
  CHECK(shown(file) == "Builds take an hour");
  CHECK(file.render() == has{"-->\n  <!-- ask Kim -->\n"});
}

TEST_CASE("whatever was typed, writing it back and adding to it changes no other fact") {
  const strings pieces{"- One",      "  - Two", "    - Three",  "   - Four",  "* Star",
                       "1. Step",    "wrapped", "  indented",   "",           "",
                       "<!--",       "-->",     "  <!-- x -->", "```",        "  ```",
                       "## Heading", "---",     "key: value",   "> - Quoted", "- Five <!-- y -->"};
  for (unsigned seed = 1; seed <= 3000; ++seed) {
    std::mt19937 random{seed};
    std::string content;
    for (int n = 0; n < 7; ++n) {
      const auto& piece = pieces[random() % pieces.size()];
      content += random() % 8 == 0       ? stored(format("Stored {}", n))
                 : contains(piece, "- ") ? format("{} {}\n", piece, n)
                                         : piece + '\n';
    }
    CAPTURE(content);
    const auto before = shown(content);
    auto file = written_back(opened(content));
    REQUIRE(shown(opened(file.render(), file.render_sidecar())) == before);
    file.put(saying("Added"));
    REQUIRE(shown(opened(file.render(), file.render_sidecar())) ==
            (before.empty() ? "Added" : before + " | Added"));
  }
}

TEST_CASE("work that has ended, and a fact under other conditions, may be said again") {
  auto abandoned = saying("Move the mailer");
  abandoned.task = task_status::abandoned;
  auto on_macs = saying("Use the native watcher");
  on_macs.applies_to.os = "macos";
  auto file = opened("");
  file.put(abandoned);
  file.put(on_macs);
  CHECK_FALSE(file.says_already(saying("Move the mailer")));
  CHECK_FALSE(file.says_already(saying("Use the native watcher")));
  CHECK(file.says_already(on_macs));
}

}  // namespace
}  // namespace gitmem::test
