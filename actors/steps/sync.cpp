#include "actors/interfaces/spawn.hpp"

namespace gitmem::actors::inline steps {

sync_actor::behavior_type sync_step(sync_actor::pointer self) {
  contain_exceptions(self);
  return {[](const parcel<plan_sync_order>& order) {
            return pack(sync::plan(order->request, order->kind, order->where));
          },
          [](const parcel<sync_order>& order) { return pack(sync::advance(order->current)); }};
}

}  // namespace gitmem::actors::inline steps
