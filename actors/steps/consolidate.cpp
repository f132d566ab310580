#include "pipeline/dream/consolidate/consolidate.hpp"

#include "actors/interfaces/spawn.hpp"

namespace gitmem::actors::inline steps {

consolidate_actor::behavior_type consolidate_step(consolidate_actor::pointer self) {
  contain_exceptions(self);
  return {[](const parcel<consolidate_order>& order) {
    return pack(dream::consolidate::consolidate(order->found, *order->dream));
  }};
}

}  // namespace gitmem::actors::inline steps
