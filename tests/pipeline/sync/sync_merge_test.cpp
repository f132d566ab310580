#include <algorithm>
#include <random>
#include <set>

#include "config/paths.hpp"
#include "messages/base/id.hpp"
#include "pipeline/sync/file_kinds.hpp"
#include "pipeline/sync/line_merge.hpp"
#include "pipeline/sync/merge.hpp"
#include "pipeline/sync/outgoing_redaction.hpp"
#include "pipeline/sync/prose_merge.hpp"
#include "storage/codec/fact_file.hpp"
#include "storage/codec/fact_paths.hpp"
#include "storage/os/gzip.hpp"
#include "storage/state/removals.hpp"
#include "tests/support/check.hpp"

namespace gitmem::test {
namespace {

using storage::file_tree;

struct blobs_in_memory : storage::blob_store {
  result<std::string> read(const std::string& blob) const override { return blob; }
  result<storage::stored_file> write(std::string_view content) override {
    return storage::stored_file{std::string{content}};
  }
};

timestamp next_moment() {
  static timestamp clock = parse_time("2026-01-01").value_or(timestamp{});
  return clock += std::chrono::minutes{1};
}

/// One machine's copy of a repo, which changes as gitmem would change it.
struct replica {
  file_tree files;

  std::string text(const std::string& path) const {
    return files.contains(path) ? files.at(path).blob : "";
  }
  void append(const std::string& path, const std::string& line) { files[path].blob += line + '\n'; }

  storage::fact_file open(const fact_place& place) const {
    const auto path = storage::path_of(place);
    return storage::fact_file::parse(place, text(path), text(storage::sidecar_path(path)), {}, {});
  }
  void save(const fact_place& place, const storage::fact_file& file) {
    files[storage::path_of(place)] = {file.render()};
    files[storage::sidecar_path(storage::path_of(place))] = {file.render_sidecar()};
  }

  std::vector<fact> active() const {
    std::vector<fact> found;
    for (const auto& [path, file] : files)
      if (const auto place = storage::place_of(repo_kind::project, path))
        std::ranges::copy_if(open(*place).facts(), std::back_inserter(found), is_active);
    std::ranges::sort(found, {}, &fact::id);
    return found;
  }

  fact put(fact item) {
    item.revised = {next_moment(), "here"};
    auto file = open(item.place);
    file.put(item);
    save(item.place, file);
    return item;
  }
  fact learn(const std::string& words, const std::string& topic = "general") {
    const auto time = next_moment();
    return put(
        {.id = derived_id(time, words), .text = words, .place = {.topic = topic}, .created = time});
  }
  fact vouch(fact item) {
    confirm(item, next_moment());
    return put(item);
  }
  fact replace(fact old, const std::string& words) {
    auto next = learn(words, old.place.topic);
    next.supersedes = old.id;
    old.superseded_by = next.id;
    put(old);
    return put(next);
  }
  /// In an editor, and committed with plain git.
  void reword(const fact& item, const std::string& words) {
    auto& markdown = files.at(storage::path_of(item.place)).blob;
    const auto line = markdown.rfind("] ", markdown.find(format(R"({{"id":"{}")", item.id)));
    markdown.replace(line + 2, item.text.size(), words);
  }
  void erase(const fact& item) {
    auto file = open(item.place);
    file.erase(item.id);
    save(item.place, file);
  }
  void remove(const fact& item, removal_reason reason) {
    erase(item);
    const auto time = next_moment();
    append(config::layout::removals, storage::encode_removal(item.id, reason, {time, "here"}));
    if (reason == removal_reason::forget)
      append(config::layout::tombstones,
             storage::encode_tombstone({.fact_id = item.id,
                                        .created = time,
                                        .wording = storage::wording_digest(item.text)}));
  }

