#pragma once

#include <any>
#include <deque>

#include <caf/scheduler/test_coordinator.hpp>

#include "actors/interfaces/spawn.hpp"
#include "actors/runtime/host.hpp"
#include "tests/support/check.hpp"

namespace gitmem::test {

using namespace actors;

/// An actor system in which nothing happens until the test says so.
class stage : public host {
 public:
  stage() : host{scheduler::deterministic} {}
  stage(const stage&) = delete;
  stage& operator=(const stage&) = delete;
  ~stage() {
    cast_.clear();
    run();
  }

  caf::scheduler::test_coordinator& schedule() {
    return static_cast<caf::scheduler::test_coordinator&>(system().scheduler());
  }
  void run() { schedule().run(); }

  /// Stops the actor when the test ends.
  template <class Actor>
  Actor keep(Actor actor) {
    cast_.push_back(own(actor));
    return actor;
  }

  /// Empty until the actor has answered.
  template <class Order, class Actor>
  std::shared_ptr<std::optional<outcome_of<Order>>> send(const Actor& to, Order order) {
    auto outcome = std::make_shared<std::optional<outcome_of<Order>>>();
    post(to, std::move(order), [outcome](const auto& value) { *outcome = value; });
    run();
    return outcome;
  }

 private:
  std::vector<std::shared_ptr<const void>> cast_;
};

/// Plays every neighbour at once. It holds each order until the test has checked and answered it.
class mock_actor {
  struct cue_order {
    using outcome = done;
    std::function<void()> act;
  };
  template <class... Orders>
  struct roles {
    using actor = actor_of<cue_order, Orders...>;

    static actor spawn(caf::actor_system& system,
                       const std::shared_ptr<std::deque<std::any>>& held) {
      return system.spawn([held](typename actor::pointer self) -> typename actor::behavior_type {
        // A reply may only be dropped from inside its actor.
        self->set_exit_handler([self, held](const caf::exit_msg&) {
          held->clear();
          self->quit();
        });
        return {[](const parcel<cue_order>& cue) {
                  cue->act();
                  return pack(result<done>{});
                },
                hold<Orders>(self, held)...};
      });
    }
  };
  using all_roles =
      roles<open_order, projects_order, read_backup_order, restore_settings_order, capture_order,
            note_order, code_history_order, review_order, find_order, read_order, hold_order,
            release_order, edit_order, gather_order, extract_order, consolidate_order, lint_order,
            prune_order, finish_order, commit_order, pack_order, index_order, ingest_order,
            episodes_order, turns_order, write_order, dream_order>;

 public:
  template <class Order>
  using held_order = std::pair<parcel<Order>, reply<Order>>;

  explicit mock_actor(stage& place)
      : stage_{place}, actor{place.keep(all_roles::spawn(place.system(), held_))} {}
  mock_actor(const mock_actor&) = delete;
  mock_actor& operator=(const mock_actor&) = delete;
  ~mock_actor() { drop_all(); }

  actor_handles as_handles() const {
    return {actor, actor, actor, actor, actor, actor, actor, actor,
            actor, actor, actor, actor, actor, actor, actor, actor};
  }
  std::size_t waiting() const { return held_->size(); }

  /// Requires that the oldest order, after `skipped` others, is of this kind, and answers it.
  template <class Order>
  parcel<Order> answer(outcome_of<Order> outcome = {}, std::ptrdiff_t skipped = 0) {
    REQUIRE(std::ssize(*held_) > skipped);
    const auto position = held_->begin() + skipped;
    const auto* next = std::any_cast<held_order<Order>>(&*position);
    REQUIRE_MESSAGE(next != nullptr, "came instead: ", std::string{position->type().name()});
    auto order = next->first;
    stage_.send(actor, cue_order{[&] {
                  next->second(std::move(outcome));
                  held_->erase(position);
                }});
    return order;
  }

  /// Lets go of every order without an answer, as a crash would.
  void drop_all() {
    stage_.send(actor, cue_order{[this] { held_->clear(); }});
  }

 private:
  template <class Order>
  static auto hold(auto* self, const std::shared_ptr<std::deque<std::any>>& held) {
    return [self, held](const parcel<Order>& order) {
      const reply<Order> answer_with{self};
      held->emplace_back(held_order<Order>{order, answer_with});
      return answer_with.promised();
    };
  }

  stage& stage_;
  std::shared_ptr<std::deque<std::any>> held_ = std::make_shared<std::deque<std::any>>();

 public:
  all_roles::actor actor;
};

}  // namespace gitmem::test
