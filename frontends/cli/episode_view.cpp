#include "frontends/cli/episode_view.hpp"

#include "frontends/common/episode_shapes.hpp"

namespace gitmem::cli {
namespace {

result<std::string> turns_of(const episode& item, const wanted_turns& wanted,
                             const workspace& where) {
  if (!wanted.is_full && !wanted.from_turn)
    return "";
  report::turn_range_request range{
      item.session, std::max(item.first_event, wanted.from_turn.value_or(0)), item.end_event};
  if (wanted.is_full)
    range.longest_turn = std::numeric_limits<std::size_t>::max();
  return report::quote_turns(range, where);
}

}  // namespace

result<void> show_episodes(context& here, const report::episode_list& episodes,
                           const wanted_turns& wanted, const workspace& where) {
  std::vector<opened_episode_view> opened;
  for (const auto& each : episodes)
    if (each.item.end_event > wanted.from_turn.value_or(0)) {
      GITMEM_TRY(auto turns, turns_of(each.item, wanted, where));
      opened.push_back({each, std::move(turns)});
    }
  if (opened.empty())
    return fail(errc::not_found, "its last turn is {}", episodes.back().item.end_event - 1);
  if (here.wants_json) {
    here.out.print(encoded(opened));
    return {};
  }
  for (const auto& each : opened) {
    if (&each != &opened.front())
      here.out.line();
    const auto text = report::describe_episode(each, episodes.size() == 1 && each.turns.empty());
    const auto title_end = text.find('\n');
    here.out.line(text.substr(0, title_end), style::bold);
    here.out.line(trim(text.substr(title_end + 1) + '\n' + each.turns));
  }
  return {};
}

}  // namespace gitmem::cli
