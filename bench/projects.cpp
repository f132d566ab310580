#include <map>
#include <span>

#include "bench/harness.hpp"
#include "messages/base/id.hpp"
#include "storage/codec/fact_line.hpp"
#include "storage/os/files.hpp"

namespace gitmem::bench {
namespace {

constexpr std::size_t own_facts = 1000;
constexpr std::size_t neighbours = 99;
constexpr std::size_t lessons_of_a_neighbour = 100;
constexpr std::size_t prompts_timed = 60;
constexpr double most_slowing = 2;
constexpr std::string_view foreign_mark = "From another project";

result<void> add_neighbours(const machine& box, std::span<const std::string> lessons) {
  for (std::size_t n = 0; n < lessons.size(); ++n) {
    const fact item{.id = new_id(),
                    .text = lessons[n],
                    .kind = n % 5 == 0 ? fact_kind::fix : fact_kind::decision,
                    .created = now()};
    const auto repo = box.memory.parent_path() / format("other-{}", n / lessons_of_a_neighbour);
    GITMEM_CHECK(storage::append_to_file(repo / "facts/topics/decisions.md",
                                         storage::encode_fact(item) + '\n'));
  }
  GITMEM_CHECK(box.gitmem({"projects"}));  // Indexes them all.
  return {};
}

std::map<std::string, json::members> payloads_for(const std::string& prompt) {
  const auto command = json::object({{"command", "make check"}});
  return {{"user-prompt-submit", {{"prompt", prompt}}},
          {"post-tool-use-failure",
           {{"tool_name", "Bash"},
            {"tool_input", command},
            {"error", "Exit code 1\nError: " + prompt}}},
          {"pre-tool-use", {{"tool_name", "Bash"}, {"tool_input", command}}}};
}

std::string middle_of(const std::string& sentence) {
  const auto words = split(sentence);
  return join({words.begin() + 2, words.end() - 2}, " ");
}

/// Speed means nothing if it comes from saying nothing, or from saying anything.
result<void> check_answers(const machine& box, std::span<const std::string> lessons,
                           std::size_t noisy) {
  std::size_t brought = 0;
  for (const auto& lesson : lessons.first(prompts_timed)) {
    GITMEM_TRY(const auto done, box.hook("user-prompt-submit", {{"prompt", middle_of(lesson)}}));
    brought += contains(done.out, lesson) ? 1U : 0U;
  }
  if (10 * brought < 9 * prompts_timed)
    return fail(errc::invalid, "only {} of {} prompts brought the lesson that they quote", brought,
                prompts_timed);
  if (20 * noisy > prompts_timed)
    return fail(errc::invalid, "{} of {} unrelated prompts brought a line from another project",
                noisy, prompts_timed);
  return {};
}

}  // namespace

result<std::vector<row>> projects() {
  const auto texts = sentences(own_facts + prompts_timed + (neighbours * lessons_of_a_neighbour));
  const strings own{texts.begin(), texts.begin() + own_facts};
  const auto unrelated = std::span{texts}.subspan(own_facts, prompts_timed);
  const auto lessons = std::span{texts}.subspan(own_facts + prompts_timed);
  const machine alone;
  const machine crowded;
  GITMEM_CHECK(alone.seed(own));
  GITMEM_CHECK(crowded.seed(own));
  GITMEM_CHECK(add_neighbours(crowded, lessons));

  std::map<std::string, std::pair<std::vector<seconds>, std::vector<seconds>>> times;
  std::size_t noisy = 0;
  for (const auto& sentence : unrelated)
    for (const auto& [event, fields] : payloads_for(middle_of(sentence))) {
      GITMEM_TRY(const auto among_many, crowded.hook(event, fields));
      GITMEM_TRY(const auto by_itself, alone.hook(event, fields));
      times[event].first.push_back(among_many.wall);
      times[event].second.push_back(by_itself.wall);
      noisy += contains(among_many.out, foreign_mark) ? 1U : 0U;
    }
  GITMEM_CHECK(check_answers(crowded, lessons, noisy));
  std::vector<row> rows;
  rows.reserve(times.size());
  for (const auto& [event, both] : times)
    rows.push_back({format("{}, 100 projects", event), median(both.first), "the same with one",
                    median(both.second), most_slowing});
  return rows;
}

}  // namespace gitmem::bench
