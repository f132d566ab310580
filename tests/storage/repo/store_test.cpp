#include <set>

#include <rapidcheck.h>
#include <sys/wait.h>
#include <unistd.h>

#include "messages/base/id.hpp"
#include "storage/codec/fact_file.hpp"
#include "storage/codec/fact_line.hpp"
#include "storage/codec/fact_paths.hpp"
#include "storage/codec/notes.hpp"
#include "storage/os/files.hpp"
#include "storage/repo/writer.hpp"
#include "storage/sessions/session_codec.hpp"
#include "storage/state/removals.hpp"
#include "storage/state/repo_state.hpp"
#include "storage/state/sessions.hpp"
#include "storage/state/sync_state.hpp"
#include "tests/support/sandbox.hpp"

namespace gitmem::test {
namespace {

using namespace storage;

/// Text made of what could end a line, a comment or a string.
std::string awkward_text() {
  static const strings pieces{"-->", "<!-- umx:",  "\n", "\r\n", "\"", "\\", "\u2028", "é", "端口",
                              " ",   "[S:1|V:sr]", "- ", "{",    "}",  "x",  "---",    ": "};
  return "a" + join(*rc::gen::container<strings>(rc::gen::elementOf(pieces)), "") + "z";
}

fact saying(std::string text, std::string topic = "general") {
  return {.id = new_id(),
          .text = std::move(text),
          .place = {.topic = std::move(topic)},
          .created = now()};
}

fact_file parsed(std::string_view content, std::string_view sidecar = "",
                 const std::string& committed = "") {
  return fact_file::parse({}, content, sidecar, [&](const std::string&) { return committed; }, {});
}

struct repo_fixture : sandbox {
  repo_ref repo{memory};

