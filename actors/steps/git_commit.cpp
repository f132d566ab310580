#include "actors/interfaces/spawn.hpp"
#include "storage/git/packing.hpp"

namespace gitmem::actors::inline steps {

git_commit_actor::behavior_type git_commit_step(git_commit_actor::pointer self) {
  contain_exceptions(self);
  return {[](const parcel<commit_order>& order) { return pack(storage::write_batch(order->work)); },
          [](const parcel<pack_order>& order) {
            return pack(storage::pack_repo(order->repo, order->env).map([] { return done{}; }));
          }};
}

}  // namespace gitmem::actors::inline steps
