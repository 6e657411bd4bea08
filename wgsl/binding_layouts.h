/// Each resource as a GPUBindGroupLayoutEntry.
#pragma once

#include "host/interface.h"
#include "ir/analysis/variable_uses.h"
#include "ir/images.h"
#include "target/atomics.h"
#include "target/layout.h"
#include "target/resources.h"
#include "target/texel_formats.h"

#include <llvm/ADT/SmallPtrSet.h>

namespace weave::wgsl {

class BindingLayouts {
public:
  BindingLayouts(const ir::Module& module, const ir::VariableUses& uses, host::Interface& interface);

  /// Without its visibility. The features that it needs are added to the interface.
  host::BindingLayout of(const target::Resource& resource);

  uint32_t size(const target::Resource& buffer) const { return layouts_.minBindingSize(buffer.id()); }
  target::Layout layoutOf(ir::Id type) const { return layouts_.of(type); }

private:
  void findFiltering();
  target::BindingType bufferType(const target::Resource& resource) const;
  target::BindingType samplerType(const target::Resource& resource) const;
  target::BindingType sampleType(const target::Resource& resource, const ir::ImageType& image) const;
  target::BindingType storageAccess(const target::Resource& resource, const target::TexelFormat& format);
  void requireArray(const target::Resource& resource);

  const ir::Module& module_;
  const ir::VariableUses& uses_;
  host::Interface& interface_;
  target::Layouts layouts_;
  target::AtomicMembers atomics_;
  llvm::SmallPtrSet<const ir::Inst*, 8> nonFilteringSamplers_;
  llvm::SmallPtrSet<const ir::Inst*, 8> filteredTextures_;
  /// The binding arrays with an index that may differ between invocations.
  llvm::SmallPtrSet<const ir::Inst*, 4> nonUniformArrays_;
};

} // namespace weave::wgsl
