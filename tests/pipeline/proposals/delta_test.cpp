#include "pipeline/proposals/delta.hpp"

#include <random>

#include "messages/base/id.hpp"
#include "pipeline/proposals/review/description.hpp"
#include "tests/support/sandbox.hpp"

namespace gitmem::test {
namespace {

using repo_files = std::map<std::string, std::string>;

proposals::snapshot snapshot_of(const repo_files& files) {
  return {repo_kind::project,
          [files](const std::string& path) { return files.contains(path) ? files.at(path) : ""; }};
}

repo_files merged_into(repo_files files, const proposals::delta& changes) {
  const auto base = snapshot_of(files);
  for (auto& [path, content] :
       must(proposals::lay_out(proposals::rebased(changes, base), base, {{}, "m"})))
    files[path] = content;
  return files;
}

proposals::delta between(const repo_files& before, const repo_files& after) {
  strings paths;
  for (const auto& [path, content] : after)
    paths.push_back(path);
  return proposals::difference(paths, snapshot_of(before), snapshot_of(after), {});
}

std::map<std::string, fact> facts_in(const repo_files& files) {
  std::map<std::string, fact> facts;
  for (const auto& edit : between({}, files).facts.all())
    facts[proposals::subject_of(edit).id] = proposals::subject_of(edit);
  return facts;
}

fact numbered_fact(std::size_t n) {
  return {.id = derived_id({}, std::to_string(n)),
          .text = format("Service {} is deployed by hand", n),
          .place = {.topic = format("topic-{}", n % 3)}};
}

repo_files repo_of(std::size_t count) {
  proposals::delta all;
  for (std::size_t n = 0; n < count; ++n)
    all.facts.add(numbered_fact(n));
  return merged_into({}, all);
}

}  // namespace

TEST_CASE("proposals that touch different facts or fields merge alike in either order") {
  const auto base = repo_of(12);
  for (unsigned seed = 1; seed <= 25; ++seed) {
    CAPTURE(seed);
    std::mt19937 random{seed};
    proposals::delta one;
    proposals::delta other;
    for (const auto& [id, item] : facts_in(base)) {
      auto stronger = item;
      stronger.strength = strength::supported;
      auto tagged = item;
      tagged.tags = {"ops"};
      if (random() % 2 == 0)
        one.facts.revise(item, stronger);
      if (const auto choice = random() % 3; choice == 0)
        other.facts.revise(item, tagged);
      else if (choice == 1)
        other.facts.remove(item, removal_reason::forget);
    }
    one.facts.add(numbered_fact(20 + (random() % 3)));
    other.facts.add(numbered_fact(20 + (random() % 3)));

    // Each is read back from its branch, as a reviewer's machine would.
    one = between(base, merged_into(base, one));
    other = between(base, merged_into(base, other));
    const auto both = merged_into(merged_into(base, one), other);
    CHECK((facts_in(both) == facts_in(merged_into(merged_into(base, other), one))));
    CHECK(proposals::rebased(other, snapshot_of(both)).facts.empty());
  }
}

TEST_CASE("taking a fact out of a proposal brings back what it would have replaced") {
  auto old = numbered_fact(1);
  auto replaced = old;
  const auto newer = numbered_fact(2);
  replaced.superseded_by = newer.id;
  proposals::delta changes;
  changes.facts.revise(old, replaced);
  changes.facts.add(newer);
  CHECK(proposals::without(changes, {newer.id}).empty());
}

TEST_CASE("a file that main has changed in another way is not overwritten") {
  const proposals::delta changes{.files = {{"CONVENTIONS.md", {"old", "proposed"}}}};
  CHECK_FALSE(proposals::lay_out(changes, snapshot_of({{"CONVENTIONS.md", "newer"}}), {}));
}

TEST_CASE_FIXTURE(sandbox, "the body of a huge proposal fits GitHub's limit, with a valid block") {
  const auto body = proposals::review::body_of("dream/l1/x", between({}, repo_of(600)), where());
  CHECK(body.size() < 65536);
  CHECK(body == has{"more, which the diff shows"});
  CHECK(proposals::review::announced_additions(body).value_or(strings{}).size() > 100);
  CHECK_FALSE(proposals::review::announced_additions("no block"));
  CHECK_FALSE(proposals::review::announced_additions("<!-- umx:fact-delta:start -->} {"));
}

}  // namespace gitmem::test
