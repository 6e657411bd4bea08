/// What a function's merge instructions say about its structure, found in one walk over the terminators.
#pragma once

#include "ir/module.h"

#include <llvm/ADT/SmallVector.h>

namespace weave::passes::control {

/// From best to worst.
enum class Shape : uint8_t {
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
    /// These two hold no blocks, only arms and cases.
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
  /// Of an arm.
  bool reachesMerge = false;
  uint32_t parent = 0;
  /// The innermost If, Switch or Loop; the innermost Switch or Loop; the innermost Loop. 0 is the function.
  uint32_t construct = 0;
  uint32_t breakable = 0;
  uint32_t loop = 0;
  /// The header of a construct, or the first block of a case.
  const ir::Block* head = nullptr;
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
struct Place {
  static constexpr uint32_t kNowhere = UINT32_MAX;

  /// For a header, the region around its construct.
  uint32_t region = kNowhere;
  /// The construct that this block is the header, the merge block or the continue target of, or 0.
  uint32_t heads = 0;
  uint32_t merges = 0;
  uint32_t continues = 0;
};

class Constructs {
public:
  /// Renumbers `Block::index`.
  Constructs(const ir::Module& module, const ir::Function& function);

  Shape shape() const { return shape_; }

  // The rest describes the whole function only if it is at least valid.
  llvm::ArrayRef<Region> regions() const { return regions_; }
  const Place& place(const ir::Block& block) const { return places_[block.index]; }
  /// Whether the function, as WGSL, nests more than `limit` braces inside its own.
  bool nestsDeeperThan(uint32_t limit) const;
  /// Whether more than `limit` selections would nest if each early exit became one around all that it skips.
  bool exitsNestDeeperThan(uint32_t limit) const;

private:
  uint32_t addRegion(Region::Kind kind, uint32_t parent, const ir::Block* head = nullptr);
  void demote(Shape shape) { shape_ = std::max(shape_, shape); }
  bool isNew(ir::Id label) const { return place(module_.block(label)).region == Place::kNowhere; }
  Place* claim(const ir::Block& block, uint32_t region);

  void visit(const ir::Block& block);
  uint32_t openLoop(const ir::Block& header, const ir::Inst& merge);
  void openSelection(const ir::Block& header, const ir::Inst& merge);
  void followBare(const ir::Block& block, uint32_t region);
  void follow(const ir::Block& source, uint32_t region, ir::Id label);
  void followExit(const ir::Block& source, uint32_t region, uint32_t construct);
  void leaveEarly(const ir::Block& source, Region& region, uint32_t construct);
  void followJoin(uint32_t region, const ir::Block& target);
  void checkFallthrough(const Region& construct);

  const ir::Module& module_;
  Shape shape_ = Shape::Plain;
  llvm::SmallVector<Region, 16> regions_;
  llvm::SmallVector<Place, 32> places_;
  llvm::SmallVector<const ir::Block*, 32> work_;
};

/// The error of a pass that needs a valid shape.
llvm::Error notStructured(const ir::Function& function);

} // namespace weave::passes::control
