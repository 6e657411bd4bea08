#pragma once

#include "ir/analysis/adjacency.h"
#include "ir/analysis/uses.h"
#include "ir/module.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLFunctionalExtras.h>

namespace weave::passes {

/// A snapshot of which instructions of one shader may run after which, and of where values go, across calls. A function
/// is taken to return to all its callers. Sets of instructions are indexed by `indexOf`.
class ShaderFlow {
public:
  using Test = llvm::function_ref<bool(const ir::Inst&)>;

  /// `functions` are an entry point's, and all that it calls.
  ShaderFlow(const ir::Module& module, const ir::Uses& uses, llvm::ArrayRef<ir::Function*> functions);

  /// None if `inst` is not part of the shader.
  std::optional<uint32_t> indexOf(const ir::Inst& inst) const;
  llvm::BitVector select(Test test) const;

  /// What may run after, or before, one of `starts`. A search takes in the instructions of `stops`, and ends at them.
  llvm::BitVector after(const llvm::BitVector& starts, const llvm::BitVector& stops) const {
    return search(successors_, starts, stops);
  }
  llvm::BitVector before(const llvm::BitVector& starts, const llvm::BitVector& stops) const {
    return search(predecessors_, starts, stops);
  }

  struct Influence {
    llvm::DenseSet<ir::Id> values;
    llvm::BitVector branches;
  };
  /// The values that are computed from the results of `sources`, and the branches on them. Bounds checks against the
  /// length of a buffer are left out.
  Influence influenceOf(const llvm::BitVector& sources) const;

private:
  static llvm::BitVector search(const ir::Adjacency<uint32_t>& edges, const llvm::BitVector& starts,
                                const llvm::BitVector& stops);
  /// The id to which `user` hands on its operand `value`, or 0.
  ir::Id receiver(const ir::Inst& user, ir::Id value) const;

  const ir::Module& module_;
  const ir::Uses& uses_;
  std::vector<const ir::Inst*> insts_;
  llvm::DenseMap<const ir::Inst*, uint32_t> indices_;
  ir::Adjacency<uint32_t> successors_;
  ir::Adjacency<uint32_t> predecessors_;
};

} // namespace weave::passes
