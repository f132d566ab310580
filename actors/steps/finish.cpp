#include "pipeline/dream/finish/finish.hpp"

#include "actors/interfaces/spawn.hpp"

namespace gitmem::actors::inline steps {

finish_actor::behavior_type finish_step(finish_actor::pointer self) {
  contain_exceptions(self);
  return {[](const parcel<finish_order>& order) {
    return pack(dream::finish::finish(order->decided, order->findings, *order->dream));
  }};
}

}  // namespace gitmem::actors::inline steps
