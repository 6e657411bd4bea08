#pragma once

#include "ir/module.h"

namespace weave::ir {

/// Where an instruction of a binary comes from.
struct Origin {
  Loc loc = Loc::None;
  Id id = 0;
  Id function = 0;
};

struct WriteOptions {
  DebugForm form = DebugForm::OpLine;
  /// Lines carry `Loc` handles in place of source lines, for a trip through spirv-opt. The form must be .100.
  bool handles = false;
  /// If set, gets an entry for each instruction written.
  std::vector<Origin>* origins = nullptr;
};

/// The module as a binary, with its locations in the form `Module::debugForm`. Every id keeps its number.
///
/// Where that form's markers cannot stand, OpLine is used beside them: on functions, parameters and phis, and except in
/// .100 on globals and variables.
llvm::Expected<std::vector<uint32_t>> writeBinary(const Module& module);
llvm::Expected<std::vector<uint32_t>> writeBinary(const Module& module, const WriteOptions& options);

} // namespace weave::ir
