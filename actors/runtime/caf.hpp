#pragma once

// Every spelling that is particular to CAF 0.17 stands in this header.

#include <chrono>
#include <memory>

#include <caf/actor_system.hpp>
#include <caf/actor_system_config.hpp>
#include <caf/allowed_unsafe_message_type.hpp>
#include <caf/send.hpp>
#include <caf/stateful_actor.hpp>
#include <caf/typed_actor.hpp>
#include <caf/typed_event_based_actor.hpp>
#include <caf/typed_response_promise.hpp>

#include "actors/runtime/task.hpp"

namespace gitmem::actors::inline runtime {

/// A message's content: shared and immutable, so that passing it on copies nothing.
template <class T>
struct parcel : std::shared_ptr<const T> {};

template <class T>
parcel<T> pack(T content) {
  return {std::make_shared<const T>(std::move(content))};
}

}  // namespace gitmem::actors::inline runtime

/// Parcels never leave the process, so CAF need not serialise them.
template <class T>
struct caf::allowed_unsafe_message_type<gitmem::actors::parcel<T>> : std::true_type {};

namespace gitmem::actors::inline runtime {

/// Each order names its `outcome`. Failures travel as values, with their own words.
template <class Order>
using outcome_of = result<typename Order::outcome>;
template <class Order>
using answer = parcel<outcome_of<Order>>;

template <class... Orders>
using actor_of =
    caf::typed_actor<typename caf::replies_to<parcel<Orders>>::template with<answer<Orders>>...>;

/// What a handler returns when its answer comes later.
template <class Order>
using later = caf::typed_response_promise<answer<Order>>;

template <class Actor, class State>
using self_of = typename Actor::template stateful_pointer<State>;

template <class Actor, class State>
State& state_of(caf::stateful_actor<State, Actor>* self) {
  return self->state;
}

enum class scheduler { shared_threads, deterministic };

/// Never `parse` it: that would read a file from the current directory.
inline caf::actor_system_config& configure(caf::actor_system_config& settings, scheduler kind) {
  // Work stealing would wake every thread a hundred times a second.
  settings.set("scheduler.policy",
               kind == scheduler::deterministic ? caf::atom("testing") : caf::atom("sharing"));
  // These threads only pass messages on. Steps run on threads of their own.
  return settings.set("scheduler.max-threads", 1);
}

/// An actor that blocks on files and locks gets a thread, which the kernel shares out fairly.
template <class Behaviour, class... Args>
caf::actor spawn_blocking(caf::actor_system& system, scheduler kind, Behaviour behaviour,
                          const Args&... arguments) {
  return caf::actor_cast<caf::actor>(kind == scheduler::deterministic
                                         ? system.spawn(behaviour, arguments...)
                                         : system.spawn<caf::detached>(behaviour, arguments...));
}

/// An exception ends the actor and fails its order. By default CAF prints it on standard output.
inline void contain_exceptions(caf::scheduled_actor* self) {
  self->set_exception_handler([](caf::scheduled_actor*, std::exception_ptr& thrown) {
    try {
      std::rethrow_exception(thrown);
    } catch (const std::exception& cause) {
      return caf::make_error(caf::sec::runtime_error, std::string{cause.what()});
    }
  });
}

inline error describe(const caf::error& cause) {
  if (cause == caf::sec::request_timeout)
    return {errc::timeout, "a step took too long and was given up; try again"};
  const auto& context = cause.context();
  return {errc::crashed,
          format("a step crashed ({}); nothing was lost, so try again",
                 context.match_elements<std::string>() ? context.get_as<std::string>(0)
                                                       : "it is gone")};
}

/// Far above what the largest input needs: these only end a wait for something that hangs.
inline constexpr std::chrono::seconds step_timeout = std::chrono::minutes{30};
inline constexpr std::chrono::seconds job_timeout = std::chrono::hours{12};

/// Sends an order. `then` gets its answer, or an error in its place, exactly once.
template <class Order, class Self, class Actor>
void send_order(Self* self, const Actor& to, parcel<Order> order, std::chrono::seconds timeout,
                const std::function<void(const answer<Order>&)>& then) {
  auto pending = self->request(to, timeout, std::move(order));
  // CAF would keep the timer until it is due, which adds up in a daemon.
  const auto finish = [self, then, id = pending.id()](const answer<Order>& outcome) {
    self->clock().cancel_request_timeout(self, id);
    then(outcome);
  };
  pending.then([finish](const answer<Order>& outcome) { finish(outcome); },
               [finish](const caf::error& cause) {
                 finish(pack(outcome_of<Order>{fail(describe(cause))}));
               });
}

/// The duty to answer the current order. If it is dropped, as when its actor crashes, the sender
/// is told so; CAF 0.17 would leave it waiting.
template <class Order>
class reply {
 public:
  template <class Self>
  explicit reply(Self* self)
      : promise_{new later<Order>{self->template make_response_promise<answer<Order>>()},
                 [](later<Order>* promise) {
                   if (promise->pending())
                     promise->deliver(caf::make_error(caf::sec::request_receiver_down));
                   delete promise;
                 }} {}

  later<Order> promised() const { return *promise_; }
  void operator()(const answer<Order>& outcome) const { promise_->deliver(outcome); }
  void operator()(outcome_of<Order> outcome) const { promise_->deliver(pack(std::move(outcome))); }

 private:
  std::shared_ptr<later<Order>> promise_;
};

/// An actor that is told to stop when the last copy of this handle goes.
template <class Actor>
std::shared_ptr<const Actor> own(Actor actor) {
  return {new Actor{std::move(actor)}, [](const Actor* owned) {
            caf::anon_send_exit(*owned, caf::exit_reason::user_shutdown);
            delete owned;
          }};
}

}  // namespace gitmem::actors::inline runtime
