#include <csignal>
#include <thread>

#include "bench/harness.hpp"
#include "storage/os/files.hpp"

namespace gitmem::bench {
namespace {

constexpr std::size_t viewed_facts = 100'000;
constexpr std::size_t requests_of_a_kind = 15;
/// What still feels like an answer at once.
constexpr seconds instant{0.1};

struct page_request {
  std::string work;
  std::string query;
  bool finds = true;
};

result<std::string> await_address(const fs::path& file) {
  for (int tries = 0; tries < 600; ++tries) {
    if (const auto printed = storage::read_file(file); printed && printed->ends_with('\n'))
      return std::string{trim(*printed)};
    std::this_thread::sleep_for(std::chrono::milliseconds{100});
  }
  return fail(errc::timeout, "`gitmem view` printed no address");
}

/// From connecting to the last byte, by curl's own clock.
result<seconds> time_request(const machine& box, const std::string& url, bool finds) {
  const auto file = box.root / "answer.json";
  GITMEM_TRY(const auto done, box.run({"curl", "-fsS", "-o", file, "-w", "%{time_total}", url}));
  GITMEM_TRY(const auto answer, storage::read_file(file).and_then(json::parse));
  if (answer["facts"].items().empty() == finds)
    return fail(errc::invalid, "{} gave the wrong answer", url);
  return seconds{std::stod(done.out)};
}

result<std::vector<row>> time_requests(const machine& box, const strings& facts) {
  GITMEM_TRY(const auto address, await_address(box.root / "address"));
  const auto words = split(facts.front());
  const auto typed = join({words.begin() + 4, words.begin() + 8}, "+");
  const std::vector<page_request> requests{
      {"the newest facts", ""},
      {"the last page", format("offset={}", viewed_facts - 50)},
      {"filters that all facts pass", "scope=project&strength=3&agent=manual"},
      {"a filter that none passes", "agent=codex", false},
      {"a search for four words", "q=" + typed},
      {"a search for the commonest word", "q=the"},
      {"a search for one letter", "q=t"},
      {"a search for a start that all have", "q=top"},
      {"a search that no fact fits whole", "q=" + typed + "+unheard"}};
  std::vector<row> rows;
  for (const auto& [work, query, finds] : requests) {
    std::vector<seconds> times;
    while (times.size() < requests_of_a_kind) {
      GITMEM_TRY(times.emplace_back(),
                 time_request(box, format("{}api/facts?{}", address, query), finds));
    }
    rows.push_back({work, median(times), "an instant answer", instant, 1});
  }
  return rows;
}

}  // namespace

result<std::vector<row>> viewer() {
  const machine box;
  const auto facts = sentences(viewed_facts);
  GITMEM_CHECK(box.seed(facts));
  GITMEM_TRY(const auto started,
             box.run({"sh", "-c", R"("$0" view >"$1" 2>/dev/null </dev/null & echo $!)",
                      storage::own_program().parent_path() / "gitmem", box.root / "address"}));
  auto rows = time_requests(box, facts);
  ::kill(std::stoi(started.out), SIGTERM);
  return rows;
}

}  // namespace gitmem::bench
