#include "frontends/engine_client/interruption.hpp"

#include <atomic>
#include <csignal>

namespace gitmem::engine_client {
namespace {

std::atomic<int> listeners = 0;
std::atomic<bool> interrupted = false;
thread_local std::stop_token call_in_hand;

void note_signal(int number) {
  if (listeners > 0 && !interrupted.exchange(true))
    return;
  std::signal(number, SIG_DFL);
  std::raise(number);
}

}  // namespace

interruption::interruption() {
  ++listeners;
  for (const int number : {SIGINT, SIGTERM})
    std::signal(number, note_signal);
}

interruption::~interruption() {
  --listeners;
}

bool interruption::happened() {
  return interrupted || call_in_hand.stop_requested();
}

cancellable_call::cancellable_call(std::stop_token stop) {
  call_in_hand = std::move(stop);
}

cancellable_call::~cancellable_call() {
  call_in_hand = {};
}

}  // namespace gitmem::engine_client
