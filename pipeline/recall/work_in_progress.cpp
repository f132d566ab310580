#include "pipeline/recall/work_in_progress.hpp"

#include <algorithm>

#include "pipeline/recall/sources.hpp"

namespace gitmem::recall {
namespace {

fs::path led_mark(std::string_view id, const workspace& where) {
  return where.repo().root / led_folder / hex_hash(id);
}

}  // namespace

bool has_led_a_session(std::string_view id, const workspace& where) {
  return storage::stamp_of(led_mark(id, where)).has_value();
}

void mark_as_having_led(std::span<const remark> said, const workspace& where) {
  for (const auto& each : said)
    if (each.why == reason::work_in_progress && !has_led_a_session(each.id, where))
      std::ignore = storage::append_to_file(led_mark(each.id, where), each.id + '\n');
}

void offer_work_in_progress(selection& block) {
  constexpr std::size_t most_read = 64;
  if (!block.where.has_project())
    return;
  auto found = keyed_facts(block.stores, storage::schema::key_type::work_in_progress, {},
                           reason::work_in_progress, most_read);
  std::erase_if(found, [&](const remark& each) {
    return !each.item || has_led_a_session(each.id, block.where);
  });
  std::ranges::stable_sort(found, std::greater{},
                           [](const remark& each) { return last_supported(each.item.value()); });
  block.offer_all(std::move(found), block.budget() / 2);
}

}  // namespace gitmem::recall
