#include "bench/harness.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <map>
#include <random>

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "messages/base/id.hpp"
#include "storage/codec/fact_line.hpp"
#include "storage/codec/fact_paths.hpp"
#include "storage/os/files.hpp"

namespace gitmem::bench {
namespace {

constexpr std::size_t facts_per_file = 50;
constexpr int words_per_sentence = 16;
constexpr double vocabulary = 30'000;

std::string word_of_rank(std::size_t rank) {
  constexpr auto commonest = names("the", "of", "and", "in", "to", "a", "is", "with", "that", "for",
                                   "make", "test", "run", "file", "use", "build");
  if (rank < commonest.size())
    return std::string{commonest.at(rank)};
  constexpr std::string_view consonants = "bdfgklmnprtvz";
  constexpr std::string_view vowels = "aiou";
  std::string word;
  for (; rank > 0; rank /= consonants.size() * vowels.size())
    word +=
        {consonants[rank % consonants.size()], vowels[rank / consonants.size() % vowels.size()]};
  return word + "rn";
}

/// What the children that have ended have used so far.
timed_run used_by_children() {
  constexpr double block = 512;
  rusage used{};
  ::getrusage(RUSAGE_CHILDREN, &used);
  return {.cpu = std::chrono::seconds{used.ru_utime.tv_sec + used.ru_stime.tv_sec} +
                 std::chrono::microseconds{used.ru_utime.tv_usec + used.ru_stime.tv_usec},
          .bytes_written = block * static_cast<double>(used.ru_oublock)};
}

timed_run with_use_since(const timed_run& before, timed_run done) {
  const auto after = used_by_children();
  done.cpu = after.cpu - before.cpu;
  done.bytes_written = after.bytes_written - before.bytes_written;
  return done;
}

}  // namespace

double size_of(const fs::path& folder) {
  double bytes = 0;
  for (const auto& file : storage::list_files(folder, "", storage::depth::recursive))
    bytes += static_cast<double>(storage::stamp_of(folder / file).value_or(file_stamp{}).size);
  return bytes;
}

void say(const std::string& line) {
  std::puts(("  " + line).c_str());
  std::fflush(stdout);
}

machine::machine() : root{fs::temp_directory_path() / format("gmb{}", lower(short_id(new_id())))} {
  fs::create_directories(project);
  env.variables = {{"PATH", "/usr/bin:/bin"},
                   {"HOME", root / "home"},
                   {"UMX_HOME", root / "home/.umx"},
                   {"UMX_DAEMON", "off"}};
}

machine::~machine() {
  std::error_code ignored;
  fs::remove_all(root, ignored);
}

result<timed_run> machine::run(const strings& command, const std::string& input) const {
  const storage::program_call call{command, project, env, input, std::chrono::minutes{30}};
  const auto before = used_by_children();
  const auto start = std::chrono::steady_clock::now();
  GITMEM_TRY(auto done, storage::run_program(call));
  const seconds wall = std::chrono::steady_clock::now() - start;
  if (done.exit_code != 0)
    return fail(errc::crashed, "`{}` failed: {}", shorten(join(command, " "), 120), trim(done.err));
  return with_use_since(before, {wall, std::move(done.out)});
}

result<timed_run> machine::gitmem(strings arguments, const std::string& input) const {
  arguments.insert(arguments.begin(), storage::own_program().parent_path() / "gitmem");
  return run(arguments, input);
}

result<timed_run> machine::hook(const std::string& event, json::members fields) const {
  fields.emplace_back("session_id", new_id());
  fields.emplace_back("cwd", project.string());
  return gitmem({"hooks", "claude-code", event}, json::object(fields).dump());
}

result<timed_run> machine::hook_and_its_work(const std::string& event,
                                             const json::members& fields) const {
  const auto before = used_by_children();
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  auto done = hook(event, fields);
  while (::wait(nullptr) > 0) {
  }
  ::prctl(PR_SET_CHILD_SUBREAPER, 0);
  GITMEM_CHECK(done);
  return with_use_since(before, std::move(*done));
}

result<void> machine::seed(const strings& facts) const {
  GITMEM_CHECK(run({"git", "init", "-q"}));
  GITMEM_CHECK(gitmem({"init-project", "--slug", "big"}));
  const auto created = now() - std::chrono::days{3};
  std::map<std::string, std::string> files;
  for (std::size_t n = 0; n < facts.size(); ++n) {
    const fact item{.id = new_id(created),
                    .text = facts[n],
                    .place = {.topic = format("topic-{}", n / facts_per_file)},
                    .status = consolidation::stable,
                    .created = created};
    files[storage::path_of(item.place)] += storage::encode_fact(item) + '\n';
  }
  fs::create_directories(memory / "facts/topics");
  for (const auto& [path, content] : files)
    GITMEM_CHECK(storage::append_to_file(memory / path, content));
  GITMEM_CHECK(run({"git", "-C", memory, "add", "-A"}));
  GITMEM_CHECK(
      run({"git", "-C", memory, "-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c",
           "gc.auto=0", "commit", "-q", "--allow-empty", "-m", "Seed"}));
  GITMEM_CHECK(gitmem({"rebuild-index"}));
  return {};
}

result<timed_run> machine::build_bare_index(const strings& texts) const {
  std::string script = "CREATE VIRTUAL TABLE f USING fts5(t, tokenize=porter); BEGIN;";
  for (const auto& text : texts)
    script += format("INSERT INTO f VALUES('{}');", replace_all(text, "'", "''"));
  return run({"sqlite3", root / "bare.sqlite"}, script + "COMMIT;");
}

result<timed_run> machine::query_bare_index(std::string_view words) const {
  strings wanted;
  for (const auto word : split(words))
    if (word.size() > 3)
      wanted.push_back(format("\"{}\"", word));
  return run(
      {"sqlite3", "-readonly", root / "bare.sqlite",
       format("SELECT t FROM f WHERE f MATCH '{}' ORDER BY rank LIMIT 12", join(wanted, " OR "))});
}

strings sentences(std::size_t count) {
  std::mt19937 random{1};
  std::uniform_real_distribution<double> share{0, 1};
  strings lines(count);
  for (auto& line : lines) {
    strings words;
    // Zipf's law: a word's frequency is inverse to its rank.
    for (int n = 0; n < words_per_sentence; ++n)
      words.push_back(
          word_of_rank(static_cast<std::size_t>(std::pow(vocabulary, share(random))) - 1));
    line = join(words, " ");
  }
  return lines;
}

seconds median(std::vector<seconds> times) {
  std::ranges::sort(times);
  return times.at(times.size() / 2);
}

}  // namespace gitmem::bench
