#include "bridge/bridge.h"

#include <dlfcn.h>
#include <new>

namespace weave::bridge {
namespace {

/// Found along the program's run path, and never closed.
struct LoadedModule {
  decltype(&run) entry = nullptr;
  std::string problem;

  LoadedModule() {
    if (void* handle = dlopen(WEAVE_BRIDGE_MODULE, RTLD_LAZY | RTLD_LOCAL))
      entry = reinterpret_cast<decltype(&run)>(dlsym(handle, "weaveRunBridge"));
    if (const char* message = entry ? nullptr : dlerror())
      problem = message;
  }
};

} // namespace

void run(const Job& job, Reply& reply) noexcept {
  try {
    static const LoadedModule module;
    if (module.entry)
      return module.entry(job, reply);
    reply.outcome = Outcome::NotLoaded;
    reply.problem = module.problem;
  } catch (const std::bad_alloc&) {
    reply.outcome = Outcome::OutOfMemory;
  }
}

} // namespace weave::bridge
