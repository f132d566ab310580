#include "bench/transcripts.hpp"

namespace gitmem::bench {
namespace {

struct dream_times {
  seconds first;
  seconds twenty_sessions;
  seconds bare_index;
};

result<dream_times> time_dreams(std::size_t size) {
  const machine box;
  const auto facts = sentences(size);
  GITMEM_CHECK(box.seed(facts));
  GITMEM_TRY(const auto first, box.gitmem({"dream", "--force", "--force-lint"}));
  std::vector<seconds> times;
  for (int round = 0; round < 3; ++round) {
    GITMEM_CHECK(add_work(box, box.project.filename(), 20));
    GITMEM_TRY(const auto dreamed, box.gitmem({"dream", "--force"}));
    if (json::parse_or_null(dreamed.out)["added"].integer() < 20)
      return fail(errc::invalid, "a rule was not learned: {}", shorten(dreamed.out, 200));
    times.push_back(dreamed.wall);
  }
  GITMEM_TRY(const auto bare, box.build_bare_index(facts));
  return dream_times{first.wall, median(times), bare.wall};
}

}  // namespace

result<std::vector<row>> capture() {
  const machine box;
  GITMEM_CHECK(add_work(box, box.project.filename(), 0));
  strings jq{"sh", "-c", "jq -c . \"$@\" >/dev/null", "jq"};
  for (int n = 0; n < 200; ++n) {
    GITMEM_TRY(jq.emplace_back(),
               write_transcript(box, box.project, format("session{}", n), 500'000));
  }
  GITMEM_TRY(const auto bare, box.run(jq));
  GITMEM_TRY(const auto first, box.gitmem({"capture", "claude-code", "--all"}));
  GITMEM_TRY(const auto again, box.gitmem({"capture", "claude-code", "--all"}));
  return std::vector<row>{{"capture 100 MB", first.wall, "jq -c .", bare.wall, 0.65},
                          {"capture, nothing changed", again.wall, "jq -c .", bare.wall, 0.03}};
}

result<std::vector<row>> dream() {
  GITMEM_TRY(const auto small, time_dreams(10'000));
  GITMEM_TRY(const auto large, time_dreams(100'000));
  return std::vector<row>{
      {"20 sessions into 10,000 facts", small.twenty_sessions, "sqlite3 indexing them",
       small.bare_index, 2},
      {"20 sessions into 100,000 facts", large.twenty_sessions, "the same at 10,000",
       small.twenty_sessions, 3},
      {"first dream and lint, 10,000 facts", small.first, "sqlite3 indexing them", small.bare_index,
       10},
      {"first dream and lint, 100,000 facts", large.first, "the same at 10,000", small.first, 13}};
}

result<std::vector<row>> parallel() {
  const machine box;
  for (int n = 0; n < 16; ++n)
    GITMEM_CHECK(add_work(box, format("p{}", n), 100));
  GITMEM_TRY(const auto dreamed, box.gitmem({"dream", "--all", "--force", "--cwd", box.root}));
  return std::vector<row>{
      {"16 projects at once", dreamed.wall, "their CPU time", dreamed.cpu, 0.62}};
}

}  // namespace gitmem::bench
