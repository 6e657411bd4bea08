// libFuzzer's entry points. The environment variable WEAVE_FUZZ_TARGET picks the target, since libFuzzer owns the
// command line and passes the environment on to the processes that it starts.

#include "mutator.h"
#include "targets.h"

#include <cstdlib>
#include <cstring>
#include <iostream>

namespace {

const weave::fuzz::Target& chosenTarget() {
  static const weave::fuzz::Target* const target = [] {
    const char* name = std::getenv("WEAVE_FUZZ_TARGET");
    return weave::fuzz::findTarget(name ? name : "");
  }();
  if (!target) {
    std::cerr << "set WEAVE_FUZZ_TARGET to one of:";
    for (const weave::fuzz::Target& known : weave::fuzz::targets())
      std::cerr << " " << known.name;
    std::cerr << "\n";
    std::_Exit(2);
  }
  return *target;
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t capacity);

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  chosenTarget().run({reinterpret_cast<const char*>(data), size});
  return 0;
}

/// Edits a binary's instructions four times in five. The rest, and all text, get libFuzzer's own mutations.
size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity, unsigned seed) {
  if (seed % 5 != 0 && size >= sizeof(uint32_t)) {
    std::vector<uint32_t> words(size / sizeof(uint32_t));
    std::memcpy(words.data(), data, words.size() * sizeof(uint32_t));
    words = weave::fuzz::mutateModule(words, seed);
    if (const size_t bytes = words.size() * sizeof(uint32_t); bytes > 0 && bytes <= capacity) {
      std::memcpy(data, words.data(), bytes);
      return bytes;
    }
  }
  return LLVMFuzzerMutate(data, size, capacity);
}

} // extern "C"
// NOLINTEND(readability-identifier-naming)
