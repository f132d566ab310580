#include "frontends/engine_client/interruption.hpp"

#include <atomic>
#include <csignal>

namespace gitmem::engine_client {
namespace {

std::atomic<int> listeners = 0;
std::atomic<bool> interrupted = false;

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
  return interrupted;
}

}  // namespace gitmem::engine_client