  /// What a user can see: each active fact's words, who stands for it, and its open conflicts.
  strings said() const {
    const auto facts = active();
    strings lines;
    for (const auto& item : facts) {
      strings rivals;
      for (const auto& other : facts)
        if (contains(item.conflicts_with, other.id))
          rivals.push_back(other.text);
      std::ranges::sort(rivals);
      lines.push_back(format("{}{}{}{}", item.text, is_confirmed(item) ? "!" : "",
                             rivals.empty() ? "" : " vs ", join(rivals, ", ")));
    }
    std::ranges::sort(lines);
    return lines;
  }
};

sync::merged_tree merge(const replica& base, const replica& ours, const replica& theirs) {
  blobs_in_memory blobs;
  auto merged = must(sync::merge_trees({base.files, ours.files, theirs.files}, blobs, {}));
  const auto mirrored = must(sync::merge_trees({base.files, theirs.files, ours.files}, blobs, {}));
  CHECK(merged.unmerged == mirrored.unmerged);
  if (merged.unmerged.empty())
    CHECK(join(sync::differing_paths(merged.files, mirrored.files), " ") == "");
  return merged;
}

struct two_machines {
  replica base;
  fact old = base.learn("Port 5432");
  replica one = base;
  replica other = base;

  replica merged() const { return {merge(base, one, other).files}; }
  std::string said() const { return join(merged().said(), "; "); }
};

TEST_CASE_FIXTURE(two_machines, "additions unite, and what both learned becomes one") {
  one.learn("Use pnpm");
  one.learn("Lint first");
  other.learn("use `pnpm`.", "tools");
  other.learn("Tag releases");
  CHECK(said() == "Lint first; Port 5432; Tag releases; Use pnpm");
  CHECK(merge(base, one, other).arrived.facts_added == 1);
}

TEST_CASE_FIXTURE(two_machines, "a removal holds against an edit, a twin and a stale copy") {
  SUBCASE("forgotten") {
    other.vouch(old);
    other.learn("port 5432", "twin");
    one.remove(old, removal_reason::forget);
  }
  SUBCASE("deleted in an editor") {
    one.erase(old);
    other.vouch(old);
  }
  SUBCASE("in homes that began apart") {
    one.remove(old, removal_reason::prune);
    base = {};
  }
  CHECK(said() == "");
}

TEST_CASE_FIXTURE(two_machines, "a person beats a dream, whoever came last") {
  SUBCASE("a rewording beats a replacement") {
    one.reword(old, "Port 6000");
    other.replace(old, "Port 7000");
    CHECK(said() == "Port 6000!");
  }
  SUBCASE("a confirmation beats pruning") {
    one.vouch(old);
    other.remove(old, removal_reason::prune);
    CHECK(said() == "Port 5432!");
    CHECK(merged().text(config::layout::removals) == "");
  }
  SUBCASE("a confirmation keeps what was replaced, in conflict") {
    one.vouch(old);
    other.replace(old, "Port 7000");
    CHECK(said() == "Port 5432! vs Port 7000; Port 7000 vs Port 5432");
  }
}

TEST_CASE_FIXTURE(two_machines, "two people's edits both survive, in conflict") {
  SUBCASE("in editors") {
    one.reword(old, "Port 6000");
    other.reword(old, "Port 7000");
  }
  SUBCASE("under one id") {
    old.text = "Port 6000";
    one.vouch(old);
    old.text = "Port 7000";
    other.vouch(old);
  }
  CHECK(said() == "Port 6000! vs Port 7000; Port 7000! vs Port 6000");
  CHECK(merge(base, one, other).arrived.conflicts == 1);
}

TEST_CASE_FIXTURE(two_machines, "a conflict that was settled both ways is open again") {
  auto rival = base.learn("Port 6000");
  one = other = base;
  auto beaten = old;
  beaten.superseded_by = rival.id;
  one.put(beaten);
  rival.superseded_by = old.id;
  other.put(rival);
  CHECK(said() == "Port 5432 vs Port 6000; Port 6000 vs Port 5432");
}

TEST_CASE_FIXTURE(two_machines, "changes to different parts of a fact, and of its file, all stay") {
  auto moved = old;
  moved.place.topic = "database";
  one.erase(old);
  one.put(moved);
  one.append("facts/topics/general.md", "\n## Why\nAsk Ops.\n- [S:3|V:sr] Broken <!-- umx:{ -->");
  old.tags = {"db"};
  old.foreign = {{"x-team", "7"}};
  other.put(old);
  other.learn("Tag releases");
  const auto result = merged();
  const auto kept = result.active().front();
  CHECK(kept.place.topic == "database");
  CHECK(kept.tags == old.tags);
  CHECK(kept.foreign == old.foreign);
  CHECK(result.text("facts/topics/general.md") ==
        has{"-->\n\n## Why\nAsk Ops.\n- [S:3|V:sr] Broken"});
}

TEST_CASE_FIXTURE(two_machines, "a paragraph that was edited twice is named, and gets no marker") {
  base.append("procedures/deploy.md", "# Deploy\n\nOn Fridays.");
  one.append("procedures/deploy.md", "# Deploy\n\nOn Mondays.");
  other.append("procedures/deploy.md", "# Deploy\n\nNever.");
  const auto outcome = merge(base, one, other);
  CHECK(outcome.unmerged == strings{"procedures/deploy.md"});
  CHECK(outcome.files == one.files);
}

TEST_CASE("prose merges by paragraph and by list item, however it was saved") {
  const auto merged = [](sync::versions<std::string> texts, std::optional<merge_side> prefer = {}) {
    return sync::merge_prose(texts, prefer).value_or("stops");
  };
  CHECK(merged({"a\n\nb\n", "A\n\nb\n",
                "\xEF\xBB\xBF"
                "a\r\n\r\nB"}) == "A\n\nB\n");
  CHECK(merged({"- a\n- b\n", "- A\n- b\n", "- a\n- B\n- c\n"}) == "- A\n- B\n- c\n");
  CHECK(merged({"T\n=======\n", "T\n=======\nx\n", "T\n=======\ny\n"}) == "T\n=======\nx\ny\n");
  CHECK(merged({"- a\n", "- b\n", "- c\n"}) == "stops");
  CHECK(merged({"a\n\n\nz\n", "b\n\n\nZ\n", "c\n\n\nz\n"}, merge_side::theirs) == "c\n\n\nZ\n");
}

TEST_CASE("sessions and archives unite") {
  const auto at = [](int second) {
    return format("{{\"ts\":\"2026-01-01T00:00:0{}Z\"}}\n", second);
  };
  const std::string start = "{\"_meta\":{}}\n" + at(9);
  CHECK(sync::merge_session({"", start + at(1), start + at(1) + at(1)}) == start + at(1) + at(1));
  CHECK(sync::merge_session({start, start + at(1) + at(4), start + at(2) + at(4)}) ==
        start + at(1) + at(2) + at(4));

  const auto archived = [](std::string_view id) {
    return format("{{\"session_id\":\"{}\"}}\n", id);
  };
  const auto united =
      must(sync::merge_archive({storage::gzip(archived("purged")), storage::gzip(archived("b")),
                                storage::gzip(archived("purged")) + storage::gzip(archived("a"))}));
  CHECK(must(storage::gunzip(united)) == archived("a") + archived("b"));
}

void work_offline(replica& machine, std::mt19937& random, int steps) {
  const auto below = [&](std::size_t bound) { return random() % bound; };
  const auto words = [&] { return format("Fact {}", random() % 100'000); };
  for (; steps > 0; --steps) {
    const auto facts = machine.active();
    const auto deed = facts.empty() ? 0 : below(9);
    const auto item = facts.empty() ? fact{} : facts[below(facts.size())];
    const auto common = format("Common {}", below(3));
    if (deed == 0)
      machine.learn(words(), format("topic{}", below(2)));
    else if (deed == 1 && std::ranges::count(facts, common, &fact::text) == 0)
      machine.learn(common, format("topic{}", below(2)));
    else if (deed == 2)
      machine.vouch(item);
    else if (deed == 3 && !item.hand_edited)
      machine.reword(item, words());
    else if (deed == 4 && !is_confirmed(item))
      machine.replace(item, words());
    else if (deed == 5)
      machine.remove(item, removal_reason::forget);
    else if (deed == 6 && !is_confirmed(item))
      machine.remove(item, removal_reason::prune);
    else if (deed == 7)
      machine.append("CONVENTIONS.md", "- " + words());
    else
      machine.append("sessions/undated/shared.jsonl",
                     format(R"({{"ts":"{}"}})", iso_time(next_moment())));
  }
}

std::string outcome_of(const replica& machine) {
  auto conventions = lines_of(machine.files.at("CONVENTIONS.md").blob);
  std::ranges::sort(conventions);
  return format("{}\n{}\n{}", join(machine.said(), "\n"),
                join({conventions.begin(), conventions.end()}, "\n"),
                machine.text("sessions/undated/shared.jsonl"));
}

constexpr unsigned seeds = 60;

TEST_CASE("the result does not depend on the order of syncing") {
  for (unsigned seed = 1; seed <= seeds; ++seed) {
    CAPTURE(seed);
    std::mt19937 random{seed};
    replica base;
    base.append("CONVENTIONS.md", "# Conventions");
    for (const auto* words : {"Old one", "Old two", "Old three"})
      base.learn(words, "topic0");
    std::vector machines(3, base);
    for (auto& machine : machines)
      work_offline(machine, random, 5);

    std::string first;
    std::array<std::size_t, 3> order{0, 1, 2};
    do {
      auto remote = machines[order[0]];
      for (const auto next : {order[1], order[2]})
        remote = {merge(base, machines[next], remote).files};
      first = first.empty() ? outcome_of(remote) : first;
      REQUIRE(outcome_of(remote) == first);
    } while (std::ranges::next_permutation(order).found);
  }
}

/// Three machines that have last synced at different times.
struct three_machines {
  replica remote;
  std::array<replica, 3> machines;
  std::array<replica, 3> last_synced;

  void sync(std::size_t n) {
    machines.at(n) = last_synced.at(n) =
        remote = {merge(last_synced.at(n), machines.at(n), remote).files};
  }
  /// What is said in the end, for each order in which they can sync.
  std::set<std::string> outcomes() const {
    std::set<std::string> found;
    std::array<std::size_t, 3> order{0, 1, 2};
    do {
      auto copy = *this;
      for (const auto n : order)
        copy.sync(n);
      found.insert(join(copy.remote.said(), "; "));
    } while (std::ranges::next_permutation(order).found);
    return found;
  }
};

TEST_CASE_FIXTURE(three_machines, "a twin does not share the fate of a fact that it never met") {
  const auto old = machines[0].learn("Port 5432");
  sync(0);
  sync(1);
  std::string expected = "Port 5432";
  SUBCASE("pruned") {
    machines[2].learn("Port 5432", "ports");
    machines[0].remove(old, removal_reason::prune);
  }
  SUBCASE("forgotten before it was learned") {
    machines[0].remove(old, removal_reason::forget);
    machines[2].learn("Port 5432", "ports");
  }
  SUBCASE("replaced before it was learned") {
    machines[0].replace(old, "Port 6000");
    machines[2].learn("Port 5432", "ports");
    expected += "; Port 6000";
  }
  SUBCASE("unless that was replaced afterwards") {
    machines[2].learn("Port 5432", "ports");
    machines[0].replace(old, "Port 6000");
    expected = "Port 6000";
  }
  CHECK(outcomes() == std::set{expected});
}

TEST_CASE_FIXTURE(three_machines, "a twin goes with a fact that was removed in knowledge of it") {
  const auto head = machines[0].learn("Port 5432");
  sync(0);
  machines[1].learn("Port 5432", "ports");
  sync(1);
  machines[0].remove(head, removal_reason::prune);
  machines[1].remove(head, removal_reason::prune);
  CHECK(outcomes() == std::set<std::string>{""});
}

TEST_CASE("machines that have synced at different times end alike in any order") {
  for (unsigned seed = 1; seed <= seeds; ++seed) {
    CAPTURE(seed);
    std::mt19937 random{seed};
    three_machines team;
    team.remote.append("CONVENTIONS.md", "# Conventions");
    team.machines.fill(team.remote);
    team.last_synced.fill(team.remote);
    for (int turn = 0; turn < 4; ++turn) {
      const auto n = random() % 3;
      work_offline(team.machines.at(n), random, 2);
      team.sync(n);
    }
    for (auto& machine : team.machines)
      work_offline(machine, random, 3);
    CHECK(team.outcomes().size() == 1);
  }
}

TEST_CASE("machines that work and sync in turns end with one tree, and nothing forgotten") {
  for (unsigned seed = 1; seed <= seeds / 4; ++seed) {
    CAPTURE(seed);
    std::mt19937 random{seed};
    replica remote;
    remote.append("CONVENTIONS.md", "# Conventions");
    std::vector machines(3, remote);
    auto last_synced = machines;
    for (std::size_t turn = 0; turn < 21; ++turn) {
      const auto n = turn < 15 ? random() % 3 : turn % 3;
      work_offline(machines[n], random, turn < 15 ? 3 : 0);
      const auto merged = merge(last_synced[n], machines[n], remote);
      REQUIRE(merged.unmerged.empty());
      machines[n] = last_synced[n] = remote = {merged.files};
    }
    for (const auto& machine : machines)
      CHECK(machine.files == remote.files);
    for (const auto& stone : storage::parse_tombstones(remote.text(config::layout::tombstones)))
      CHECK(std::ranges::count(remote.active(), stone.fact_id, &fact::id) == 0);
  }
}

TEST_CASE("no path of another machine's own, in any spelling, counts as memory") {
  for (const auto* path : {"local/private/x.md", "Local/index.sqlite", "local", "a/.GIT/config",
                           "meta/index.sqlite", "facts/../x", ".gitmodules"})
    CHECK_MESSAGE(sync::kind_of(path) == sync::file_kind::machine_local, path);
}

TEST_CASE("scrubbing leaves each file in its format, and a clean one as it is") {
  const std::string key =
      "AKIA"
      "QWERTYUIOPASDFGH";
  auto secrets = must(sync::file_redactor::create(
      must(redact::redactor::create({})), {{"Zoë keeps the keys"}, {"Held in quarantine"}}));
  CHECK(secrets.clean("sessions/a.jsonl",
                      R"({"content": "Zo\u00eb keeps the keys. Held in quarantine"})") ==
        R"({"content":"[REDACTED:private]. Held in quarantine"})");
  CHECK(secrets.clean("meta/tombstones.jsonl", R"({"match": "Zoë\\ keeps\\ the\\ keys"})") ==
        R"({"match":null})");
  CHECK(secrets.clean("facts/topics/a.umx.json", format("{{\n  \"text\": \"Use {}\",\n", key)) ==
        "{\n  \"text\":\"Use [REDACTED:aws-key]\",\n");
  CHECK(secrets.clean("meta/MEMORY.md", "# M\r\n- held in quarantine\r\n") ==
        "# M\r\n- [REDACTED:private]\r\n");
  CHECK(must(storage::gunzip(
            secrets.clean("sessions/a.gz", storage::gzip(format(R"({{"content":"{}"}})", key))))) ==
        has{"[REDACTED:aws-key]"});
  const std::string note = "---\nkey: \"k7Qw9ZpX2mVb8LcR4tYh\"\n---\n\nBody\n";
  CHECK(secrets.clean("notes/a.md", note) == note);
}

}  // namespace
}  // namespace gitmem::test
