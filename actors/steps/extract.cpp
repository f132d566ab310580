#include "actors/interfaces/spawn.hpp"
#include "storage/sessions/reading.hpp"

namespace gitmem::actors::inline steps {
namespace {

result<dream::extract::findings> extract_numbered(const dream::gather::gathered& dream,
                                                  std::size_t n) {
  if (n >= dream.sessions.size())
    return dream::extract::extract(dream.loose_sessions.at(n - dream.sessions.size()), dream);
  GITMEM_TRY(const auto stored, storage::read_session(dream.where.repo(), dream.sessions[n]));
  return dream::extract::extract(stored, dream);
}

}  // namespace

extract_actor::behavior_type extract_step(extract_actor::pointer self) {
  contain_exceptions(self);
  return {[](const parcel<extract_order>& order) {
    return pack(extract_numbered(*order->dream, order->session));
  }};
}

}  // namespace gitmem::actors::inline steps
