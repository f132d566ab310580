// What a write costs when much has been written before it.

#include <span>

#include "bench/transcripts.hpp"
#include "storage/os/files.hpp"

namespace gitmem::bench {
namespace {

using namespace std::chrono_literals;

/// The mean of the runs around one.
timed_run around(const std::vector<timed_run>& runs, std::size_t middle, std::size_t count = 20) {
  timed_run mean;
  for (const auto& each : std::span{runs}.subspan(middle - (count / 2), count)) {
    mean.cpu += each.cpu / static_cast<double>(count);
    mean.bytes_written += each.bytes_written / static_cast<double>(count);
  }
  return mean;
}

result<row> first_push(const machine& box) {
  for (const auto* remote : {"plain.git", "ours.git", "user.git"})
    GITMEM_CHECK(box.run({"git", "init", "-q", "--bare", "-b", "main", box.root / remote}));
  GITMEM_CHECK(box.gitmem({"config", "set", "sync.sessions", "share"}));
  GITMEM_TRY(const auto plain,
             box.run({"git", "-C", box.memory, "push", "-q", box.root / "plain.git", "HEAD:main"}));
  GITMEM_TRY(const auto ours, box.gitmem({"setup-remote", box.root / "ours.git"}));
  return row{"first push of that home", ours.cpu, "git push", plain.cpu, 3};
}

result<std::vector<row>> long_session() {
  const machine box;
  GITMEM_CHECK(add_work(box, box.project.filename(), 0));
  transcript session{box, box.project, "long"};
  std::vector<timed_run> turns(310);
  for (auto& turn : turns) {
    GITMEM_CHECK(session.add_turn(130'000));
    GITMEM_TRY(turn, box.hook_and_its_work("stop", {{"transcript_path", session.file().string()}}));
  }
  const auto early = around(turns, 15);
  const auto late = around(turns, 300);
  std::vector<row> rows{{"turn 300 of one session", late.cpu, "turn 15", early.cpu, 1.3},
                        {"the bytes that it writes", megabytes(late.bytes_written), "turn 15",
                         megabytes(early.bytes_written), 1.3},
                        {".git after those turns", megabytes(size_of(box.memory / ".git")),
                         "the session", megabytes(size_of(box.memory / "sessions")), 1}};
  GITMEM_TRY(auto pushed, first_push(box));
  rows.push_back(std::move(pushed));
  return rows;
}

result<std::vector<row>> one_topic() {
  const machine box;
  GITMEM_CHECK(box.seed({}));
  std::vector<timed_run> runs;
  for (const auto& text : sentences(3000)) {
    GITMEM_TRY(runs.emplace_back(), box.gitmem({"remember", text, "--topic", "one"}));
  }
  return std::vector<row>{
      {"the last 500 of 3,000 facts into one topic", around(runs, 2750, 500).cpu, "the first 500",
       around(runs, 250, 500).cpu, 1.5},
      {".git after them", megabytes(size_of(box.memory / ".git")), "a limit", megabytes(30e6), 1}};
}

result<std::vector<row>> one_more_archived() {
  const machine box;
  GITMEM_CHECK(add_work(box, box.project.filename(), 0));
  const auto archive = [&](int first, int end) -> result<timed_run> {
    for (int n = first; n < end; ++n)
      GITMEM_CHECK(transcript(box, box.project, format("old{}", n), now() - std::chrono::days{200})
                       .add_turn(900'000));
    GITMEM_CHECK(box.gitmem({"capture"}));
    return box.gitmem({"archive-sessions"});
  };
  GITMEM_CHECK(archive(0, 220));
  GITMEM_TRY(const auto one_more, archive(220, 221));
  GITMEM_CHECK(write_transcript(box, box.project, "new", 100'000));
  GITMEM_TRY(const auto next, box.gitmem({"capture"}));
  return std::vector<row>{
      {"archiving one more into a month of 220", one_more.cpu, "a limit", 300ms, 1},
      {"the next capture", next.cpu, "a limit", 300ms, 1}};
}

}  // namespace

result<std::vector<row>> growth() {
  std::vector<row> rows;
  for (const auto measure : {long_session, one_topic, one_more_archived}) {
    GITMEM_TRY(auto more, measure());
    append_all(rows, std::move(more));
  }
  return rows;
}

}  // namespace gitmem::bench
