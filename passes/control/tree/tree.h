/// A function's control flow as statements with labels and jumps, the form in which all passes here change it.
///
/// `Tree::build` takes the terminators out of the blocks and makes the statements. A pass may then move statements
/// anywhere, as long as each jump's label stays in a sequence around the jump; it need not think of phis or dominance.
/// `Tree::finish` turns the result into structured control flow that WGSL can print:
///
///   continuing.cc  the end of a loop's body becomes its continue construct, where it can
///   guards.cc      labels that jumps cross in any order become a flat row of `if (resume_at <= n) { ... }`
///   scopes.cc      each other label gets a construct that ends there
///   groups.cc      long rows of early exits are cut into groups
///   breaks.cc      jumps become `break` and `continue`, with `exit_to` for leaving several levels
///   emit.cc        statements become blocks again
///   repair_ssa.cc  phis and values that the new edges bypass go through variables
#pragma once

#include "ir/analysis/constructs.h"
#include "passes/control/group_exits.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/simple_ilist.h>
#include <llvm/Support/Allocator.h>

namespace weave::passes::control {

struct Statement : llvm::ilist_node<Statement> {
  enum class Kind : uint8_t {
    Sequence,
    /// The instructions of `block`.
    Code,
    /// `inst`, which is in no block yet.
    Instruction,
    /// `inst`, which is in no block yet, and is a terminator that ends the function or the invocation.
    Leave,
    /// The children of these three are sequences. An If has two, and `value` is its condition.
    If,
    /// The default comes last. `value` is the selector.
    Switch,
    /// Repeats its body until a jump leaves it. The body ends with the label `target`. Once jumps are lowered, a second
    /// child may hold the continuing statements, after which the loop ends if `value` is `exitsOnTrue`.
    Loop,
    Label,
    /// To the label `target`.
    Jump,
    /// What jumps are lowered to.
    Break,
    Continue,
  };
  using List = llvm::simple_ilist<Statement>;

  Kind kind = Kind::Sequence;
  ir::Loc loc = ir::Loc::None;
  List children;
  /// For anything but Code, the block whose terminator it stands for, if any.
  ir::Block* block = nullptr;
  /// For a construct, the merge instruction that it had, if any.
  ir::Inst* inst = nullptr;
  Statement* target = nullptr;
  /// For a label, 0 or an unused id. It is defined to say whether the invocation executes what follows the label.
  ir::Id value = 0;
  /// For a case, the words of its literals.
  ir::Words literals;

  bool exitsOnTrue = false;
  /// A label where a loop's continuing statements may start.
  bool isContinueTarget = false;
  /// A label that jumps reach, and pass, by way of guards.
  bool isGuarded = false;
  /// A guarded label whose statements, up to the next one, run even while an invocation waits for a later label.
  bool isPinned = false;
  /// A jump that does not skip pinned statements.
  bool waits = false;
  /// A loop that an invocation can enter at any of its guarded labels, or pass through while waiting for a later one.
  /// Only jumps to the guarded labels of such a loop's body may go backward.
  bool isReentrant = false;

  /// What `Tree::updateFacts` found.
  struct Facts {
    /// Statements are numbered in the order of the text. Those inside this one lie between these two.
    uint32_t position = 0;
    uint32_t end = 0;
    /// For a label, the first jump to it. A loose jump is one that is neither a tail jump nor has an `exit`.
    uint32_t firstJump = UINT32_MAX;
    uint32_t looseJumps = 0;
    uint32_t firstLooseJump = UINT32_MAX;
    /// The least depth of a sequence with a label that a jump inside goes to. A Leave counts as going to depth 0.
    uint32_t reach = UINT32_MAX;
    /// How many sequences are around it.
    uint32_t depth = 0;
    /// The outermost construct that a jump inside leaves, other than by a loop's `break`. A Leave leaves 0.
    uint32_t leaves = UINT32_MAX;
    /// How many constructs would nest in it if each such exit became one around all that it skips.
    uint32_t exitDepth = 0;
    /// The label that control comes to next, with nothing on the way. Of several, the last.
    Statement* follow = nullptr;
    /// For a jump, the construct for which it is a `break` or a `continue`.
    Statement* exit = nullptr;
    /// Control can go on to the next statement. For a jump, this means that it is a tail jump: it can be left out.
    bool completes = false;
  } facts;

