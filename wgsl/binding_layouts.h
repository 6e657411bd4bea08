/// Each resource as a GPUBindGroupLayoutEntry.
#pragma once

#include "ir/atomics.h"
#include "ir/layout.h"
#include "ir/resources.h"
#include "ir/variable_uses.h"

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
  void write(llvm::json::OStream& json, const ir::Resource& resource, uint32_t visibility);

  uint32_t size(const ir::Resource& buffer) const { return layouts_.minBindingSize(buffer.id()); }

private:
  void findFiltering();
  void writeBuffer(llvm::json::OStream& json, const ir::Resource& resource);
  void writeTexture(llvm::json::OStream& json, const ir::Resource& resource);
  void writeStorageTexture(llvm::json::OStream& json, const ir::Resource& resource);
  void requireArray(const ir::Resource& resource);

  const ir::Module& module_;
  const ir::VariableUses& uses_;
  Requirements& requirements_;
  ir::Layouts layouts_;
  ir::AtomicPlaces atomics_;
  llvm::SmallPtrSet<const ir::Inst*, 8> nonFilteringSamplers_;
  llvm::SmallPtrSet<const ir::Inst*, 8> filteredTextures_;
  /// The binding arrays with an index that may differ between invocations.
  llvm::SmallPtrSet<const ir::Inst*, 4> nonUniformArrays_;
};

} // namespace weave::wgsl
