/// How resources and stage variables are declared. The declarations and the reflection file both go by this.
#pragma once

#include "ir/images.h"
#include "target/resources.h"
#include "target/stage_interface.h"
#include "wgsl/printer.h"

#include <llvm/ADT/SmallPtrSet.h>

namespace weave::wgsl {

enum class Access : uint8_t { Read, Write, ReadWrite, Atomic };

/// The least access that allows all that the module does with a storage texture, unless more is fixed for it.
Access textureAccess(const ir::Module& module, const ir::VariableUses& uses, const ir::VariableUse& use);

/// The least access that allows all that the module does with a storage buffer. One that holds an atomic must be
/// writable in any case.
Access bufferAccess(const ir::Module& module, const target::AtomicMembers& atomics, const ir::VariableUse& use);

/// The signedness of the texels that WGSL reads from and writes to such a texture.
Sign texelSign(const ir::Module& module, const ir::ImageType& image);

/// As WebGPU names a view's: "2d", "cube-array" and so on. Empty if it has none.
std::string_view viewDimension(const ir::ImageType& image);

/// The WGSL type of a parameter or result, such as "vec3<f32>".
std::string slotType(const ir::Module& module, const target::StageSlot& slot);

/// The Input variables that need no declaration, since every function that uses one has it as a parameter.
llvm::SmallPtrSet<const Inst*, 16> parameterInputs(Printer& p);

} // namespace weave::wgsl
