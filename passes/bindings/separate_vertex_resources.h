#pragma once

#include "ir/module.h"

namespace weave::passes {

/// Gives the vertex shaders their own variable for each storage buffer or image that another stage writes, with the
/// same binding. WGSL declares access on the variable, and lets a vertex shader use none that is writable. Fragment
/// shaders that only read such a resource use that variable too.
///
///   %vs and %cs use %particles   ->   %cs uses %particles, and %vs a copy of it
llvm::Error separateVertexResources(ir::Module& module);

/// Whether the module has a vertex shader and a shader of another stage.
bool mixesVertexAndOtherStages(const ir::Module& module);

} // namespace weave::passes
