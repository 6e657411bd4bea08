#include "signals.h"

#include <atomic>
#include <csignal>

namespace weave::tool {
namespace {

std::atomic<int> deferrals = 0;
std::atomic<int> waitingSignal = 0;

/// The handler is gone once it has run, so raising the signal again has its default effect.
void onSignal(int signal) {
  waitingSignal = signal;
  if (deferrals == 0)
    std::raise(signal);
}

} // namespace

void installSignalHandlers() {
  // A closed pipe and a file size limit become errors of `write`.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action = {};
    sigaction(signal, nullptr, &action);
    // As under `nohup`.
    if (action.sa_handler == SIG_IGN)
      continue;
    // Without SA_RESTART, so that a write to a full pipe gives up.
    action.sa_handler = onSignal;
    action.sa_flags = SA_RESETHAND;
    sigaction(signal, &action, nullptr);
  }
}

DeferredSignals::DeferredSignals() { ++deferrals; }

DeferredSignals::~DeferredSignals() {
  if (--deferrals == 0 && isInterrupted())
    std::raise(waitingSignal);
}

bool isInterrupted() { return waitingSignal != 0; }

} // namespace weave::tool
