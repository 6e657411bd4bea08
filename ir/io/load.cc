#include "ir/io/load.h"

#include "ir/debug/lift.h"
#include "ir/io/reader.h"
#include "ir/verify/verifier.h"

namespace weave::ir {

llvm::Error load(std::vector<uint32_t> words, Module& module) {
  if (llvm::Error failure = readBinary(std::move(words), module))
    return failure;
  if (llvm::Error failure = liftLocations(module))
    return failure;
  return verify(module);
}

} // namespace weave::ir
