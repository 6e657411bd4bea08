/// The variables that the application binds: buffers, images, samplers and push constants.
#pragma once

#include "ir/analysis/variable_uses.h"
#include "target/options.h"

#include <llvm/ADT/SmallVector.h>

namespace weave::target {

enum class ResourceKind : uint8_t {
  None,
  UniformBuffer,
  StorageBuffer,
  PushConstants,
  Image,
  Sampler,
  CombinedSampler,
  AccelerationStructure,
  /// Such as a number outside any buffer, which only OpenGL has.
  Other,
};

struct Resource {
  ir::Inst* variable = nullptr;
  ResourceKind kind = ResourceKind::None;
  /// The type of one resource.
  ir::Id type = 0;
  /// The array type, if the variable is an array of resources.
  ir::Id array = 0;
  /// None without a Binding decoration. The group is 0 by default.
  std::optional<BindingSlot> slot;

  ir::Id id() const { return variable->id; }
};

/// Whether `inst` is a variable that the host binds, or the push constants.
bool isResource(const ir::Inst& inst);

/// What the application binds to `variable`. Its kind is `None` if the variable is no resource.
Resource resourceOf(const ir::Module& module, ir::Inst& variable);

/// The module's resources, in the order of their declarations.
llvm::SmallVector<Resource, 8> resources(const ir::Module& module);

void setSlot(ir::Module& module, ir::Id variable, BindingSlot slot);

/// Says in a decoration what the application's layout has for `variable`, in place of what its uses would give.
void fixBindingType(ir::Module& module, ir::Id variable, BindingType type);
std::optional<BindingType> fixedBindingType(const ir::Module& module, ir::Id variable);

/// Whether an image variable is a `texture_depth_*`. One whose type only says that it may hold depths is a float
/// texture that is never filtered, to which colors can be bound too.
bool isDepthTexture(const ir::Module& module, const ir::VariableUse& use);

/// Whether WebGPU lets a filtering sampler meet the image variable.
bool canBeFiltered(const ir::Module& module, const ir::Inst& variable);

/// "@group(0) @binding(1)".
std::string describe(BindingSlot slot);

} // namespace weave::target
