#include "pipeline/report/repeats.hpp"

#include <algorithm>

#include "pipeline/facts/eligibility.hpp"
#include "storage/index/reader.hpp"
#include "storage/os/files.hpp"
#include "storage/turns/turn_index.hpp"

namespace gitmem::report {
namespace {

constexpr std::size_t fewest_quiet_sessions = 5;
constexpr std::size_t usual_gaps_of_quiet = 3;

}  // namespace

result<std::vector<repeat>> read_repeats(const workspace& where) {
  std::vector<repeat> found;
  if (!where.has_project() || !storage::is_folder(where.repo().root))
    return found;
  GITMEM_TRY(const auto index, storage::index_reader::open(where.repo()));
  GITMEM_TRY(const auto turns, storage::turn_index::open(where.repo()));
  const auto& sessions = turns.sessions();
  const auto started_after = [&](timestamp time) {
    return static_cast<std::size_t>(
        std::ranges::count_if(sessions, [&](const auto& each) { return each.started > time; }));
  };
  for (const auto kind : {fact_kind::rule, fact_kind::fix})
    for (const auto& item : index.facts({.kind = kind})) {
      strings seen_in;
      for (const auto& seen : item.support)
        add_once(seen_in, seen.session);
      const auto times = std::max(seen_in.size(), facts::sessions_quoted(item.text));
      if (times < 2 || item.support.empty() || !facts::has_earned_its_place(item))
        continue;
      const auto [first, last] =
          std::ranges::minmax(item.support | std::views::transform(&evidence::time));
      const auto since = started_after(last);
      const auto usual_gap = (started_after(first) - since) / (times - 1);
      found.push_back({item.id, kind, std::string{facts::point_of(item.text)}, times, last, since,
                       since >= std::max(fewest_quiet_sessions, usual_gaps_of_quiet * usual_gap)});
    }
  std::ranges::stable_sort(found, std::greater{}, &repeat::sessions);
  GITMEM_CHECK(index.status());
  return found;
}

}  // namespace gitmem::report
