/// Uniform conditions under which invocations may take a path, although they do not all agree on its branches.
#pragma once

#include "passes/control/trips/agreed_values.h"

namespace weave::passes::control {

/// Where `formula` is false, no invocation does the thing in question. It is `Undefined` on a path that does not count.
struct Possibility {
  Formula formula = Formula::Undefined;
  /// Where `formula` is true, the first invocation of the workgroup does it, if it has come this far.
  bool isCertain = true;

  bool operator==(const Possibility&) const = default;
};

class Conditions {
public:
  Conditions(ir::Module& module, Origins& origins, Formulas& formulas, AgreedValues& values)
      : module_(module), origins_(origins), formulas_(formulas), values_(values) {}

  /// That an invocation at `start` comes to `header` within the iteration that it is in. If both are the same block,
  /// that it comes back there.
  Possibility reaches(const ir::Block& start, const ir::Block& header, uint32_t scope);
  Possibility both(Possibility left, Possibility right);

private:
  /// `value op other`, where a bool is compared by OpLogicalEqual with a constant.
  struct Test {
    ir::Op op;
    Formula other;
  };

  Possibility unknown() { return {formulas_.boolean(true), false}; }
  Possibility either(Possibility left, Possibility right);
  Possibility choose(const ir::Inst& branch, llvm::ArrayRef<Possibility> ways, uint32_t scope);
  Possibility takes(const ir::Inst& branch, uint32_t way, uint32_t scope);
  Possibility passes(const Part& untraced, Test test, uint32_t scope);
  Possibility passesTraced(const Part& part, Test test, uint32_t scope);
  Possibility gives(const ir::Inst& def, bool wanted, uint32_t scope);

  ir::Module& module_;
  Origins& origins_;
  Formulas& formulas_;
  AgreedValues& values_;
  std::map<std::tuple<uint32_t, ir::Op, Formula, Part>, Possibility> known_;
  uint32_t depth_ = 0;
};

} // namespace weave::passes::control
