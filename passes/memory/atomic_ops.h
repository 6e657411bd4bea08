/// What each atomic instruction does, and how to get that from the integer atomics that WGSL has.
#pragma once

#include "ir/builder.h"
#include "passes/memory/pointer_paths.h"

#include <map>

namespace weave::passes {

/// The type of the value that `atomic` reads or writes.
ir::Id atomicValueType(const ir::Module& module, const ir::Inst& atomic);

/// The signedness that WGSL needs of the place, for the instructions where it matters.
std::optional<bool> neededSignedness(ir::Op op);

/// A scalar as another of the same width. A constant stays one.
ir::Id castBits(ir::Builder& b, ir::Id type, ir::Id value);

/// An atomic instruction that orders no other access. `values` follow the scope and the semantics.
ir::Id emitRelaxed(ir::Builder& b, ir::Op op, ir::Id pointer, ir::Words values);

/// Makes `atomic` a plain load and store, for memory that no other invocation writes.
void demoteAtomic(ir::Module& module, ir::Inst& atomic);

ir::Diagnostic unsupportedAtomic(const ir::Module& module, const ir::Inst& atomic);

/// Moves atomic instructions to integers of the same width.
class AtomicMover {
public:
  explicit AtomicMover(ir::Module& module) : module_(module) {}

  /// Values are cast to the type of `place`. An operation that WGSL lacks on that type becomes a call of a function
  /// that retries a compare-exchange.
  void move(ir::Inst& atomic, const PointerPath& place);

private:
  void callRetryLoop(ir::Inst& atomic, const PointerPath& place);
  ir::Id makeRetryLoop(const ir::Inst& atomic, PointerPath place, ir::Words arguments);

  ir::Module& module_;
  /// By opcode, value type, variable, and each index or else its type.
  std::map<std::vector<uint32_t>, ir::Id> loops_;
};

} // namespace weave::passes
