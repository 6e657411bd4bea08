#pragma once

#include "wgsl/printer.h"

#include <llvm/ADT/DenseSet.h>

namespace weave::wgsl {

/// SPIR-V wants a struct around the contents of every buffer, and WGSL does not. These are the buffer variables that
/// are declared as the only member of theirs, with the same layout and the same minimum binding size.
///
///   struct Block { member0: array<u32> }  var<storage> data: Block;    ->    var<storage> data: array<u32>;
llvm::SmallDenseSet<Id, 8> findUnwrappedBuffers(const ir::Module& module, const target::Layouts& layouts);

} // namespace weave::wgsl
