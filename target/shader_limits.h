/// How large a shader every implementation of WGSL takes, and the variables that count against each limit on memory.
#pragma once

#include "ir/module.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace weave::target {

// From the section "Limits" of the WGSL specification.
constexpr uint32_t kMaxStructMembers = 1023;
constexpr uint32_t kMaxCompositeDepth = 15;
constexpr uint32_t kMaxParameters = 255;
constexpr uint32_t kMaxCaseSelectors = 1023;
constexpr uint32_t kMaxConstructorElements = 2047;
constexpr uint32_t kMaxFunctionBytes = 8192;
constexpr uint32_t kMaxPrivateBytes = 8192;
constexpr uint32_t kMaxWorkgroupBytes = 16384;

/// The most elements that Tint lets an array have outside storage buffers.
constexpr uint32_t kMaxArrayElements = 65535;

/// Variables that share one limit: those that a function declares, or the private or workgroup ones of an entry point.
struct MemoryPool {
  /// Function, Private or Workgroup.
  spv::StorageClass storage = spv::StorageClass::Function;
  ir::Function* function = nullptr;
  /// The largest first. Stage inputs and outputs are among the private ones, since WGSL holds them there.
  std::vector<ir::Inst*> variables;
  /// For a function this includes its phis, which WGSL holds in variables.
  uint64_t bytes = 0;
};

using SizeOfType = llvm::function_ref<uint32_t(ir::Id type)>;

uint32_t limitOf(spv::StorageClass storage);

/// The pools that have fewer than `reserve` bytes left.
std::vector<MemoryPool> findFullPools(const ir::Module& module, SizeOfType sizeOf, uint32_t reserve);

/// Whether `variable` is Private and NonWritable. It is then a `const` in WGSL, and in no pool.
bool isConstantTable(const ir::Module& module, const ir::Inst& variable);

/// Whether `variable` is a global that WGSL holds in private memory.
bool takesPrivateMemory(const ir::Module& module, const ir::Inst& variable);

} // namespace weave::target
