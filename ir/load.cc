#include "ir/load.h"

#include "ir/debug/lift.h"
#include "ir/reader.h"
#include "ir/verifier.h"

namespace weave::ir {

llvm::Error load(std::vector<uint32_t> words, Module& module) {
  if (llvm::Error failure = readBinary(std::move(words), module))
    return failure;
  if (llvm::Error failure = liftLocations(module))
    return failure;
  return verify(module);
}

} // namespace weave::ir
