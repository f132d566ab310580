#include "actors/spawn.hpp"
#include "pipeline/edit/dispatch.hpp"

namespace gitmem::actors {

curate_actor::behavior_type curate_step(curate_actor::pointer self) {
  contain_exceptions(self);
  return {[](const parcel<curate_order>& order) {
    return pack(edit::dispatch(order->request, order->where, order->job_id));
  }};
}

}  // namespace gitmem::actors
