#include "pipeline/conclude/conclude.hpp"

#include "actors/spawn.hpp"

namespace gitmem::actors {

conclude_actor::behavior_type conclude_step(conclude_actor::pointer self) {
  contain_exceptions(self);
  return {[](const parcel<conclude_order>& order) {
    return pack(conclude::conclude(order->decided, order->findings, *order->dream));
  }};
}

}  // namespace gitmem::actors
