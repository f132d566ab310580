#include "bench/running_viewer.hpp"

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

result<seconds> time_request(const running_viewer& page, const std::string& query, bool finds) {
  GITMEM_TRY(const auto done, page.ask("facts?" + query));
  if (json::parse_or_null(done.out)["facts"].items().empty() == finds)
    return fail(errc::invalid, "{} gave the wrong answer", query);
  return done.wall;
}

result<std::vector<row>> time_requests(const running_viewer& page, const strings& facts) {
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
      GITMEM_TRY(times.emplace_back(), time_request(page, query, finds));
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
  running_viewer page{box};
  GITMEM_CHECK(page.start());
  return time_requests(page, facts);
}

}  // namespace gitmem::bench
