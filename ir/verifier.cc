#include "ir/verifier.h"

namespace weave::ir {

llvm::Error verify(const Module&) { return llvm::Error::success(); }

} // namespace weave::ir