  bool is(Kind other) const { return kind == other; }
  bool isBreakable() const { return is(Kind::Loop) || is(Kind::Switch); }
  /// How many levels deeper than `parent` this is in WGSL. A case has two, and so may the continuing part of a loop.
  uint32_t braces(const Statement& parent) const { return parent.isBreakable() ? 2 : parent.is(Kind::If) ? 1 : 0; }
  /// Whether this is a construct that may skip what follows it, other than by a loop's `break`. It reads `facts`.
  bool mayExit() const { return !children.empty() && facts.leaves < facts.position; }
  List::iterator at() { return getIterator(); }
  List::iterator after() { return std::next(getIterator()); }
};

/// Calls `enter(statement, parent)` before the children of each statement below `root`, and `leave` after them. Either
/// may change the children and the later siblings of the statement.
template <class Enter, class Leave>
void walk(Statement& root, Enter&& enter, Leave&& leave) {
  llvm::SmallVector<Statement*, 32> parents;
  Statement* parent = &root;
  for (auto next = root.children.begin();;) {
    if (next != parent->children.end()) {
      enter(*next, *parent);
      parents.push_back(parent);
      parent = &*next;
      next = parent->children.begin();
    } else if (parents.empty()) {
      return;
    } else {
      Statement& done = *parent;
      parent = parents.pop_back_val();
      leave(done, *parent);
      next = done.after();
    }
  }
}

template <class Enter>
void walk(Statement& root, Enter&& enter) {
  walk(root, enter, [](Statement&, Statement&) {});
}

class Tree {
public:
  using Kind = Statement::Kind;

  Tree(ir::Module& module, ir::Function& function) : module(module), function(function) {
    root.children.push_back(make(Kind::Sequence));
  }

  ir::Module& module;
  ir::Function& function;
  /// Its one child is the function's body.
  Statement root;
  Statement& body() { return root.children.front(); }

  /// Makes the statements. Constructs keep their extents unless `structuredness` is `Unstructured`. Fails, and changes
  /// nothing, if control flow is irreducible.
  llvm::Error build(ir::Structuredness structuredness);
  /// Writes the statements back as blocks, with early exits grouped if more than `exitLimit` would nest.
  void finish(uint32_t exitLimit = kExitLimit);

  /// What there is for the steps of `finish` to do.
  struct Worklist {
    llvm::SmallVector<Statement*, 8> loops;
    bool hasGuardedLabels = false;
    bool hasLooseJumps = false;
  };
  /// Updates `Statement::facts`.
  Worklist updateFacts();
  /// How many levels nest in each statement, by `Facts::position`. Statements that are newer than the last `build` or
  /// `updateFacts` have position 0.
  std::vector<uint32_t> heights();

  // These make statements that are in no sequence yet.
  Statement& make(Kind kind, ir::Loc loc = ir::Loc::None);
  Statement& guardedLabel(ir::Loc loc);
  Statement& jump(Statement& label, ir::Loc loc);
  /// An If with two empty arms.
  Statement& selection(ir::Id condition, ir::Loc loc);
  /// A Loop with nothing but the label that ends its body.
  Statement& loop(ir::Loc loc);
  Statement& instruction(ir::Inst& inst);

  /// Adds an instruction to `sequence`, and returns its id.
  ir::Id insert(Statement& sequence, Statement::List::iterator before, ir::Op op, ir::Id type, ir::Words operands,
                ir::Loc loc);
  /// Adds `variable = number`.
  void assign(Statement& sequence, Statement::List::iterator before, ir::Id variable, uint32_t number, ir::Loc loc);
  /// Adds the comparison of `variable` with `number`.
  ir::Inst& compare(Statement& sequence, Statement::List::iterator before, ir::Op op, ir::Id variable, uint32_t number,
                    ir::Loc loc, ir::Id result = 0);
  /// A Function variable that starts as zero.
  ir::Id variable(ir::Id type, std::string_view name, ir::Loc loc);
  /// The variable that guards test. Storing 0 in it ends a wait.
  ir::Id resumeVariable(ir::Loc loc);

  /// Puts a range of `sequence` in a switch that has only a default, and that takes the position of the first.
  Statement& enclose(Statement& sequence, Statement::List::iterator begin, Statement::List::iterator end);
  /// Moves `arms` out of `construct`, an If or a Switch in `sequence`, to just after it. The facts of the arms must be
  /// up to date.
  void liftArms(Statement& sequence, Statement& construct, llvm::ArrayRef<Statement*> arms, bool waits);

private:
  llvm::BumpPtrAllocator arena_;
  ir::Id resume_ = 0;
};

// The steps of `Tree::finish`. Those before `emitBlocks` need the statements' facts to be up to date.
void splitContinuing(Tree& tree, Statement& loop);
void lowerToGuards(Tree& tree);
void addScopes(Tree& tree);
void addGroups(Tree& tree, uint32_t exitLimit);
void lowerToBreaks(Tree& tree);
/// Returns the blocks of the Code statements.
std::vector<ir::Block*> emitBlocks(Tree& tree);
void repairSsa(ir::Module& module, ir::Function& function, llvm::ArrayRef<ir::Block*> code);

} // namespace weave::passes::control