  result<receipt> apply(std::vector<operation> operations,
                        const journal::observer& after_step = {}) const {
    GITMEM_TRY(const auto outcome, write_batch({repo,
                                                {std::make_shared<changeset>(changeset{
                                                    repo, "umx: test", std::move(operations)})}},
                                               after_step));
    return outcome.receipts.at(0);
  }
  std::vector<fact> stored(const std::string& topic = "general") const {
    return must(fact_file::read(repo, {.topic = topic}, {})).facts();
  }
  void check_sound() const {
    CHECK(git(memory, {"status", "--porcelain"}).empty());
    CHECK_FALSE(has_pending_journal(repo));
    git(memory, {"fsck", "--no-dangling"});
  }
  /// Whether the writer got through before it was to die at this step.
  bool survives_until(int last_step, const std::vector<operation>& operations) const {
    const auto child = ::fork();
    if (child == 0) {
      int step = 0;
      const auto written = apply(operations, [&] {
        if (step++ == last_step)
          ::_exit(2);
      });
      ::_exit(written ? 0 : 1);
    }
    int status = 0;
    ::waitpid(child, &status, 0);
    REQUIRE(WEXITSTATUS(status) != 1);
    return WEXITSTATUS(status) == 0;
  }
};

TEST_CASE("any fact comes back from its line as it was") {
  CHECK(rc::check([] {
    auto item = saying(fact_text(awkward_text()));
    item.strength = *rc::gen::inRange(1, 6);
    item.kind = fact_kind::fix;
    item.tags = {awkward_text()};
    item.subject = awkward_text();
    item.anchor = code_anchor{"shop", awkward_text(), "", std::pair{1, 2}, awkward_text()};
    item.cues.commands = {awkward_text()};
    item.support = {{awkward_text(), 3, item.created, "codex"}};
    item.revised = revision{item.created, awkward_text()};
    item.foreign = {{"later", json{awkward_text()}.dump()}};
    const auto line = encode_fact(item);
    RC_ASSERT(lines_of(line).size() == 1U);
    RC_ASSERT(!contains(line, "\u2028"));
    RC_ASSERT(decode_fact(line, item.place).value() == item);
  }));
}

TEST_CASE("any event and any note come back as they were") {
  CHECK(rc::check([] {
    const event call{.time = now(),
                     .role = event_role::tool_use,
                     .content = awkward_text(),
                     .action = tool_action::shell,
                     .command = awkward_text(),
                     .exit_code = *rc::gen::inRange(-1, 256),
                     .foreign = {{"extra", "[1]"}}};
    RC_ASSERT(decode_event(encode_event(call)).value() == call);
    const note kept{.id = new_id(),
                    .key = awkward_text(),
                    .title = awkward_text(),
                    .body = replace_all(awkward_text(), "\r", ""),
                    .tags = {awkward_text()},
                    .created = now()};
    RC_ASSERT(decode_note(encode_note(kept), path_of(kept)).value().body == kept.body);
  }));
}

TEST_CASE("a line that a person typed is theirs, whatever its prefix says") {
  const auto item = must(decode_fact("  - [S:1|V:sr] Ports are in .env ", {}));
  CHECK(item.text == "Ports are in .env");
  CHECK(item.strength == 5);
  CHECK(item.hand_edited);
  CHECK(item.id == must(decode_fact("- Ports are in .env", {})).id);
}

TEST_CASE("prose and unreadable lines survive a rewrite, in a file with a BOM and CRLF") {
  const auto first = saying("One");
  auto file = parsed("\xEF\xBB\xBF" + encode_fact(first) +
                     "\r\n  more on one\r\n\r\nProse.\r\n- Two <!-- umx:{broken -->\r\n");
  REQUIRE(file.problems().size() == 1);
  CHECK(file.problems()[0].line == 5);
  const auto added = saying("Three");
  file.put(added);
  CHECK(file.render() == format("{}\n  more on one\n{}\n\nProse.\n- Two <!-- umx:{{broken -->\n",
                                encode_fact(first), encode_fact(added)));
}

TEST_CASE("a wrapped bullet is one fact, and a fenced one none") {
  const std::string content =
      "- Deploys need\n  two approvals\n```yaml\n- name: x\n```\n<<<<<<< HEAD\n";
  const auto file = parsed(content);
  REQUIRE(file.facts().size() == 1);
  CHECK(file.facts()[0].text == "Deploys need two approvals");
  CHECK(file.problems().at(0).line == 6);
  CHECK(file.render() == content);
}

TEST_CASE("an edit shows against the sidecar, or else against the last commit") {
  auto original = parsed("");
  const auto item = saying("The port is 80");
  original.put(item);
  const auto edited = replace_all(original.render(), "is 80", "is 81");
  for (const auto& facts : {parsed(edited, original.render_sidecar()).facts(),
                            parsed(edited, "", original.render()).facts()}) {
    REQUIRE(facts.size() == 2);
    CHECK(facts[0].text == "The port is 80");
    CHECK(facts[0].superseded_by == facts[1].id);
    CHECK(facts[1].text == "The port is 81");
    CHECK(facts[1].strength == 5);
  }
  SUBCASE("a line that was copied and changed replaces nothing") {
    const auto facts = parsed(edited + encode_fact(item), original.render_sidecar()).facts();
    REQUIRE(facts.size() == 2);
    CHECK(std::ranges::all_of(facts, is_active));
  }
}

TEST_CASE("a session's id cannot leave its folder") {
  for (const auto* id : {"", "../x", "a/b", "a\\b", "a\nb"})
    CHECK_FALSE(check_session_id(id));
  CHECK(session_path("2026-03-04-x") == "sessions/2026/03/2026-03-04-x.jsonl");
  CHECK(session_path("one") == "sessions/undated/one.jsonl");
}

TEST_CASE_FIXTURE(repo_fixture,
                  "a changeset decided on an old revision is refused, and its batch goes on") {
  must(apply({add_fact{saying("Old")}}));
  const auto old = stored().at(0);
  auto confirmed = old;
  confirm(confirmed, now());
  const auto set = [&](std::vector<operation> steps) {
    return std::make_shared<changeset>(changeset{repo, "umx: test", std::move(steps)});
  };
  const auto outcome = must(write_batch(
      {repo,
       {set({revise_fact{old, confirmed}}), set({add_fact{saying("Spoilt")}, remove_fact{old}}),
        set({add_fact{saying("New")}}), set({add_fact{saying("new.")}})}}));
  CHECK(outcome.receipts[1].error().code == errc::conflict);
  CHECK(outcome.receipts[3].error().code == errc::conflict);
  CHECK(must(outcome.receipts[0]).commit == must(outcome.receipts[2]).commit);
  REQUIRE(stored().size() == 2);
  CHECK(stored()[0].strength == 5);
  CHECK(stored()[1].text == "New");
  check_sound();
}

TEST_CASE_FIXTURE(repo_fixture, "a removal is on record until the fact is restored") {
  must(apply({add_fact{saying("Uses (parens) and $HOME")}}));
  const auto item = stored().at(0);
  must(apply({remove_fact{item},
              add_tombstone{
                  {.fact_id = item.id, .created = now(), .wording = wording_digest(item.text)}}}));
  const auto kept_out = must(graveyard::read(repo, now()));
  CHECK(kept_out.holds(item));
  CHECK(kept_out.matches("uses (parens) and $HOME."));
  CHECK_FALSE(kept_out.matches("Uses (parens) and $HOME no longer"));
  must(apply({add_fact{item, true}}));
  CHECK_FALSE(must(graveyard::read(repo, now())).holds(item));
}

TEST_CASE_FIXTURE(repo_fixture, "nothing is written outside the repo, or to a newer schema") {
  for (const auto* path : {"../x", "/x", ".git/config", "a/../../x"})
    CHECK(apply({put_file{path, "x"}}).error().code == errc::refused);
  write(memory / "meta/schema_version", "3\n");
  CHECK(apply({add_fact{saying("One")}}).error().message == has{"upgrade gitmem"});
}

TEST_CASE("a writer that dies at any step of the journal leaves all of its changeset or none") {
  bool finished = false;
  std::set<bool> outcomes;
  for (int step = 0; !finished; ++step) {
    CAPTURE(step);
    const repo_fixture box;
    must(box.apply({add_fact{saying("Moves", "from")}, append_line{"log", "one"}}));
    const auto before = box.stored("from").at(0);
    auto after = before;
    after.place.topic = "to";
    finished = box.survives_until(step, {revise_fact{before, after}, append_line{"log", "two"}});
    // The recovery is killed as well, a step later each time.
    for (int again = 0; !box.survives_until(again, {}); ++again) {
    }
    const bool applied = !box.stored("to").empty();
    outcomes.insert(applied);
    CHECK(box.stored("from").empty() == applied);
    CHECK(read(box.memory / "log") == (applied ? "one\ntwo\n" : "one\n"));
    CHECK((applied || !finished));
    box.check_sound();
  }
  CHECK(outcomes.size() == 2);
}

TEST_CASE("a long session that is killed as it grows has the whole turn, or none of it") {
  const auto turn = [](std::size_t bytes) {
    return append_events{{.id = "long"}, encode_event({.content = std::string(bytes, 'x')})};
  };
  constexpr int in_the_write = 4;  // After two staged files, the plan and a rename.
  // The second doubles it, and so is committed.
  for (const std::size_t bytes : {1000U, 200'000U}) {
    bool finished = false;
    for (int step = 0; !finished; ++step) {
      CAPTURE(step);
      const repo_fixture box;
      const auto file = box.memory / "sessions/undated/long.jsonl";
      must(box.apply({turn(150'000)}));
      const auto before = read(file);
      finished = box.survives_until(step, {append_line{"local/read", "on"}, turn(bytes)});
      // It may die halfway through a write, too.
      if (step == in_the_write && read(file) != before)
        fs::resize_file(file, before.size() + (bytes / 2));
      must(box.apply({}));
      const bool has_grown = fs::exists(box.memory / "local/read");
      CHECK(read(file) == before + (has_grown ? std::get<std::string>(turn(bytes).lines) : ""));
      CHECK((has_grown || !finished));
      CHECK(box.git(box.memory, {"status", "--porcelain"}).empty() == (!has_grown || bytes > 1000));
      must(box.apply({commit_work_tree{}}));
      box.check_sound();
    }
  }
}

TEST_CASE_FIXTURE(repo_fixture, "a full topic goes on in a second file, and takes no fact twice") {
  std::vector<operation> many;
  for (int n = 0; n < 300; ++n)
    many.emplace_back(add_fact{saying(format("Crate {} holds {}", n, std::string(60, 'q')))});
  must(apply(many));
  must(apply({add_fact{saying("One more")}}));
  const auto place = place_of(repo.kind, "facts/topics/general.part-2.md").value();
  CHECK(place.topic == "general");
  CHECK(must(fact_file::read(repo, place, {})).facts().at(0).text == "One more");
  CHECK(apply({many.back()}).error().code == errc::conflict);
  CHECK(run({"forget", "--topic", "general"}) == has{"301 facts"});
}

TEST_CASE("a merge that is killed at any step has both its parents and its files, or neither") {
  bool finished = false;
  for (int step = 0; !finished; ++step) {
    CAPTURE(step);
    const repo_fixture box;
    const auto ours = must(box.apply({append_line{"log", "ours"}})).commit;
    const std::string theirs{
        trim(box.git(box.memory, {"commit-tree", "-m", "Apart", "HEAD^^{tree}"}))};
    finished = box.survives_until(step, {append_line{"log", "theirs"}, record_merge{ours, theirs}});
    must(box.apply({}));
    const bool merged = read(box.memory / "log") == "ours\ntheirs\n";
    CHECK(contains(box.git(box.memory, {"log", "-1", "--format=%P"}),
                   format("{} {}", ours, theirs)) == merged);
    CHECK((merged || !finished));
    box.check_sound();
  }
}

TEST_CASE_FIXTURE(repo_fixture,
                  "a merge that was worked out before a commit or an edit is refused") {
  const auto first = must(apply({append_line{"log.md", "one"}})).commit;
  const auto second = must(apply({append_line{"log.md", "two"}})).commit;
  CHECK(apply({put_file{"log.md", "merged"}, record_merge{first}}).error().code == errc::conflict);
  write(memory / "log.md", "mine");
  CHECK(apply({put_file{"log.md", "merged"}, record_merge{second}}).error().code == errc::conflict);
  CHECK(read(memory / "log.md") == "mine");
}

TEST_CASE_FIXTURE(repo_fixture, "a person's edit after a crash wins over the unfinished write") {
  must(apply({append_line{"a", "one"}, append_line{"b", "one"}}));
  constexpr int after_first_rename = 3;  // Two files are staged, and then the plan.
  REQUIRE_FALSE(
      survives_until(after_first_rename, {append_line{"a", "two"}, append_line{"b", "two"}}));
  REQUIRE(read(memory / "a") == "one\ntwo\n");
  write(memory / "b", "mine\n");
  must(apply({}));
  CHECK(read(memory / "a") == "one\n");
  CHECK(read(memory / "b") == "mine\n");
  check_sound();
}

TEST_CASE_FIXTURE(repo_fixture, "a plan that cannot be read is kept for the next writer") {
  must(apply({add_fact{saying("Kept")}}));
  const auto folder = memory / config::layout::journal;
  test::write(folder / "0.new", "- Half written\n");
  fs::create_directories(folder / "plan.json");  // which not even root can read
  CHECK_FALSE(apply({add_fact{saying("Refused")}}).has_value());
  CHECK(test::read(folder / "0.new") == "- Half written\n");
}

TEST_CASE_FIXTURE(repo_fixture, "a commit that fails leaves the files as they were") {
  must(apply({add_fact{saying("One")}}));
  const auto lock_branch = [&] { write(memory / ".git/refs/heads/main.lock", ""); };
  CHECK(apply({add_fact{saying("Two")}, add_fact{saying("Three", "other")}}, lock_branch)
            .error()
            .message == has{"main.lock"});
  CHECK(stored().size() == 1);
  CHECK(stored("other").empty());
  check_sound();
}

TEST_CASE("a queued push waits its minute, but not for a clock that has gone back") {
  const temp_folder folder;
  const repo_ref repo{folder.path()};
  test::write(repo.root / push_queue_file, queued_push{now(), 1}.encode());
  CHECK_FALSE(is_push_due(repo, now()));
  CHECK(is_push_due(repo, now() + std::chrono::minutes{2}));
  CHECK(is_push_due(repo, now() - std::chrono::days{30}));
}

}  // namespace
}  // namespace gitmem::test
