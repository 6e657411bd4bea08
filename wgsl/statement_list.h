/// Turns structured control flow into the sequence of WGSL statements that spells it.
#pragma once

#include "ir/module.h"

namespace weave::wgsl {

/// What one phi takes on one edge. There is none for an undefined value, or for the phi itself.
struct Copy {
  const ir::Inst* phi;
  ir::Id value;
};

/// One piece of a function's body. Pieces stand in the order in which they are printed.
struct Step {
  enum class Kind : uint8_t {
    /// Variables for the phis of `block`.
    Declare,
    /// The instructions of `block`, without its phis and its terminator.
    Code,
    /// The `copies` of an edge from `block`.
    Copies,
    /// `If`, `Loop` and `Switch` open the construct that `block` heads.
    If,
    Loop,
    Switch,
    Else,
    Continuing,
    Case,
    End,
    Break,
    Continue,
    /// The conditional back edge of `block`, with its `copies`.
    BreakIf,
    /// The terminator of `block`, which leaves the function.
    Leave,
    /// A `break` that never runs, since WGSL rejects a loop that has no exit.
    NeverBreak,
    /// A `return` that never runs, since WGSL wants one on every path.
    NeverReturn,
  };

  Kind kind;
  /// If and BreakIf act when the condition is false.
  bool negated = false;
  /// Copies that declare their phis.
  bool declares = false;
  /// A Case that is also the default.
  bool isDefault = false;
  /// Inside a construct.
  bool nested = false;
  /// A Loop whose body has a `continue`.
  bool isContinued = false;
  /// A Loop that a `break` leaves.
  bool isBroken = false;
  /// The End of a Loop.
  bool endsLoop = false;
  /// For a Loop, its Continuing, or 0.
  uint32_t continuing = 0;
  /// For what declares names, the first step that cannot see them. For If and Else, the End of the statement.
  uint32_t end = 0;
  const ir::Block* block = nullptr;
  std::span<const Copy> copies;
  std::span<const uint32_t> selectors;
};

class StatementList {
public:
  /// Renumbers `Block::index`. Fails on control flow that WGSL cannot spell.
  llvm::Error build(const ir::Module& module, const ir::Function& function);

  llvm::SmallVector<Step, 48> steps;

private:
  friend class Linearizer;

  /// What the steps point into.
  std::vector<Copy> copies_;
  std::vector<std::vector<uint32_t>> selectors_;
};

} // namespace weave::wgsl
