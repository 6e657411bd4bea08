/// What a function's merge instructions say about its structure, found in one walk over the terminators.
#pragma once

#include "ir/module.h"

#include <llvm/ADT/SmallVector.h>

namespace weave::ir {

/// How well a function's merge instructions fit its branches, from best to worst.
enum class Structuredness : uint8_t {
  /// Every branch is a WGSL statement.
  Plain,
  /// Valid SPIR-V, with something that WGSL lacks: fallthrough, or a loop's `break` inside a switch.
  Valid,
  /// Not valid, but the merge instructions that it has nest properly.
  Irregular,
  /// The merge instructions contradict the branches.
  Unstructured,
};

/// A part of a function. Regions form a tree, in which a parent has a lower index than its children.
struct Region {
  enum class Kind : uint8_t {
    Function,
    /// An If and a Switch hold no blocks, only arms and cases. The two arms of an If are the next two regions.
    If,
    Switch,
    Arm,
    Case,
    /// What is left of an arm after a conditional branch to its merge block.
    Rest,
    Loop,
    Continuing,
  };

  Kind kind = Kind::Function;
  /// Inside the continue construct of `loop`.
  bool inContinuing = false;
  /// For an arm: whether any of its blocks branches to the merge block of its If.
  bool reachesMerge = false;
  uint32_t parent = 0;
  /// The innermost If, Switch or Loop; the innermost Switch or Loop; the innermost Loop. 0 is the function.
  uint32_t construct = 0;
  uint32_t breakable = 0;
  uint32_t loop = 0;
  /// The header of a construct, or the first block of a case.
  const Block* head = nullptr;
  /// For a case, the one that it falls through to. For a loop, how many back edges it has.
  uint32_t link = 0;
  /// How many blocks it has, not counting those of its children.
  uint32_t blocks = 0;
  /// The outermost construct that its own blocks leave early, other than by a loop's `break`. A return leaves 0.
  uint32_t leaves = UINT32_MAX;
  /// How many of its conditional branches do so with no merge instruction.
  uint32_t bareExits = 0;
};

/// A block's place among the regions.
struct BlockRole {
  static constexpr uint32_t kNowhere = UINT32_MAX;

  /// The innermost region that holds the block. For a header, that is the region around its construct.
  uint32_t region = kNowhere;
  /// The construct that this block is the header, the merge block or the continue target of, or 0.
  uint32_t heads = 0;
  uint32_t merges = 0;
  uint32_t continues = 0;
};

class Constructs {
public:
  /// Renumbers `Block::index`.
  Constructs(const Module& module, const Function& function);

  Structuredness structuredness() const { return structuredness_; }

  // The rest describes the whole function only if it is at least valid.
  llvm::ArrayRef<Region> regions() const { return regions_; }
  const BlockRole& role(const Block& block) const { return roles_[block.index]; }
  /// Whether the function, as WGSL, nests more than `limit` braces inside its own.
  bool nestsDeeperThan(uint32_t limit) const;
  /// Whether more than `limit` selections would nest if each early exit became one around all that it skips.
  bool exitsNestDeeperThan(uint32_t limit) const;

private:
  uint32_t addRegion(Region::Kind kind, uint32_t parent, const Block* head = nullptr);
  void demote(Structuredness structuredness) { structuredness_ = std::max(structuredness_, structuredness); }
  bool isNew(Id label) const { return role(module_.block(label)).region == BlockRole::kNowhere; }
  BlockRole* claim(const Block& block, uint32_t region);

  void visit(const Block& block);
  uint32_t openLoop(const Block& header, const Inst& merge);
  void openSelection(const Block& header, const Inst& merge);
  void followBare(const Block& block, uint32_t region);
  void follow(const Block& source, uint32_t region, Id label);
  void followExit(const Block& source, uint32_t region, uint32_t construct);
  void leaveEarly(const Block& source, Region& region, uint32_t construct);
  void followJoin(uint32_t region, const Block& target);
  void checkFallthrough(const Region& construct);

  const Module& module_;
  Structuredness structuredness_ = Structuredness::Plain;
  llvm::SmallVector<Region, 16> regions_;
  llvm::SmallVector<BlockRole, 32> roles_;
  llvm::SmallVector<const Block*, 32> work_;
};

/// The error of a pass that needs a valid shape.
llvm::Error notStructured(const Function& function);

} // namespace weave::ir
