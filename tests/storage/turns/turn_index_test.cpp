#include "storage/turns/turn_index.hpp"

#include <random>

#include "storage/os/gzip.hpp"
#include "storage/sessions/session_codec.hpp"
#include "tests/support/sandbox.hpp"

namespace gitmem::storage {
namespace {

using test::must;

struct sessions_folder {
  test::temp_folder folder;
  repo_ref repo = workspace{.home = {folder.path()}, .project = {.slug = "shop"}}.repo();

  fs::path path_of(const std::string& id) const { return repo.root / session_path(id); }
  void write(const std::string& id, const strings& turns) const {
    auto content = encode_meta({.id = id, .tool = "codex"});
    for (const auto& text : turns)
      content += encode_event({.content = text});
    test::write(path_of(id), content);
  }
  turn_index index() const { return must(turn_index::open(repo)); }
  std::size_t rows_with(std::string_view term) const { return index().postings(term).size(); }
  std::string bytes_of_index() const {
    std::string all;
    for (const auto& name : list_files(turns_folder(repo), ""))
      all += test::read(turns_folder(repo) / name);
    return all;
  }
};

TEST_CASE_FIXTURE(sessions_folder, "sessions are followed as they grow, are rewritten and go") {
  write("s", {"apple"});
  CHECK(rows_with("appl") == 1);
  write("s", {"apple", "pear pear?"});
  const auto grown = index();
  const auto pears = grown.postings("pear");
  REQUIRE(pears.size() == 1);
  CHECK(pears[0].occurrences == 2);
  CHECK(address_of(pears[0].row).event == 1);
  CHECK(address_of(pears[0].row).is_question);
  CHECK(grown.sessions().at(0).tool == "codex");
  CHECK(grown.texts_of(grown.sessions().at(0), {1}).at(1).text == "pear pear?");

  write("s", {"melon", "pear pear?", "fig"});
  CHECK(rows_with("appl") == 0);
  CHECK(rows_with("melon") + rows_with("pear") == 2);
  fs::remove(path_of("s"));
  CHECK(rows_with("fig") == 0);
}

TEST_CASE_FIXTURE(sessions_folder, "a session that is gone leaves no bytes in the index") {
  write("kept", {"common plum"});
  write("gone", {"common zebra"});
  REQUIRE(rows_with("zebra") == 1);
  REQUIRE(contains(bytes_of_index(), "zebra"));
  fs::remove(path_of("gone"));
  CHECK(rows_with("common") == 1);
  CHECK_FALSE(contains(bytes_of_index(), "zebra"));
  CHECK_FALSE(contains(bytes_of_index(), "gone"));
}

TEST_CASE_FIXTURE(sessions_folder, "words count as a phrase only where they stand in a row") {
  write("s", {"the work tree", "a free tree needs no care"});
  CHECK(index().has("work tree"));
  CHECK(index().rows_with_all({"tree", "care"}).size() == 1);
  CHECK_FALSE(index().has("tree care"));
  CHECK(index().terms_starting('t') == strings{"the", "tree"});
}

TEST_CASE_FIXTURE(sessions_folder,
                  "an archived session keeps its turns, and a broken one is named") {
  write("s", {"apple"});
  REQUIRE(rows_with("appl") == 1);
  const auto stored = test::read(path_of("s"));
  const auto lines = lines_of(stored);
  test::write(repo.root / archive_path("s"),
              gzip(encode_archived({"s", {lines.begin(), lines.end()}})));
  fs::remove(path_of("s"));
  test::write(repo.root / archive_path("broken"), "no archive");
  const auto after = index();
  CHECK(after.postings("appl").size() == 1);
  CHECK(after.texts_of(after.sessions().at(0), {0}).at(0).text == "apple");
  REQUIRE(after.problems().size() == 1);
  CHECK(after.problems()[0].file == archive_path("broken"));
}

TEST_CASE_FIXTURE(sessions_folder, "a turn index with any file cut short is rebuilt") {
  write("s", {"apple", "pear"});
  for (const std::size_t file : {0U, 1U}) {
    REQUIRE(rows_with("pear") == 1);
    const auto path = turns_folder(repo) / list_files(turns_folder(repo), "").at(file);
    fs::resize_file(path, fs::file_size(path) / 2);
    CHECK(rows_with("pear") == 1);
  }
}

TEST_CASE_FIXTURE(sessions_folder, "damage inside a segment is found by a check, and by a merge") {
  write("kept", {"apple"});
  write("gone", {"pear"});
  REQUIRE(rows_with("appl") == 1);
  const auto path = turns_folder(repo) / read_contents(repo).segments.at(0);
  test::write(path, replace_all(test::read(path), "appl", "zzzz"));
  REQUIRE(rows_with("appl") == 0);
  SUBCASE("a check") {
    must(update_turns(repo, turns_effort::checksums));
  }
  SUBCASE("a merge") {
    fs::remove(path_of("gone"));
  }
  CHECK(rows_with("appl") == 1);
}

TEST_CASE_FIXTURE(sessions_folder, "after any changes the index has what the sessions have") {
  std::mt19937 random{7};
  const strings words{"fig", "plum", "kiwi", "lime", "pear"};
  std::map<std::string, strings> sessions;
  for (int step = 0; step < 150; ++step) {
    const auto id = format("s{}", random() % 6);
    auto& turns = sessions[id];
    if (random() % 10 == 0)
      turns.clear();
    turns.push_back(format("{} {}", words[random() % 5], words[random() % 5]));
    write(id, turns);
    if (random() % 15 == 0 && fs::remove(path_of(id)))
      sessions.erase(id);

    const auto& word = words[random() % 5];
    std::set<std::pair<std::string, std::size_t>> expected;
    for (const auto& [name, texts] : sessions)
      for (std::size_t n = 0; n < texts.size(); ++n)
        if (contains(texts[n], word))
          expected.emplace(name, n);
    const auto current = index();
    const auto postings = current.postings(word);
    CHECK(std::ranges::is_sorted(postings, std::greater{}, &posting::row));
    CHECK(postings.size() == expected.size());
    for (const auto& [row, occurrences] : postings)
      CHECK(expected.contains(
          {current.session(address_of(row).session)->id(), address_of(row).event}));
  }
  CHECK(list_files(turns_folder(repo), "").size() < 12);
}

}  // namespace
}  // namespace gitmem::storage
