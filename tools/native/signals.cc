#include "signals.h"

#include <atomic>
#include <csignal>

namespace weave::tool {
namespace {

std::atomic<int> deferrals = 0;
std::atomic<int> waitingSignal = 0;

} // namespace

void onSignal(int signal) {
  waitingSignal = signal;
  if (deferrals == 0)
    std::raise(signal);
}

DeferredSignals::DeferredSignals() { ++deferrals; }

DeferredSignals::~DeferredSignals() {
  if (--deferrals == 0 && isInterrupted())
    std::raise(waitingSignal);
}

bool isInterrupted() { return waitingSignal != 0; }

} // namespace weave::tool
