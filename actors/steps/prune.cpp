#include "pipeline/dream/prune/prune.hpp"

#include "actors/interfaces/spawn.hpp"

namespace gitmem::actors::inline steps {

prune_actor::behavior_type prune_step(prune_actor::pointer self) {
  contain_exceptions(self);
  return {[](const parcel<prune_order>& order) {
    return pack(dream::prune::prune(order->edits, *order->dream));
  }};
}

}  // namespace gitmem::actors::inline steps
