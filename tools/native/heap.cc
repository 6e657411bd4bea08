// By default, a third of the time for a large module goes to page faults: each table is mapped, touched page by page
// and unmapped again.
#include "system.h"

#include <algorithm>
#include <climits>
#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#endif

namespace weave::tool {

#ifdef __GLIBC__

namespace {

constexpr size_t kHugePage = size_t{2} << 20;
/// Below this, clearing a huge page takes longer than the faults that it saves.
constexpr size_t kLeastInputForHugePages = size_t{256} << 10;
/// More than a translation needs for each byte of its input. What it never touches costs nothing.
constexpr size_t kHeapPerInputByte = 40;
constexpr size_t kMaxHeap = size_t{384} << 20;

/// Grows the heap by a block and frees that again, so that later blocks are cut from it.
void askForHugePages(size_t bytes) {
  if (void* block = std::aligned_alloc(kHugePage, bytes)) {
    ::madvise(block, bytes, MADV_HUGEPAGE);
    std::free(block);
  }
}

} // namespace

void system::prepareHeap(size_t inputBytes) {
  // Freed memory is kept for the next table, and for the next input.
  ::mallopt(M_MMAP_MAX, 0);
  ::mallopt(M_TRIM_THRESHOLD, INT_MAX);
  // Growing a heap stops the page faults of every thread, so it grows in large steps.
  ::mallopt(M_TOP_PAD, kHugePage);
  if (inputBytes >= kLeastInputForHugePages)
    askForHugePages(std::min(inputBytes, kMaxHeap / kHeapPerInputByte) * kHeapPerInputByte / kHugePage * kHugePage);
}

#else

void system::prepareHeap(size_t) {}

#endif

} // namespace weave::tool
