#include "actors/interfaces/spawn.hpp"

namespace gitmem::actors::inline steps {

extract_actor::behavior_type extract_step(extract_actor::pointer self) {
  contain_exceptions(self);
  return {[](const parcel<extract_order>& order) {
    return pack(dream::extract::extract_numbered(*order->dream, order->session));
  }};
}

}  // namespace gitmem::actors::inline steps
