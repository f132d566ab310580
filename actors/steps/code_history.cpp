#include "actors/interfaces/spawn.hpp"
#include "actors/steps/deciding.hpp"
#include "pipeline/code_history/decide.hpp"

namespace gitmem::actors::inline steps {

code_history_actor::behavior_type code_history_step(code_history_actor::pointer self) {
  contain_exceptions(self);
  return {[](const parcel<code_history_order>& order) {
    return pack(decide_checked(*order, [](const auto& request, const workspace& where) {
      return code_history::decide(request, where);
    }));
  }};
}

}  // namespace gitmem::actors::inline steps
