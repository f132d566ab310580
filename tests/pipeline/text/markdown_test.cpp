#include "pipeline/text/markdown.hpp"

#include <random>

#include "tests/support/check.hpp"

namespace gitmem::text {
namespace {

/// A letter a line: prose, fence or code, in capitals if no fence closes it.
std::string kinds_in(std::string_view markdown) {
  std::string kinds;
  for (const auto& line : markdown_lines(markdown))
    kinds +=
        std::string_view{line.is_unclosed ? "PFC" : "pfc"}[static_cast<std::size_t>(line.kind)];
  return kinds;
}

TEST_CASE("a fence is closed only by one of its own kind and length") {
  CHECK(kinds_in("a\n```sh\n# b\n```\nc") == "pfcfp");
  CHECK(kinds_in("````md\n```sh\nb\n```\n````\nc") == "fcccfp");
  CHECK(kinds_in("~~~\r\n```\r\n~~~\r\nc") == "fcfp");
  CHECK(kinds_in("a\n```\nb\n\n") == "pFCC");
}

TEST_CASE("fences count as people type them") {
  CHECK(kinds_in("1. Run:\n   ```\nmake\n   ```\nc") == "pfcfp");
  CHECK(kinds_in("<details>\n```\nb\n```\nc") == "pfcfp");
  CHECK(kinds_in("```\nb\n``` why does it fail?\nc") == "fcfp");
  CHECK(kinds_in("```make```\nc") == "pp");
}

TEST_CASE("a row of tildes under text is an underline") {
  CHECK(kinds_in("Title\n~~~~~\n\nc") == "pppp");
  CHECK(kinds_in("a\n\n~~~~\nb\n~~~~\nc") == "ppfcfp");
}

TEST_CASE("every line of any text comes back as it was") {
  std::mt19937 random{9};
  const strings pieces{"```", "~~~", "`",  "~",  "\n", "\n",  "\r\n",
                       "\r",  " ",   "- ", "> ", "x",  "\xFF"};
  for (int round = 0; round < 2000; ++round) {
    std::string text;
    for (auto left = random() % 20; left > 0; --left)
      text += pieces[random() % pieces.size()];
    REQUIRE(std::ranges::equal(markdown_lines(text), lines_of(text), {}, &markdown_line::text));
  }
}

}  // namespace
}  // namespace gitmem::text
