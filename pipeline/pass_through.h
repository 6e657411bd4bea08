/// What becomes of a module that the IR cannot hold, such as an OpenCL kernel or one with a newer instruction.
#pragma once

#include "pipeline/options.h"

namespace weave::pipeline {

/// Decides whether `binary`, which `ir::load` has refused with `refusal`, is valid all the same. It is if spirv-val
/// accepts it, or if its only known fault is an opcode that an extension which we do not know may have brought.
///
/// A valid module that is only to be copied gives success, and one that is to be changed an error that calls it
/// unsupported. Any other gives `refusal`.
llvm::Error reconsiderRefusal(ir::Words binary, llvm::Error refusal, bool isCopied, const Options& options,
                              std::vector<ir::Diagnostic>& warnings);

/// Whether the options ask for nothing that changes a SPIR-V module.
bool changesNothing(const Options& options);

} // namespace weave::pipeline
