/// The variables that the application binds: buffers, images, samplers and push constants.
#pragma once

#include "ir/host_interface.h"
#include "ir/module.h"

#include <llvm/ADT/SmallVector.h>

namespace weave::ir {

enum class ResourceKind : uint8_t {
  None,
  UniformBuffer,
  StorageBuffer,
  PushConstants,
  Image,
  Sampler,
  CombinedSampler,
  /// Such as an acceleration structure.
  Other,
};

struct Resource {
  Inst* variable = nullptr;
  ResourceKind kind = ResourceKind::None;
  /// The type of one resource.
  Id type = 0;
  /// The array type, if the variable is an array of resources.
  Id array = 0;
  /// None without a Binding decoration. The group is 0 by default.
  std::optional<BindingSlot> slot;

  Id id() const { return variable->id; }
};

/// Whether `inst` is a variable that the host binds, or the push constants.
bool isResource(const Inst& inst);

/// Of kind `None` if `variable` is no resource.
Resource resourceOf(const Module& module, Inst& variable);

/// In module order.
llvm::SmallVector<Resource, 8> resources(const Module& module);

void setSlot(Module& module, Id variable, BindingSlot slot);

/// "@group(0) @binding(1)".
std::string describe(BindingSlot slot);

} // namespace weave::ir
