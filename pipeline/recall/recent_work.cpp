#include <algorithm>

#include "messages/base/id.hpp"
#include "pipeline/recall/earlier_work.hpp"
#include "pipeline/recall/prompt_match.hpp"
#include "pipeline/text/words.hpp"
#include "storage/code_index/episode_index.hpp"

// What a session is told of earlier work as it starts.
namespace gitmem::recall {
namespace {

constexpr std::chrono::days unfinished_for{14};
constexpr std::chrono::days recent_for{3};
constexpr std::size_t most_work_done = 3;
constexpr std::size_t most_postponed = 2;
constexpr std::size_t episodes_read_for_postponed = 40;
constexpr std::size_t terms_that_take_up = 2;

bool was_taken_up(std::string_view postponed, std::span<const episode> later) {
  const auto wanted = text::terms_in(postponed);
  return std::ranges::any_of(later, [&](const episode& item) {
    const auto terms = text::terms_in(format("{} {}", item.request, item.outcome));
    return count_shared_telling(wanted, terms) >= terms_that_take_up;
  });
}

}  // namespace

recent_work work_to_tell(const selection& block) {
  auto work = recent_work_in(block.where, unfinished_for, block.asked.session);
  std::erase_if(work.done,
                [&](const episode& item) { return item.ended < block.where.now - recent_for; });
  keep_first(work.done, most_work_done);
  return work;
}

void offer_unfinished_work(selection& block, const recent_work& work) {
  if (work.unfinished)
    block.offer(episode_remark(*work.unfinished, line_of_episode(*work.unfinished)));
}

void offer_postponed_work(selection& block) {
  const auto& where = block.where;
  const auto index =
      where.has_project() ? storage::episode_index::open(where.repo()) : std::nullopt;
  if (!index)
    return;
  const auto latest = index->find({.since = where.now - unfinished_for,
                                   .until = where.now,
                                   .with_headless = false,
                                   .limit = episodes_read_for_postponed});
  std::size_t offered = 0;
  for (auto item = latest.begin(); item != latest.end(); ++item)
    for (const auto& words : item->postponed)
      if (offered < most_postponed && !item->by_others &&
          !was_taken_up(words, {latest.begin(), item}) &&
          block.offer({.why = reason::episode,
                       .id = format("{} {:x}", item->id, stable_hash(words)),
                       .text = format("On {}, the user left this for later: \"{}\" [{}]",
                                      iso_date(item->ended), words, short_id(item->id)),
                       .source = item->session}))
        ++offered;
}

void offer_work_done(selection& block, const recent_work& work) {
  if (work.done.empty())
    return;
  const auto history = storage::history_index::open(block.where.repo());
  if (auto line = history ? line_of_work_done(work.done, *history, block.where) : ""; !line.empty())
    block.offer(episode_remark(work.done.front(), std::move(line)));
}

}  // namespace gitmem::recall
