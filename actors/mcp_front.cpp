#include "actors/mcp_front.hpp"

#include "actors/interfaces/spawn.hpp"
#include "actors/runtime/host.hpp"
#include "actors/runtime/pool.hpp"

namespace gitmem::actors {
namespace {

mcp_actor::behavior_type answer_rpc(mcp_actor::pointer self, const rpc_handler& handler) {
  contain_exceptions(self);
  return {[handler](const parcel<rpc_order>& order) {
    return pack(result<std::string>{handler(order->message)});
  }};
}

}  // namespace

mcp_actor spawn_mcp(caf::actor_system& system, scheduler kind, const rpc_handler& handler) {
  // One worker, so that a read sees the write that the client sent before it.
  const auto hire = [&system, kind, handler] {
    return spawn_blocking(system, kind, answer_rpc, handler);
  };
  return spawn_pool<rpc_order>(system, {hire, 1, std::make_shared<gauge>("mcp")});
}

struct mcp_front::parts {
  host actors;
  std::shared_ptr<const mcp_actor> server;
};

mcp_front::mcp_front(const rpc_handler& handler) : parts_{std::make_unique<parts>()} {
  parts_->server = own(spawn_mcp(parts_->actors.system(), scheduler::shared_threads, handler));
}

mcp_front::~mcp_front() = default;

result<std::string> mcp_front::answer(std::string message) {
  return parts_->actors.wait_for(*parts_->server, rpc_order{std::move(message)});
}

}  // namespace gitmem::actors
