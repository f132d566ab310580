#include "actors/interfaces/spawn.hpp"
#include "actors/steps/deciding.hpp"
#include "pipeline/edit/backup/decide.hpp"
#include "pipeline/edit/decide.hpp"
#include "pipeline/edit/importers/decide.hpp"
#include "pipeline/purge/decide.hpp"

namespace gitmem::actors::inline steps {

edit_actor::behavior_type edit_step(edit_actor::pointer self) {
  contain_exceptions(self);
  return {[](const parcel<edit_order>& order) {
    return pack(decide_checked(*order, [](const auto& request, const workspace& where) {
      using edit::decide;
      using edit::backup::decide;
      using edit::importers::decide;
      using purge::decide;
      return decide(request, where);
    }));
  }};
}

}  // namespace gitmem::actors::inline steps
