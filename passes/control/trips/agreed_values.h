/// Finds formulas for the values that WGSL calls non-uniform only because some invocations have gone elsewhere: all
/// that do compute such a value, in the same iteration of each loop around it, get the same.
#pragma once

#include "passes/control/trips/formulas.h"
#include "passes/control/trips/origins.h"

#include <array>
#include <set>

namespace weave::passes::control {

/// A value that a loop carries, and that each invocation can keep track of whether it is still in the loop or not.
struct Counter {
  /// The loop's region.
  uint32_t loop = 0;
  Part part;
  Formula self = Formula::Varying;
  Formula first = Formula::Varying;
  Formula next = Formula::Varying;
};

/// How deeply the search may recurse.
constexpr uint32_t kDeepestFormula = 48;

/// A formula is asked for in a *scope*, the region of a loop or 0. It may use the counters of that loop and of the
/// divergent loops around it.
class AgreedValues {
public:
  AgreedValues(ir::Module& module, const ir::Function& function, const ir::Constructs& constructs,
               const Divergence& divergence, Uniformity& uniformity, Origins& origins, Formulas& formulas)
      : module_(module), function_(function), constructs_(constructs), divergence_(divergence), uniformity_(uniformity),
        origins_(origins), formulas_(formulas) {}

  /// Takes each value that a loop carries for a counter, until `confirmCounters` finds that it is none.
  Formula of(const Part& untraced, uint32_t scope);
  /// Completes the counters. If that fails, all formulas so far are void, and are to be asked for again.
  bool confirmCounters();
  llvm::ArrayRef<Counter> counters() const { return counters_; }

  /// The scope around `loop`.
  uint32_t outside(uint32_t loop) const { return constructs_.regions()[constructs_.regions()[loop].parent].loop; }

private:
  Formula compute(const Part& part, uint32_t scope);
  Formula ofInstruction(const ir::Inst& def, const Part& part, uint32_t scope);
  Formula ofOperation(const ir::Inst& def, const Part& part, uint32_t scope);
  Formula ofLoad(const ir::Inst& load, const Part& part, uint32_t scope);
  Formula ofInvocationId(ir::Id variable, ir::Id type, uint64_t axis);
  Formula ofJoin(const Part& part, uint32_t scope);
  Formula ofCarried(const Part& part, uint32_t scope);
  Formula choose(const ir::Inst& branch, llvm::ArrayRef<Formula> ways, uint32_t scope);
  Formula lengthOf(ir::Id variable);
  Formula globalId(uint32_t axis);

  ir::Module& module_;
  const ir::Function& function_;
  const ir::Constructs& constructs_;
  const Divergence& divergence_;
  Uniformity& uniformity_;
  Origins& origins_;
  Formulas& formulas_;

  std::map<std::pair<uint32_t, Part>, Formula> known_;
  std::vector<Counter> counters_;
  std::map<Part, Formula> carried_;
  std::set<Part> notCounters_;
  std::array<std::optional<Formula>, 3> globalIds_;
  uint32_t depth_ = 0;
};

} // namespace weave::passes::control
