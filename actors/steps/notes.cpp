#include "actors/interfaces/spawn.hpp"
#include "actors/steps/deciding.hpp"
#include "pipeline/notes/decide.hpp"

namespace gitmem::actors::inline steps {

notes_actor::behavior_type notes_step(notes_actor::pointer self) {
  contain_exceptions(self);
  return {[](const parcel<note_order>& order) {
    return pack(decide_checked(*order, [](const auto& request, const workspace& where) {
      return notes::decide(request, where);
    }));
  }};
}

}  // namespace gitmem::actors::inline steps
