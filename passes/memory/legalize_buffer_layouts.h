#pragma once

#include "ir/analysis/features.h"
#include "ir/module.h"
#include "target/options.h"

namespace weave::passes {

/// Gives each uniform buffer, storage buffer and block of push constants a type that WGSL allows, with the attributes
/// of `target::Layouts`, and in which every byte is where it was. A type that already fits is kept.
///
///   %a = OpTypeArray %f32 %8   ; in a uniform, ArrayStride 4   ->   OpTypeArray %vec4f %2   ; ArrayStride 16
///   %p = OpAccessChain %ptr %buffer %0 %i                      ->   OpAccessChain %ptr %buffer %0 (%i / 4) (%i % 4)
///
/// Afterwards:
///  - no buffer holds a bool, an empty struct, or an integer of 8, 16 or (but for wgpu) 64 bits. A store to part of a
///    word is atomic, and leaves the rest alone;
///  - no buffer holds an f16, if `holdsHalvesInF32`;
///  - no atomic instruction reaches into a vector in a buffer;
///  - a storage buffer that ended in an array of length 1, and indexed past that, ends in a runtime array;
///  - no entry point uses two variables for the same bytes.
///
/// Pointers into a buffer that changes must be access chains and copies only.
llvm::Error legalizeBufferLayouts(ir::Module& module, const target::WgslOptions& options);

/// False if a quick look shows that every buffer can keep its type.
bool hasBufferLayoutsToLegalize(const ir::Module& module, const ir::Features& features);

} // namespace weave::passes
