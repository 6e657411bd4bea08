// What the C and C++ libraries leave to their surroundings, so that a host has only the imports of host.cc to give.
#include "host.h"
#include "system.h"

#include <llvm/ADT/StringExtras.h>

#include <new>
#include <wasi/api.h>

namespace {

using weave::tool::askHost;

/// Nothing unwinds here: the host ends the run, and drops the instance.
[[noreturn]] void runOutOfMemory() {
  // Without askHost, which allocates.
  weave::tool::tellHost("out of memory");
  __builtin_trap();
}

[[maybe_unused]] const auto kPreviousHandler = std::set_new_handler(runOutOfMemory);

} // namespace

extern "C" {

// The only exception that is ever thrown is std::bad_alloc.
void* __cxa_allocate_exception(size_t) noexcept { runOutOfMemory(); }
void __cxa_throw(void*, void*, void (*)(void*)) { runOutOfMemory(); }

#define WASI(name) __imported_wasi_snapshot_preview1_##name

int32_t WASI(clock_time_get)(int32_t, int64_t, uint64_t* nanoseconds) {
  return llvm::to_integer(askHost({"time"})[0], *nanoseconds, 10) ? 0 : __WASI_ERRNO_INVAL;
}

// The libraries write only their last words.
int32_t WASI(fd_write)(int32_t, const __wasi_ciovec_t* parts, size_t count, size_t* written) {
  *written = 0;
  for (const __wasi_ciovec_t& part : std::span(parts, count)) {
    weave::tool::system::print(weave::tool::Stream::Error, {reinterpret_cast<const char*>(part.buf), part.buf_len});
    *written += part.buf_len;
  }
  return 0;
}

int32_t WASI(environ_sizes_get)(size_t* count, size_t* bytes) { return *count = *bytes = 0; }
int32_t WASI(environ_get)(char**, char*) { return 0; }
int close(int) { return -1; }
int32_t WASI(fd_seek)(int32_t, int64_t, int32_t, uint64_t*) { return __WASI_ERRNO_BADF; }
int32_t WASI(fd_fdstat_get)(int32_t, __wasi_fdstat_t*) { return __WASI_ERRNO_BADF; }
int32_t WASI(fd_filestat_get)(int32_t, __wasi_filestat_t*) { return __WASI_ERRNO_BADF; }
void WASI(proc_exit)(int32_t) { __builtin_trap(); }

} // extern "C"
