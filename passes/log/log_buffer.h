/// The shader's side of the log: the buffer, and the function that writes a record to it.
#pragma once

#include "host/log_table.h"
#include "ir/builder.h"

namespace weave::passes {

struct LogBuffer {
  /// A storage buffer, with no binding yet.
  ir::Id variable = 0;
  /// `fn log_record(site: u32, invocation: vec3<u32>, arguments: array<u32, N>)`.
  ir::Id writeRecord = 0;
};

/// Adds both, with the layout that `table` describes. The function has the location `loc`.
LogBuffer addLogBuffer(ir::Module& module, const host::LogTable& table, ir::Loc loc);

/// Appends the words that a record holds for `value`, which is a scalar or a vector.
void appendArgumentWords(ir::Builder& b, ir::Id value, llvm::SmallVectorImpl<ir::Id>& words);

/// A new function without a result. `b` is at the end of its only block, and the caller ends it.
struct Procedure {
  struct Parameter {
    std::string_view name;
    ir::Id type;
  };
  Procedure(ir::Module& module, std::string_view name, llvm::ArrayRef<Parameter> parameters, ir::Loc loc);

  /// `if (condition) body()`. The body may return.
  void when(ir::Id condition, llvm::function_ref<void()> body);

  ir::Function& function;
  llvm::SmallVector<ir::Id, 4> parameters;
  std::optional<ir::Builder> b;
};

} // namespace weave::passes
