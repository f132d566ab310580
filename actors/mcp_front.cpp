#include "actors/mcp_front.hpp"

#include "actors/interfaces/spawn.hpp"
#include "actors/runtime/host.hpp"
#include "actors/runtime/pool.hpp"

namespace gitmem::actors {
namespace {

mcp_actor::behavior_type answer_rpc(mcp_actor::pointer self) {
  contain_exceptions(self);
  return {
      [](const parcel<rpc_order>& order) { return pack(result<std::string>{order->answer()}); }};
}

}  // namespace

mcp_actor spawn_mcp(caf::actor_system& system, scheduler kind) {
  constexpr std::size_t most_calls_at_once = 32;
  const auto hire = [&system, kind] { return spawn_blocking(system, kind, answer_rpc); };
  return spawn_pool<rpc_order>(system, {hire, most_calls_at_once, std::make_shared<gauge>("mcp")});
}

struct mcp_front::parts {
  host actors;
  std::shared_ptr<const mcp_actor> server;
};

mcp_front::mcp_front() : parts_{std::make_unique<parts>()} {
  parts_->server = own(spawn_mcp(parts_->actors.system(), scheduler::shared_threads));
}

mcp_front::~mcp_front() = default;

void mcp_front::post(std::function<std::string()> answer,
                     const std::function<void(const result<std::string>&)>& then) {
  parts_->actors.post(*parts_->server, rpc_order{std::move(answer)}, then);
}

}  // namespace gitmem::actors
