#include "actors/interfaces/spawn.hpp"
#include "actors/steps/deciding.hpp"
#include "pipeline/proposals/review/decide.hpp"

namespace gitmem::actors::inline steps {

proposals_actor::behavior_type proposals_step(proposals_actor::pointer self) {
  contain_exceptions(self);
  return {[](const parcel<review_order>& order) {
    return pack(decide_checked(*order, [](const auto& request, const workspace& where) {
      return proposals::review::decide(request, where);
    }));
  }};
}

}  // namespace gitmem::actors::inline steps
