#include <random>

#include "storage/codec/fact_file.hpp"
#include "storage/codec/fact_line.hpp"
#include "storage/codec/fact_paths.hpp"
#include "storage/index/memory.hpp"
#include "storage/index/reader.hpp"
#include "storage/index/terms.hpp"
#include "storage/indexer/update.hpp"
#include "storage/state/removals.hpp"
#include "tests/support/sandbox.hpp"

namespace gitmem::storage {
namespace {

using test::has;
using test::must;

struct store {
  test::temp_folder folder;
  workspace where{.home = {folder.path()}, .project = {.slug = "shop"}};
  repo_ref repo = where.repo();

  void put(const std::vector<fact>& facts) const {
    std::map<std::string, std::string> files;
    for (const auto& item : facts)
      files[path_of(item.place)] += encode_fact(item) + '\n';
    for (const auto& [path, content] : files)
      test::write(repo.root / path, content);
  }
  index_update update() const { return must(update_index({repo})); }
  index_reader reader() const { return must(index_reader::open(repo)); }
  std::string ids(const fact_query& query) const {
    std::string found;
    for (const auto& item : must(must(memory::open(where)).facts(query)))
      found += item.id;
    return found;
  }
  std::size_t rows_with(std::string_view term) const { return reader().postings(term).size(); }
};

timestamp day(int number) {
  return timestamp{std::chrono::days{20'000 + number}};
}

TEST_CASE("text is split into stemmed, folded terms") {
  const auto terms = [](std::string_view text) { return join(terms_of(text), " "); };
  CHECK(terms("Carts expired in the CAFÉ") == "cart expir in the cafe");
  CHECK(terms("cafe\u0301") == "cafe");
  CHECK(terms("parseHTTPHeader billing_utils.py URLs") == "pars http header bill util py url");
  CHECK(terms("C++ and C#, k8s, python3") == "c++ and c# k8s python 3");
  CHECK(terms("don’t touch the user's") == "dont touch the user");
  CHECK(terms("清理缓存gen 를") == "清理 理缓 缓存 gen 를");
  CHECK(terms("\xFF\"*( ").empty());
}

TEST_CASE("tokens of random bytes lie inside the text and hold no query syntax") {
  std::mt19937 random{7};  // NOLINT(bugprone-random-generator-seed): a failure must repeat
  const strings pieces{"a",    "Z",      "9", "_", "'",  "é", "缓",
                       "\xE7", "\u0301", "+", "#", "\"", " ", "ŉ"};
  for (int round = 0; round < 500; ++round) {
    std::string text;
    for (auto left = random() % 30; left > 0; --left)
      text += pieces[random() % pieces.size()];
    visit_tokens(text, [&](const token& each) {
      REQUIRE((each.begin < each.end && each.end <= text.size()));
      REQUIRE(each.term.find_first_of("\" ") == std::string::npos);
    });
  }
}

TEST_CASE_FIXTURE(store, "the index returns facts exactly as their file gives them") {
  put({{.id = "A",
        .text = "Use uv",
        .kind = fact_kind::rule,
        .confidence = 0.25,
        .task = task_status::open,
        .anchor = code_anchor{.path = "a.py", .line_range = {{1, 2}}, .snippet = "x"},
        .cues = {.commands = {"pip install"}},
        .support = {{"s1", 3, day(1), "codex"}},
        .expires = day(9),
        .revised = revision{day(2), "box"},
        .foreign = {{"extra", "[1]"}}}});
  const auto path = repo.root / path_of(fact_place{});
  test::write(path, test::read(path) + "- Typed by hand\n- Broken <!-- umx:{ -->\n");
  const auto problems = update().problems;
  CHECK(must(must(memory::open(where)).facts({})) == must(fact_file::read(repo, {}, {})).facts());
  REQUIRE(problems.size() == 1);
  CHECK(problems[0].line == 3);
}

TEST_CASE_FIXTURE(store, "queries select by standing, keys and order") {
  put({{.id = "A", .text = "One", .kind = fact_kind::rule, .subject = "s", .created = day(1)},
       {.id = "B", .text = "Two", .strength = 5, .subject = "s", .created = day(2)},
       {.id = "C", .text = "Old", .superseded_by = "B", .created = day(3)},
       {.id = "D", .text = "Draft", .place = {.shelf = fact_shelf::drafts}, .created = day(4)},
       {.id = "E",
        .text = "Hush",
        .place = {.scope = fact_scope::project_secret},
        .created = day(5)},
       {.id = "F",
        .text = "Mine",
        .place = {.scope = fact_scope::project_private},
        .created = day(6)}});
  update();
  CHECK(ids({}) == "ABF");
  CHECK(ids({.state = standing::any, .with_secrets = true}) == "ABCDEF");
  CHECK(ids({.state = standing::draft}) == "D");
  CHECK(ids({.subject = "s", .kind = fact_kind::rule}) == "A");
  CHECK(ids({.wording = "two"}) == "B");
  CHECK(ids({.shared_only = true, .order = fact_order::newest_first}) == "BA");
  CHECK(ids({.order = fact_order::most_trusted_first, .limit = 2}) == "BF");
  CHECK(ids({.min_strength = 4}) == "B");
  CHECK(rows_with("hush") + rows_with("old") + rows_with("draft") == 0);
  const auto opened = must(memory::open(where));
  CHECK(must(opened.find("e")).text == "Hush");
  CHECK(opened.find("nope").error().message == has{"no fact has the id"});
  CHECK(must(opened.totals(repo_kind::project)).front().active == 2);
}

TEST_CASE_FIXTURE(store, "a change leaves the file's other facts where they are") {
  put({{.id = "A", .text = "Alpha stays"}, {.id = "B", .text = "Beta goes"}});
  update();
  const auto before = reader().postings("alpha").at(0).row;
  put({{.id = "A", .text = "Alpha stays"}, {.id = "C", .text = "Gamma has come"}});
  CHECK_FALSE(index_is_current(repo));
  CHECK_FALSE(reader().has_current_file(before));
  must(update_index({repo, strings{path_of(fact_place{})}}));
  CHECK(index_is_current(repo));
  CHECK(reader().postings("alpha").at(0).row == before);
  CHECK(rows_with("beta") == 0);
  CHECK(reader().entries_size().terms == 5);
  CHECK(update().files_read == 0);
}

TEST_CASE_FIXTURE(store, "a tombstone takes a fact out until it is lifted") {
  put({{.id = "A", .text = "Deploy on Fridays"}});
  update();
  test::write(repo.root / config::layout::tombstones, encode_tombstone({.match = "Friday"}));
  CHECK_FALSE(reader().knows_graveyard());
  update();
  CHECK(ids({}).empty());
  CHECK(rows_with("deploy") == 0);
  fs::remove(repo.root / config::layout::tombstones);
  update();
  CHECK(ids({}) == "A");
}

TEST_CASE("what stands in for a missing database takes any statement, and has no rows") {
  const auto none = database::empty();
  none.execute("PRAGMA temp_store = MEMORY");
  CHECK_FALSE(none.query("SELECT 1").next());
  CHECK(none.status());
}

TEST_CASE_FIXTURE(store, "a damaged index is rebuilt") {
  put({{.id = "A", .text = "Alpha"}});
  update();
  const auto file = repo.root / config::layout::index;
  const auto whole = test::read(file);
  for (const auto& damaged :
       {std::string{}, whole.substr(0, whole.size() / 2), std::string(9000, 'x')}) {
    test::write(file, damaged);
    CHECK_FALSE(index_is_current(repo));
    update();
    CHECK(ids({}) == "A");
  }
}

TEST_CASE_FIXTURE(store, "a reader does not wait for a writer") {
  put({{.id = "A", .text = "Alpha"}});
  update();
  const auto writer = must(schema::open(repo, database::access::write));
  writer.execute("BEGIN EXCLUSIVE; DELETE FROM entries");
  must(writer.status());
  CHECK(ids({}) == "A");
}

}  // namespace
}  // namespace gitmem::storage
