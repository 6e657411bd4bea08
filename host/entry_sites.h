#pragma once

#include "ir/instruction.h"

#include <map>

namespace weave::host {

/// Where in the translated module an entry point uses each part of its interface, for messages, and what else it takes
/// of a device's limits.
struct EntrySites {
  const ir::Inst* function = nullptr;
  /// By index into `Interface::bindings`.
  std::map<uint32_t, const ir::Inst*> bindings;
  /// By location.
  std::map<uint32_t, const ir::Inst*> inputs;
  std::map<uint32_t, const ir::Inst*> outputs;
  const ir::Inst* pushConstants = nullptr;

  struct WorkgroupVariable {
    const ir::Inst* use;
    uint64_t bytes;
  };
  std::vector<WorkgroupVariable> workgroupMemory;
  /// How many of the variables between the stages its built-ins take up.
  uint32_t builtInVaryings = 0;
};

} // namespace weave::host
