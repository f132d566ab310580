#include "actors/interfaces/spawn.hpp"
#include "pipeline/code_history/ingest.hpp"
#include "pipeline/episodes/episodes.hpp"
#include "pipeline/recall/cross_project_lessons.hpp"

namespace gitmem::actors::inline steps {

index_actor::behavior_type index_step(index_actor::pointer self) {
  contain_exceptions(self);
  return {
      [](const parcel<index_order>& order) {
        auto updated = storage::update_index(order->what);
        // Only hints depend on the home's index, and the next update tries again.
        std::ignore = storage::update_cross_project_index(order->what.repo, recall::lesson_rules());
        return pack(std::move(updated));
      },
      [](const parcel<ingest_order>& order) {
        return pack(code_history::ingest(order->request, order->where, order->link.report,
                                         order->link.stop));
      },
      [](const parcel<episodes_order>& order) {
        return pack(episodes::update_episodes(order->where, order->scope));
      },
      [](const parcel<turns_order>& order) {
        return pack(storage::update_turns(order->repo, order->effort).map([](const auto& index) {
          return storage::index_update{index.listed.sessions.size(), index.listed.problems()};
        }));
      }};
}

}  // namespace gitmem::actors::inline steps
