#include "actors/interfaces/spawn.hpp"
#include "actors/steps/deciding.hpp"
#include "pipeline/capture/decide.hpp"
#include "pipeline/capture/waiting_turns.hpp"

namespace gitmem::actors::inline steps {

capture_actor::behavior_type capture_step(capture_actor::pointer self) {
  contain_exceptions(self);
  return {
      [](const parcel<find_order>& order) {
        return pack(capture::find_transcripts(order->request, order->where, order->changed_since));
      },
      [](const parcel<read_order>& order) {
        return pack(capture::read_transcript(order->source, order->where, order->dry_run));
      },
      [](const parcel<hold_order>& order) {
        return pack(capture::hold_turn(order->turn, order->where));
      },
      [](const parcel<release_order>& order) { return pack(capture::release_turns(order->where)); },
      [](const parcel<capture_order>& order) {
        return pack(decide_checked(*order, [](const auto& request, const workspace& where) {
          return capture::decide(request, where);
        }));
      }};
}

}  // namespace gitmem::actors::inline steps
