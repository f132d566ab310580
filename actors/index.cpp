#include "actors/spawn.hpp"
#include "pipeline/crossing/lessons.hpp"

namespace gitmem::actors {

index_actor::behavior_type index_step(index_actor::pointer self) {
  contain_exceptions(self);
  return {[](const parcel<index_order>& order) {
    auto updated = storage::update_index(order->what);
    // Only hints depend on the home's index, and the next update tries again.
    std::ignore = storage::update_crossing(order->what.repo, crossing::lesson_rules());
    return pack(std::move(updated));
  }};
}

}  // namespace gitmem::actors
