#pragma once

#include <algorithm>
#include <coroutine>
#include <functional>
#include <memory>
#include <variant>
#include <vector>

#include "messages/base/error.hpp"

/// Coroutines that run inside an actor.
namespace gitmem::actors::inline runtime {

template <class T>
using continuation = std::function<void(result<T>)>;

/// The value of work that has none.
using done = std::monostate;

/// Work that an actor does across several messages, written as a coroutine.
///
/// `co_await` gives another task's value or, if that failed, ends this task with the same error;
/// `attempt` hands the error over instead. A task starts when it is awaited or started, always
/// resumes inside its actor, and is abandoned when it is destroyed.
///
/// g++ 12 destroys an aggregate or a capturing lambda twice if it is made inside a `co_await`
/// expression, so give those a name first.
template <class T>
class [[nodiscard]] task {
 public:
  using value_type = T;

  class promise_type {
   public:
    task get_return_object() { return task{frame::from_promise(*this)}; }
    std::suspend_always initial_suspend() noexcept { return {}; }
    auto final_suspend() noexcept {
      struct hand_over : std::suspend_always {
        void await_suspend(frame ended) noexcept { ended.promise().finish(); }
      };
      return hand_over{};
    }
    void return_value(result<T> outcome) { outcome_ = std::move(outcome); }
    void unhandled_exception() {
      try {
        throw;
      } catch (const std::exception& cause) {
        outcome_ = fail(errc::crashed, "internal error: {}", cause.what());
      }
    }

    void give_up(error cause) {
      outcome_ = fail(std::move(cause));
      finish();
    }

   private:
    friend task;

    /// The continuation may destroy this frame.
    void finish() { std::exchange(then_, {})(std::move(outcome_)); }

    continuation<T> then_;
    result<T> outcome_ = fail(errc::crashed, "the task was abandoned");
  };

  task() = default;
  /// Adapts work that reports to a callback. What `begin` captures lives as long as the task.
  explicit task(std::function<void(continuation<T>)> begin) : begin_{std::move(begin)} {}
  task(task&& other) noexcept
      : frame_{std::exchange(other.frame_, {})}, begin_{std::move(other.begin_)} {}
  task& operator=(task other) noexcept {
    std::swap(frame_, other.frame_);
    std::swap(begin_, other.begin_);
    return *this;
  }
  ~task() {
    if (frame_)
      frame_.destroy();
  }

  /// The task must live until `then` is called, which may destroy it.
  void start(continuation<T> then) {
    // A copy runs, since the original may go with the task.
    if (!frame_)
      return std::function{begin_}(std::move(then));
    frame_.promise().then_ = std::move(then);
    frame_.resume();
  }

  bool await_ready() const { return false; }
  template <class Promise>
  void await_suspend(std::coroutine_handle<Promise> waiting) {
    start([this, waiting](result<T> outcome) {
      if (!outcome)
        return waiting.promise().give_up(std::move(outcome).error());
      value_ = std::move(outcome);
      waiting.resume();
    });
  }
  T await_resume() { return std::move(*value_); }

 private:
  using frame = std::coroutine_handle<promise_type>;

  explicit task(frame coroutine) : frame_{coroutine} {}

  frame frame_;
  std::function<void(continuation<T>)> begin_;
  result<T> value_ = fail(errc::crashed, "the task has not ended");
};

/// A task that cannot fail, and whose value is the outcome of `work`.
template <class T>
task<result<T>> attempt(task<T> work) {
  return task<result<T>>{[held = std::make_shared<task<T>>(std::move(work))](auto then) {
    held->start(
        [then](result<T> outcome) { then(result<result<T>>{tl::in_place, std::move(outcome)}); });
  }};
}

/// The same work, with its value passed through `convert`.
template <class To, class From>
task<To> converted(task<From> work, To (*convert)(From)) {
  return task<To>{
      [held = std::make_shared<task<From>>(std::move(work)), convert](const auto& then) {
        held->start([then, convert](result<From> outcome) {
          if (outcome)
            then(convert(std::move(*outcome)));
          else
            then(fail(std::move(outcome).error()));
        });
      }};
}

/// Runs the tasks, at most `credit` at a time, and gives their outcomes in the same order.
template <class T>
task<std::vector<result<T>>> attempt_all(std::vector<task<T>> tasks, std::size_t credit) {
  struct race {
    std::vector<task<T>> tasks;
    std::size_t credit = 0;
    std::vector<result<T>> outcomes;
    std::size_t started = 0;
    std::size_t ended = 0;
    bool starting = false;
    continuation<std::vector<result<T>>> then;

    /// A loop and not a recursion, since cancelled tasks end as soon as they start.
    static void advance(const std::shared_ptr<race>& self) {
      if (std::exchange(self->starting, true))
        return;
      while (self->started < std::min(self->tasks.size(), self->ended + self->credit)) {
        const auto n = self->started++;
        self->tasks[n].start([owner = std::weak_ptr{self}, n](result<T> outcome) {
          const auto state = owner.lock();
          state->outcomes[n] = std::move(outcome);
          state->tasks[n] = task<T>{};
          ++state->ended;
          advance(state);
        });
      }
      self->starting = false;
      if (self->ended == self->tasks.size())
        std::exchange(self->then, {})(std::move(self->outcomes));
    }
  };
  auto state = std::make_shared<race>(race{std::move(tasks), credit});
  state->outcomes.resize(state->tasks.size());
  return task<std::vector<result<T>>>{[state](auto then) {
    state->then = std::move(then);
    race::advance(state);
  }};
}

}  // namespace gitmem::actors::inline runtime
