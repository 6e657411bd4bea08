#pragma once

#include "ir/analysis/features.h"
#include "ir/module.h"

namespace weave::passes {

/// Gives storage buffers the form that SPIR-V has had since 1.3, so that Uniform always means a uniform buffer.
///
///   OpDecorate %Data BufferBlock           ->   OpDecorate %Data Block
///   %data = OpVariable %ptr Uniform        ->   %data = OpVariable %ptr StorageBuffer
llvm::Error upgradeBufferBlocks(ir::Module& module);

/// Whether a struct is decorated BufferBlock.
bool hasBufferBlocks(const ir::Features& features);

} // namespace weave::passes
