#pragma once

#include "ir/module.h"

namespace weave::ir {

/// Adds instructions to a block, each with the location of the code that it replaces.
///
///   Builder b(module, inst);
///   Id low = b.emit(Op::OpBitwiseAnd, inst.type, {inst[0], b.u32(0xff)});
class Builder {
public:
  /// Inserts before `inst`, with its location. Nothing comes between a merge instruction and its branch.
  Builder(Module& module, Inst& inst);
  /// Inserts before `before`, or at the end of `block` if that is null.
  Builder(Module& module, Block& block, Inst* before, Loc loc)
      : module(module), loc(loc), list_(&block), before_(before) {}
  /// Inserts after `inst` (after all phis and variables, if it is one), with its location.
  static Builder after(Module& module, Inst& inst);
  /// Inserts before the merge instruction and the terminator, if the block has them.
  static Builder atEnd(Module& module, Block& block, Loc loc);

  Module& module;
  Loc loc;

  Block& block() const { return *static_cast<Block*>(list_); }

  Inst& insert(Op op, Id type, Words operands);
  /// The result id, or 0 if there is none.
  Id emit(Op op, Id type, Words operands) { return insert(op, type, operands).id; }
  /// An instruction with no result.
  void emit(Op op, Words operands) { insert(op, 0, operands); }

  Id u32(uint32_t value);
  Id load(Id pointer);
  void store(Id pointer, Id value) { emit(Op::OpStore, {pointer, value}); }
  /// `indices` are ids. With none, the result is `base`.
  Id accessChain(Id base, Words indices);
  /// `indices` are literals. With none, the result is `composite`.
  Id extract(Id composite, Words indices);
  Id construct(Id type, Words constituents) { return emit(Op::OpCompositeConstruct, type, constituents); }
  /// An operation whose result has the type of `left`.
  Id binary(Op op, Id left, Id right) { return emit(op, module.typeOf(left), {left, right}); }
  /// An operation whose result has one bool for each component of `left`.
  Id compare(Op op, Id left, Id right);
  /// Scalars and vectors. A scalar condition is widened where the module's version asks for that.
  Id select(Id condition, Id ifTrue, Id ifFalse);
  /// `value` itself if it has that type.
  Id bitcast(Id type, Id value);
  /// An instruction of GLSL.std.450.
  Id glsl(uint32_t instruction, Id type, Words arguments);
  /// A Function variable that holds `type`, placed in the entry block.
  Id variable(Id type);

private:
  InstList* list_;
  Inst* before_;
};

} // namespace weave::ir
