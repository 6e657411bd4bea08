// All that the module exports.
#include "bridge/bridge.h"

extern "C" [[gnu::visibility("default")]] void weaveRunBridge(const weave::bridge::Job& job,
                                                              weave::bridge::Reply& reply) noexcept {
  weave::bridge::run(job, reply);
}
