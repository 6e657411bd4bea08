#pragma once

#include "ir/analysis/constructs.h"
#include "passes/optimize/folder.h"

namespace weave::passes::optimize {

/// Takes the targets that cannot be reached out of terminators, as far as the structured rules allow. A switch that is
/// left with one case beside its default becomes an `if`.
class BranchFolder {
public:
  BranchFolder(ir::Module& module, const ir::Function& function, const ir::Constructs& constructs, const Facts& facts,
               Folder& folder);

  /// Returns whether it changed the terminator.
  bool fold(ir::Block& block);

private:
  /// What keeps a selection from becoming plain branches.
  struct Obstacles {
    /// A branch to the merge block from anywhere but the end of an arm.
    bool hasEarlyExit = false;
    bool fallsThrough = false;
  };

  bool foldConditional(ir::Block& block);
  bool foldSwitch(ir::Block& block);
  void makeUnconditional(ir::Block& block, ir::Id target);

  ir::Module& module_;
  const ir::Constructs& constructs_;
  const Facts& facts_;
  Folder& folder_;
  /// By region.
  llvm::SmallVector<Obstacles, 32> obstacles_;
};

} // namespace weave::passes::optimize
