/// Each resource as a GPUBindGroupLayoutEntry.
#pragma once

#include "ir/analysis/variable_uses.h"
#include "target/atomics.h"
#include "target/layout.h"
#include "target/resources.h"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/Support/JSON.h>

#include <set>

namespace weave::wgsl {

/// What the device and the WGSL compiler must offer.
struct Requirements {
  std::set<std::string> features;
  std::set<std::string> languageFeatures;
};

class BindingLayouts {
public:
  BindingLayouts(const ir::Module& module, const ir::VariableUses& uses, Requirements& requirements);

  /// Writes the attributes of the entry, and adds what it needs to the requirements.
  void write(llvm::json::OStream& json, const target::Resource& resource, uint32_t visibility);

  uint32_t size(const target::Resource& buffer) const { return layouts_.minBindingSize(buffer.id()); }

private:
  void findFiltering();
  void writeBuffer(llvm::json::OStream& json, const target::Resource& resource);
  void writeTexture(llvm::json::OStream& json, const target::Resource& resource);
  void writeStorageTexture(llvm::json::OStream& json, const target::Resource& resource);
  void requireArray(const target::Resource& resource);

  const ir::Module& module_;
  const ir::VariableUses& uses_;
  Requirements& requirements_;
  target::Layouts layouts_;
  target::AtomicMembers atomics_;
  llvm::SmallPtrSet<const ir::Inst*, 8> nonFilteringSamplers_;
  llvm::SmallPtrSet<const ir::Inst*, 8> filteredTextures_;
  /// The binding arrays with an index that may differ between invocations.
  llvm::SmallPtrSet<const ir::Inst*, 4> nonUniformArrays_;
};

} // namespace weave::wgsl
