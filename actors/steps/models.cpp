#include "actors/interfaces/spawn.hpp"
#include "pipeline/embedding/embedding.hpp"

namespace gitmem::actors::inline steps {

model_actor::behavior_type model_step(model_actor::pointer self) {
  contain_exceptions(self);
  return {[](const parcel<question_order>& order) {
    return pack(dream::model::ask_next(order->so_far, order->request, order->where,
                                       [&] { return order->link.stop.stop_requested(); }));
  }};
}

embedding_actor::behavior_type embedding_step(embedding_actor::pointer self) {
  contain_exceptions(self);
  return {[](const parcel<embed_order>& order) {
    const auto reached = [&](std::size_t finished, std::size_t total) {
      order->link.report(
          {order->where.project.slug, std::string{waiting_for_vectors}, finished, total});
    };
    return pack(
        embedding::update_vectors(order->request, order->where,
                                  {[&] { return order->link.stop.stop_requested(); }, reached}));
  }};
}

}  // namespace gitmem::actors::inline steps
