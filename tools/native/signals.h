/// Ctrl-C and its kin end the command, but not while it has temporary files.
#pragma once

namespace weave::tool {

/// The handler. It must be gone once it has run, so that raising the signal again has its default effect.
void onSignal(int signal);

/// While one of these exists on any thread, a signal that would end the process waits. A second one does not.
class DeferredSignals {
public:
  DeferredSignals();
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;
  ~DeferredSignals();
};

/// Whether a signal is waiting, so that no more work should be started.
bool isInterrupted();

} // namespace weave::tool
