#include "bench/requests.hpp"

#include <algorithm>

#include "bench/running_viewer.hpp"
#include "storage/os/files.hpp"

namespace gitmem::bench {
namespace {

/// One home, with an id for each of the placeholders.
class asked_home {
 public:
  explicit asked_home(const machine& box) : box_{box}, page_{box} {}

  result<void> start() {
    GITMEM_TRY(const auto fact, box_.gitmem({"remember", "Carts expire daily"}));
    GITMEM_TRY(const auto listed, box_.gitmem({"sessions", "--json"}));
    const auto latest = json::parse_or_null(listed.out).items().at(0);
    ids_ = {{"FACT", std::string{trim(fact.out)}},
            {"EPISODE", latest["episode_id"].text()},
            {"SESSION", latest["session_id"].text()}};
    return page_.start();
  }

  /// The second of two runs, since the first may have to catch an index up.
  result<seconds> time(std::string line) const {
    for (const auto& [placeholder, id] : ids_)
      line = replace_all(line, placeholder, id);
    GITMEM_CHECK(ask(line));
    return ask(line).map(&timed_run::wall);
  }

 private:
  result<timed_run> ask(std::string_view line) const {
    const auto words = split(line);
    if (words.at(0) == "command")
      return box_.gitmem({words.begin() + 1, words.end()});
    if (words.at(0) == "page")
      return page_.ask(std::string{words.at(1)});
    return box_.gitmem({"mcp"}, format(R"({{"jsonrpc":"2.0","id":1,"method":"tools/call",)"
                                       R"("params":{{"name":"{}","arguments":{}}}}})"
                                       "\n",
                                       words.at(1), line.substr(line.find('{'))));
  }

  const machine& box_;
  running_viewer page_;
  std::map<std::string, std::string> ids_;
};

struct timed_request {
  std::string_view line;
  seconds small{};
  seconds large{};

  double growth() const { return large / small; }
};

void say_top_ten(const std::string& title, std::vector<timed_request> all, auto measure) {
  std::ranges::sort(all, std::greater{}, measure);
  keep_first(all, 10);
  say(title);
  for (const auto& each : all)
    say(format("  {:52} {:6.0f} ms, {:4.1f} times a month's", shorten(each.line, 52),
               1000 * each.large.count(), each.growth()));
}

}  // namespace

result<void> compare_requests(const machine& small, const machine& large) {
  GITMEM_TRY(const auto list, storage::read_file(GITMEM_SOURCE_DIR "/bench/requests.txt"));
  asked_home in_small{small};
  asked_home in_large{large};
  GITMEM_CHECK(in_small.start());
  GITMEM_CHECK(in_large.start());
  std::vector<timed_request> all;
  for (const auto line : lines_of(list))
    if (!line.starts_with('#')) {
      auto& timed = all.emplace_back(timed_request{line});
      GITMEM_TRY(timed.small, in_small.time(std::string{line}));
      GITMEM_TRY(timed.large, in_large.time(std::string{line}));
    }
  say_top_ten("the slowest requests", all, &timed_request::large);
  say_top_ten("those that grow most", all, &timed_request::growth);
  return {};
}

}  // namespace gitmem::bench
