#include "pipeline/dream/lint/lint.hpp"

#include "actors/interfaces/spawn.hpp"

namespace gitmem::actors::inline steps {

lint_actor::behavior_type lint_step(lint_actor::pointer self) {
  contain_exceptions(self);
  return {[](const parcel<lint_order>& order) {
    return pack(dream::lint::lint(order->edits, *order->dream));
  }};
}

}  // namespace gitmem::actors::inline steps
