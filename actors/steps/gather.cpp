#include "actors/interfaces/spawn.hpp"

namespace gitmem::actors::inline steps {

gather_actor::behavior_type gather_step(gather_actor::pointer self) {
  contain_exceptions(self);
  return {[](const parcel<gather_order>& order) {
    return pack(dream::gather::gather(order->request, order->where, order->wanted)
                    .map(pack<dream::gather::gathered>));
  }};
}

}  // namespace gitmem::actors::inline steps
