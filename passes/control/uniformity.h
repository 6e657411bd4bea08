/// WGSL's uniformity analysis, on the SPIR-V that the WGSL will be printed from.
///
/// It may find less to be uniform than WGSL's does, never more: a variable is uniform only if every store to it is, and
/// a parameter only if every argument is.
#pragma once

#include "ir/analysis/constructs.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/DenseSet.h>

namespace weave::passes::control {

/// Where the invocations of a workgroup may part ways in one function. The tables are indexed by `Block::index`.
struct Divergence {
  /// Set for a block that only some invocations may execute.
  llvm::BitVector blocks;
  /// Set for such a block too, and for one that invocations may leave by different edges.
  llvm::BitVector branches;
  /// The parameters of callees that the function passes a non-uniform argument for.
  std::vector<ir::Id> arguments;
  /// It may return a non-uniform value, or store one through a parameter.
  bool results = false;
};

class Uniformity {
public:
  explicit Uniformity(const ir::Module& module);

  /// Assumes that `function` is called in uniform control flow, and that its shape is at least `Structuredness::Valid`.
  Divergence analyze(const ir::Function& function, const ir::Constructs& constructs);

  /// Whether a value of the function that was analyzed last is uniform.
  bool isUniform(ir::Id value) const { return !isVarying_[nodes_[value]]; }
  /// Whether the contents of a global variable are uniform.
  bool isConstant(ir::Id variable) const { return constant_.contains(variable); }

  /// Declares the contents of a new variable uniform.
  void markConstant(ir::Id variable) { constant_.insert(variable); }
  /// Declares a parameter non-uniform, or the results of a function whatever its arguments.
  void markVarying(ir::Id id) { varying_.insert(id); }
  /// Declares the result of a function uniform whatever its arguments.
  void markBroadcast(ir::Id function) { broadcast_ = function; }

private:
  friend class UniformityGraph;

  const ir::Module& module_;
  /// The global variables whose contents are uniform.
  llvm::DenseSet<ir::Id> constant_;
  llvm::DenseSet<ir::Id> varying_;
  ir::Id broadcast_ = 0;
  /// By id, the nodes of the function that is being analyzed.
  std::vector<uint32_t> nodes_;
  /// By node.
  llvm::BitVector isVarying_;
};

} // namespace weave::passes::control
