#include <algorithm>
#include <random>

#include "bench/harness.hpp"

namespace gitmem::bench {
namespace {

constexpr std::size_t commit_count = 10'000;
constexpr std::size_t source_files = 800;
constexpr std::size_t lines_per_source = 80;
constexpr std::size_t files_per_commit = 3;

/// For `git fast-import`: each commit changes one line in each of three files.
std::string made_up_history(const strings& texts) {
  std::mt19937 random{2};
  const auto any_text = [&]() -> const std::string& { return texts[random() % texts.size()]; };
  std::vector<strings> files(source_files, strings(lines_per_source));
  for (auto& lines : files)
    std::ranges::generate(lines, any_text);
  constexpr auto types = names("feat", "fix", "refactor", "docs");
  std::string stream;
  for (std::size_t n = 0; n < commit_count; ++n) {
    const auto message =
        format("{}: {} ticket{}", types.at(n % types.size()), texts[n].substr(0, 60), n);
    stream += format("commit refs/heads/main\ncommitter T <t@example.com> {} +0000\ndata {}\n{}\n",
                     1'700'000'000 + (600 * n), message.size(), message);
    for (std::size_t changed = 0; changed < files_per_commit; ++changed) {
      const auto file = random() % source_files;
      files[file][random() % lines_per_source] = any_text();
      const auto content = format("# {}\n", join(files[file], "\n# "));
      stream += format("M 100644 inline src/m{}/f{}.py\ndata {}\n{}\n", file % 40, file,
                       content.size(), content);
    }
  }
  return stream;
}

}  // namespace

result<std::vector<row>> history() {
  constexpr std::size_t rounds = 9;
  const machine box;
  const auto texts = sentences(2 * commit_count);
  GITMEM_CHECK(box.run({"git", "init", "-q", "-b", "main"}));
  GITMEM_CHECK(box.run({"git", "fast-import", "--quiet"}, made_up_history(texts)));
  GITMEM_CHECK(box.run({"git", "reset", "-q", "--hard"}));
  GITMEM_CHECK(box.gitmem({"init-project"}));
  GITMEM_TRY(const auto bare, box.run({"git", "log", "--numstat"}));
  GITMEM_TRY(const auto first, box.gitmem({"ingest", "log"}));

  std::vector<seconds> unchanged;
  std::vector<seconds> queries;
  std::vector<seconds> greps;
  for (std::size_t n = 0; n < rounds; ++n) {
    const auto ticket = format("ticket{}", 1001 * (n + 1));
    GITMEM_TRY(const auto again, box.gitmem({"ingest", "log"}));
    GITMEM_TRY(const auto found,
               box.gitmem({"query", texts[1001 * (n + 1)].substr(0, 40), ticket}));
    GITMEM_TRY(const auto grep, box.run({"git", "log", "--grep", ticket}));
    if (!contains(found.out, ticket))
      return fail(errc::invalid, "the commit of {} was not found", ticket);
    unchanged.push_back(again.wall);
    queries.push_back(found.wall);
    greps.push_back(grep.wall);
  }
  return std::vector<row>{
      {"ingest log, 10,000 commits", first.wall, "git log --numstat", bare.wall, 1.0},
      {"ingest log, nothing new", median(unchanged), "git log --numstat", bare.wall, 0.05},
      {"query, 10,000 commits", median(queries), "git log --grep", median(greps)}};
}

}  // namespace gitmem::bench
