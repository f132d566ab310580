#include "actors/spawn.hpp"
#include "pipeline/dream/finish/finish.hpp"

namespace gitmem::actors {

conclude_actor::behavior_type conclude_step(conclude_actor::pointer self) {
  contain_exceptions(self);
  return {[](const parcel<conclude_order>& order) {
    return pack(dream::finish::conclude(order->decided, order->findings, *order->dream));
  }};
}

}  // namespace gitmem::actors
