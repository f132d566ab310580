#include <random>

#include "pipeline/code_history/messages.hpp"
#include "pipeline/code_history/outline.hpp"
#include "pipeline/code_history/policy.hpp"
#include "pipeline/code_history/relevance.hpp"
#include "tests/support/check.hpp"

namespace gitmem::test {
namespace {

project_commit classified(std::string subject,
                          std::vector<changed_file> files = {{"app/cart.py"}}) {
  project_commit commit{.subject = std::move(subject), .files = std::move(files)};
  code_history::classify(commit);
  return commit;
}

std::string sorted(strings names) {
  std::ranges::sort(names);
  return join(names, " ");
}

TEST_CASE("a subject gives its category, by its type or by its verb") {
  const std::map<std::string, std::string> expected{
      {"feat(cart)!: keep coupons", "feat"}, {"[PAY-12] Fix: rounding", "fix"},
      {"✨ Added dark mode", "feat"},        {"cart: implement coupons", "feat"},
      {"Add tests for the cart", "test"},    {"Add missing import", "fix"},
      {"Update the README", "docs"},         {"Rename cart to basket", "refactor"},
      {"Speed up search", "perf"},           {"Revert \"feat: coupons\"", "revert"},
      {"Address a review", "other"},         {"Newton's method converges", "other"}};
  for (const auto& each : expected) {
    INFO(each.first);
    CHECK(name(classified(each.first).category) == each.second);
  }
}

TEST_CASE("a plain message is a feature if it brings code, and not if it moves it") {
  const changed_file brought{"app/export.py", file_change::added};
  CHECK(classified("Write orders as CSV", {brought}).feature == "Write orders as CSV");
  CHECK(classified("Put it elsewhere", {brought, {"export.py", file_change::deleted}})
            .feature.empty());
  CHECK(classified("feat: add a CSV export (#12)").feature == "CSV export");
  CHECK(classified("feat: remove the CSV export").feature.empty());
}

TEST_CASE("a commit has a kind of observation, and the entities that it names") {
  const auto commit = classified("fix(auth): stop XSS in renderLogin and `escape`");
  CHECK(commit.kind == observation::gotcha);
  CHECK(commit.entities == strings{"auth", "renderLogin", "escape", "cart.py"});
  CHECK(classified("Switch from Redis to SQLite").kind == observation::decision);
}

TEST_CASE("noise is told from work that only starts with the same word") {
  for (const auto* noise :
       {"Fix typo", "docs: fix a typo in the README", "Typos", "style: tabs", "Format code",
        "Run prettier on src", "chore: fix whitespace", "Reformat with black", "fix lint errors",
        "wip", "Bump lodash from 4.1 to 4.2", "fixup! Add carts", ""}) {
    INFO(std::string{noise});
    CHECK_FALSE(code_history::noise_in_subject(noise).empty());
  }
  for (const auto* work :
       {"Merge sort for results", "Save drafts offline", "Format dates in ISO 8601",
        "Fix typo tolerance of search", "Fix formatting of negative prices", "feat: lint",
        "Style the login page", "Update the tax table", "Black list expired cards", "修复登录"}) {
    INFO(std::string{work});
    CHECK(code_history::noise_in_subject(work).empty());
  }
}

TEST_CASE("globs match as people write them") {
  for (const auto* glob : {"*.snap", "ui/**", "ui/*", "ui", "ui/", "/ui", "./ui/", "**/shots/**",
                           "shots/", "ui/**/*.snap", "a.snap"}) {
    INFO(std::string{glob});
    CHECK(code_history::matches_glob(glob, "ui/shots/a.snap"));
  }
  for (const auto* glob : {"u", "/shots", "shots/*.snap", "*.sna", "a.snap/"}) {
    INFO(std::string{glob});
    CHECK_FALSE(code_history::matches_glob(glob, "ui/shots/a.snap"));
  }
}

TEST_CASE("each language gives its entry points, exports and imports") {
  struct sample {
    std::string file, source, exports, imports, entries;
  };
  const std::vector<sample> samples{
      {"a.py",
       "import os, sys as s\nfrom .b import c\nLIMIT = 3\ndef _own(): pass\nclass Cart:\n  def "
       "add(self):\n"
       "    '''\ndef quoted():\n'''\n# def gone():\nif __name__ == '__main__': pass\n",
       "Cart LIMIT", ".b os sys", "main"},
      {"b.py", "__all__ = [\n 'one',\n]\ndef one(): pass\ndef two(): pass\n", "one", "", ""},
      {"a.ts",
       "import {\n a,\n} from './a';\nconst fs = require(\"fs\");\n/* export const no = 1 */\n"
       "export default async function run() {}\nexport { x as y, z };\nexport interface Cart {}\n",
       "Cart run y z", "./a fs", ""},
      {"b.ts",
       "const q = /[\"'`/]/;\nexport const { a, b } = x;\nexport const half = n / 2;\n"
       "s.replace(/\\/*$/, '');\nexport class Late {}\n",
       "Late a b half", "", ""},
      {"c.ts",
       "export const a = 1, b = f(no, 'x, no = 1'),\n  c: Map<No, No, No> = new Map<No, No>()\n"
       "let own = 1, no = 2\nexport let d, e; export const f = x < 2, g = () => {\n no, no\n}\n  , "
       "h = 1\n"
       "export const { no: i, j = 1, no: [, k], ...l } = x, m = 2;\n",
       "a b c d e f g h i j k l m", "", ""},
      {"c.js", "exports.a = exports.b = 1;\n", "a b", "", ""},
      {"c.py", "LOW, HIGH = 1, 2\n", "HIGH LOW", "", ""},
      {"c.go", "var own, A, B = 1, 2, No\n", "A B", "", ""},
      {"lib.rs", "pub use a::One;\npub use a::b::{Two, c as three};\n", "One Two three",
       "a::One a::b", ""},
      {"a.js", "#!/usr/bin/env node\nmodule.exports = { one, two: 2 };\n", "one two", "", "main"},
      {"a.go",
       "package main\nimport (\n\t\"fmt\"\n\tm \"x.org/m\"\n)\nconst (\n\tMax = 1\n\tmin = 0\n)\n"
       "func (c *Cart) Add() {}\nfunc own() {}\nfunc main() {}\n",
       "Add Max", "fmt x.org/m", "main"},
      {"a.rs",
       "use std::io::{Read};\nmod b;\npub struct Cart<'a>(&'a str);\npub(crate) fn own() {}\n"
       "pub async fn add() {}\nfn main() {}\n",
       "Cart add", "b std::io", "main"},
      {"A.java",
       "import java.util.List;\npublic class A {\n  public List<String> items() {}\n  private void "
       "own() {}\n"
       "  public static void main(String[] a) {}\n}\n",
       "A items", "java.util.List", "main"},
      {"a.c",
       "#include <stdio.h>\n#define MAX 3\nstatic int own(void) { return 1; }\ntypedef struct { "
       "int a; } cart;\n"
       "char *name_of(cart *c) {\n  return call(c);\n}\nint main(void) { puts(\"}\"); }\n",
       "MAX cart name_of", "stdio.h", "main"},
      {"a.cpp",
       "#include \"b.hpp\"\nnamespace shop {\nnamespace {\nvoid own() {}\n}\nclass cart {\n  void "
       "add();\n};\n"
       "std::vector<int> prices(const cart& c,\n  int n);\n}\n",
       "cart prices", "b.hpp", ""}};
  for (const auto& each : samples)
    for (const auto& source :
         {each.source, "\xEF\xBB\xBF" + replace_all(each.source, "\n", "\r\n")}) {
      INFO(each.file);
      const auto found = code_history::outline_of(each.file, source);
      CHECK(sorted(found.exports) == each.exports);
      CHECK(sorted(found.imports) == each.imports);
      CHECK(sorted(found.entry_points) == each.entries);
    }
}

TEST_CASE("a file's purpose is its leading comment, and never its licence") {
  const auto purpose = [](const char* file, const char* source) {
    return code_history::outline_of(file, source).purpose;
  };
  CHECK(purpose("a.py",
                "#!/bin/python\n# -*- coding: utf-8 -*-\n\"\"\"Renders invoices\nas PDF. "
                "More.\"\"\"\n") == "Renders invoices as PDF.");
  CHECK(purpose("a.js", "// Copyright 2020 A\n\n/**\n * @file Limits requests.\n */\n") ==
        "Limits requests.");
  CHECK(purpose("a.go", "// Package cart holds items.\npackage cart\n") ==
        "Package cart holds items.");
  CHECK(purpose("a.md", "# Carts\n\nHow a cart is priced. More.\n") ==
        "Carts: How a cart is priced.");
  CHECK(purpose("a.py", "x = 1\n# not about the file\n").empty());
}

TEST_CASE("any text has an outline, which is the same with CRLF") {
  const strings pieces{"/*",   "*/",       "//", "#",           "\"",   "'", "`",     "\"\"\"",
                       "{",    "}",        "\n", "\\",          "R\"(", " ", "def a", "export {",
                       "\xFF", "import (", ")",  "export let ", ",",    "<", "["};
  std::mt19937 random{7};
  for (int round = 0; round < 400; ++round) {
    std::string source;
    for (auto left = random() % 30; left > 0; --left)
      source += pieces[random() % pieces.size()];
    const auto file = strings{"a.py", "a.ts", "a.go", "a.cpp", "a.md"}[random() % 5];
    const auto plain = code_history::outline_of(file, source);
    const auto windows = code_history::outline_of(file, replace_all(source, "\n", "\r\n"));
    CHECK(plain.names == windows.names);
    CHECK(plain.purpose == windows.purpose);
    CHECK(valid_utf8(plain.text) == plain.text);
  }
}

TEST_CASE("a question's intent is not searched for") {
  const auto read = [](const char* text) {
    const auto question = code_history::read_intent(text);
    return format("{}: {}", name(question.after), one_line(question.subject));
  };
  CHECK(read("What changed in billing?") == "changed: What in billing?");
  CHECK(read("why did we choose SQLite") == "why: why did we SQLite");
  CHECK(read("how did we fix the leak") == "fix: how did we the leak");
  CHECK(read("did we try Redis before") == "tried: did we Redis");
  CHECK(read("which file reads Codex logs") == "where: which reads Codex logs");
  CHECK(read("why pickle") == "why: why pickle");
  CHECK(read("fix rounding") == "none: fix rounding");
}

}  // namespace
}  // namespace gitmem::test
