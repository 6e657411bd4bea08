#pragma once

#include "passes/optimize/facts.h"

namespace weave::passes::optimize {

/// Simplifies one instruction by its operands and the facts at its block. It computes nothing with floats.
class Folder {
public:
  Folder(ir::Module& module, const Facts& facts) : module_(module), facts_(facts) {}

  /// Returns a value that can take the place of the pure `inst`, or else 0, in which case it may have been rewritten.
  ir::Id fold(ir::Inst& inst);
  /// Adds an instruction before `before`, and returns its result or a simpler value.
  ir::Id emit(ir::Inst& before, ir::Op op, ir::Id type, ir::Words operands);
  /// `value`, or the operand that it must equal at `at` if it is an OpSelect.
  ir::Id skipSelects(ir::Id value, const ir::Block& at) const;

private:
  ir::Id foldInteger(const ir::Inst& inst) const;
  ir::Id foldBitcast(const ir::Inst& inst) const;
  ir::Id foldLogical(ir::Inst& inst);
  ir::Id foldSelect(ir::Inst& inst);
  ir::Id foldComparison(ir::Inst& inst);
  const ir::Inst& skipCast(ir::Id value) const;
  bool choosesConstant(ir::Id value, uint32_t depth) const;
  ir::Id compareChoices(ir::Inst& comparison, ir::Id value);
  ir::Id rewrite(ir::Inst& inst, ir::Op op, ir::Words operands);

  ir::Module& module_;
  const Facts& facts_;
};

} // namespace weave::passes::optimize
