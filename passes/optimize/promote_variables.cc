/// The construction of Cytron et al. (1991): phis go to the iterated dominance frontier of the stores, and one walk
/// over the dominator tree then finds the value of each load.
#include "passes/optimize/promote_variables.h"

#include "ir/analysis/cfg.h"
#include "ir/builder.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/operands.h"
#include "ir/types.h"
#include "passes/optimize/instructions.h"

#include <llvm/ADT/STLExtras.h>

namespace weave::passes::optimize {
namespace {

using namespace ir;

constexpr uint32_t kMaxScalars = 64;
/// A store to a part copies the rest, and each phi is a copy too.
constexpr uint32_t kMaxCopiedScalars = 16;
/// Each phi becomes a variable, and WGSL promises a function only 8,192 bytes of those.
constexpr uint32_t kMaxScalarsInPhis = 768;
/// For each instruction of the function, how many steps may go into placing phis.
constexpr size_t kWorkPerInstruction = 16;

class Promoter {
public:
  Promoter(Workspace& workspace, Function& function)
      : workspace_(workspace), module_(workspace.module), function_(function), indices_(workspace.scratch) {}

  bool run() {
    findCandidates();
    if (variables_.size() == 1)
      return false;
    findUses();
    if (llvm::none_of(variables_, [](const Variable& variable) { return variable.isPromoted; }))
      return false;
    if (function_.blocks.size() == 1) {
      rename(function_.entry());
    } else {
      const Cfg cfg(module_, function_);
      const Dominators dominators(cfg);
      placePhis(cfg, dominators);
      renameAll(cfg, dominators);
    }
    for (Inst* chain : chains_)
      if (variableOf(chain->id).isPromoted)
        module_.erase(*chain);
    for (const Variable& variable : variables_)
      if (variable.isPromoted)
        module_.erase(*variable.inst);
    return true;
  }

private:
  struct Variable {
    Inst* inst = nullptr;
    Id type = 0;
    uint32_t scalars = 0;
    std::string_view name;
    bool isPromoted = false;
    /// The blocks that store to it, and those that may read what it held before them.
    llvm::SmallVector<Block*, 2> writers;
    llvm::SmallVector<const Block*, 2> readers;
    /// What it holds where the walk is, or 0 if nothing was stored.
    Id value = 0;
    /// The location of its first store that has one.
    Loc loc = Loc::None;
  };

  struct Phi {
    uint32_t variable;
    Inst* inst;
    llvm::SmallVector<uint32_t, 4> operands;
  };

  /// Entry 0, which is never promoted, if `pointer` is not into a candidate.
  Variable& variableOf(Id pointer) { return variables_[indices_.lookup(pointer)]; }

  void findCandidates() {
    indices_.clear();
    variables_.emplace_back();
    for (Inst& inst : function_.entry()) {
      if (!inst.is(Op::OpVariable) || hasDecoration(module_, inst.id, spv::Decoration::Volatile))
        continue;
      const Id type = pointee(module_, inst.type);
      if (const std::optional<uint32_t> scalars = countScalars(module_, type, kMaxScalars)) {
        indices_[inst.id] = variables_.size();
        variables_.push_back({&inst, type, *scalars, nameOf(module_, inst.id), true, {}, {}, inst[1]});
      }
    }
  }

  void findUses() {
    llvm::SmallVector<const Inst*, 4> pointerPhis;
    for (Block* block : function_.blocks) {
      for (const Inst& inst : *block) {
        ++budget_;
        if (!inst.is(Op::OpPhi))
          noteUses(inst, *block);
        else if (isPointer(module_, inst.type))
          pointerPhis.push_back(&inst);
      }
    }
    // These come last, because they may use an access chain that is defined after them.
    for (const Inst* phi : pointerPhis)
      noteEscapes(*phi);
    budget_ *= kWorkPerInstruction;
  }

  void noteEscapes(const Inst& inst) {
    forEachId(module_, inst, [&](Id id) { variableOf(id).isPromoted = false; });
  }

  void noteUses(const Inst& inst, Block& block) {
    if (isAccessChain(inst.op)) {
      if (const uint32_t index = indices_.lookup(inst[0])) {
        indices_[inst.id] = index;
        chains_.push_back(&module_.def(inst.id));
        variables_[index].isPromoted &= hasConstantPath(inst);
      }
    } else if (inst.is(Op::OpLoad) || inst.is(Op::OpStore)) {
      if (Variable& variable = variableOf(inst[0]); variable.isPromoted)
        noteAccess(variable, inst, block);
      if (inst.is(Op::OpStore))
        variableOf(inst[1]).isPromoted = false;
    } else {
      noteEscapes(inst);
    }
  }

  bool hasConstantPath(const Inst& chain) const {
    Id type = pointee(module_, module_.typeOf(chain[0]));
    for (const Id index : chain.operands(1)) {
      const std::optional<uint64_t> position = constantValue(module_, index);
      if (!position || *position >= elementCount(module_, type).value_or(0))
        return false;
      type = elementType(module_, type, *position);
    }
    return chain.size() > 1;
  }

  static void noteAccess(Variable& variable, const Inst& access, Block& block) {
    const bool writes = access.is(Op::OpStore);
    const bool writesPart = writes && access[0] != variable.inst->id;
    // A variable of the source that is filled part by part reads best as it was written.
    if ((access[writes ? 2 : 1] & word(spv::MemoryAccessMask::Volatile)) != 0 ||
        (writesPart && (!variable.name.empty() || variable.scalars > kMaxCopiedScalars)))
      variable.isPromoted = false;
    if (writes && variable.loc == Loc::None)
      variable.loc = access.loc;
    if (!variable.writers.empty() && variable.writers.back() == &block)
      return;
    if ((!writes || writesPart) && (variable.readers.empty() || variable.readers.back() != &block))
      variable.readers.push_back(&block);
    if (writes)
      variable.writers.push_back(&block);
  }

  bool spend(size_t work) {
    budget_ -= std::min(budget_, work);
    return budget_ != 0;
  }

  /// Incomplete if the budget runs out.
  Adjacency<Block*> findFrontiers(const Cfg& cfg, const Dominators& dominators) {
    Adjacency<Block*>::Pairs pairs;
    std::vector<const Block*> lastJoin(function_.blocks.size());
    for (Block* join : cfg.reversePostOrder())
      for (const Block* at : cfg.predecessors(*join))
        for (; cfg.isReachable(*at) && at != dominators.immediate(*join) && lastJoin[at->index] != join && spend(1);
             at = dominators.immediate(*at)) {
          lastJoin[at->index] = join;
          pairs.emplace_back(at->index, join);
        }
    return {function_.blocks.size(), pairs};
  }

  static bool needsPhis(const Variable& variable, const Dominators& dominators) {
    const auto seesFirstStore = [&](const Block* reader) {
      return reader != variable.writers.front() && dominators.dominates(*variable.writers.front(), *reader);
    };
    if (variable.writers.empty() || variable.readers.empty())
      return false;
    return variable.writers.size() > 1 || !llvm::all_of(variable.readers, seesFirstStore);
  }

  void placePhis(const Cfg& cfg, const Dominators& dominators) {
    std::optional<Adjacency<Block*>> frontiers;
    std::vector<uint32_t> lastVariable(function_.blocks.size());
    Adjacency<uint32_t>::Pairs placed;
    uint32_t scalars = 0;
    for (uint32_t index = 1; index < variables_.size(); ++index) {
      Variable& variable = variables_[index];
      if (!variable.isPromoted || !needsPhis(variable, dominators))
        continue;
      if (!frontiers)
        frontiers = findFrontiers(cfg, dominators);
      llvm::SmallVector<Block*, 8> joins;
      for (llvm::SmallVector<Block*, 8> work(variable.writers.begin(), variable.writers.end());
           !work.empty() && spend(1);)
        for (Block* join : (*frontiers)[work.pop_back_val()->index])
          if (spend(1) && std::exchange(lastVariable[join->index], index) != index) {
            spend(cfg.predecessors(*join).size());
            joins.push_back(join);
            work.push_back(join);
          }
      const size_t added = joins.size() * variable.scalars;
      variable.isPromoted =
          budget_ != 0 && variable.scalars <= kMaxCopiedScalars && scalars + added <= kMaxScalarsInPhis;
      if (!variable.isPromoted)
        continue;
      scalars += added;
      for (Block* join : joins) {
        placed.emplace_back(join->index, phis_.size());
        phis_.push_back({index, &addPhi(variable, *join), {}});
      }
    }
    phisIn_ = {function_.blocks.size(), placed};
  }

  Inst& addPhi(const Variable& variable, Block& block) {
    Inst& phi = module_.create(Op::OpPhi, variable.type, {}, variable.loc);
    block.insert(block.firstOrdinary(), phi);
    if (!variable.name.empty())
      setName(module_, phi.id, variable.name);
    return phi;
  }

  void renameAll(const Cfg& cfg, const Dominators& dominators) {
    Adjacency<Block*>::Pairs pairs;
    for (Block* block : llvm::reverse(function_.blocks))
      if (const Block* parent = dominators.immediate(*block))
        pairs.emplace_back(parent->index, block);
    const Adjacency<Block*> children(function_.blocks.size(), pairs);

    // Each block comes with the length that the undo log had at the end of its immediate dominator.
    llvm::SmallVector<std::pair<Block*, size_t>, 16> work{{&function_.entry(), 0}};
    while (!work.empty()) {
      const auto [block, logged] = work.pop_back_val();
      for (; undo_.size() > logged; undo_.pop_back())
        undo_.back().first->value = undo_.back().second;
      for (const uint32_t index : phisIn_[block->index])
        assign(variables_[phis_[index].variable], phis_[index].inst->id);
      rename(*block);
      for (const Block* next : cfg.successors(*block))
        for (const uint32_t index : phisIn_[next->index])
          phis_[index].operands.append({valueOf(variables_[phis_[index].variable]), block->id});
      for (Block* child : children[block->index])
        work.emplace_back(child, undo_.size());
    }

    for (Phi& phi : phis_) {
      for (const Block* source : cfg.predecessors(*phi.inst->block()))
        if (!cfg.isReachable(*source))
          phi.operands.append({undef(module_, phi.inst->type), source->id});
      module_.setOperands(*phi.inst, phi.operands);
    }
  }

  void assign(Variable& variable, Id value) { undo_.emplace_back(&variable, std::exchange(variable.value, value)); }

  Id valueOf(const Variable& variable) {
    if (variable.value)
      return variable.value;
    return isScalar(module_, variable.type) ? constant(module_, variable.type, 0)
                                            : nullConstant(module_, variable.type);
  }

  /// Appends the indices that lead from the variable to `pointer`.
  void appendPath(llvm::SmallVectorImpl<uint32_t>& words, Id pointer) const {
    const size_t first = words.size();
    for (const Inst* chain = &module_.def(pointer); isAccessChain(chain->op); chain = &module_.def((*chain)[0]))
      for (const Id index : llvm::reverse(chain->operands(1)))
        words.push_back(constantValue(module_, index).value_or(0));
    std::reverse(words.begin() + first, words.end());
  }

  void rename(Block& block) {
    for (Inst& inst : block) {
      if (!inst.is(Op::OpLoad) && !inst.is(Op::OpStore))
        continue;
      Variable& variable = variableOf(inst[0]);
      if (variable.isPromoted)
        inst.is(Op::OpLoad) ? renameLoad(inst, variable) : renameStore(inst, variable);
    }
  }

  void renameLoad(Inst& load, const Variable& variable) {
    llvm::SmallVector<uint32_t, 4> operands{valueOf(variable)};
    appendPath(operands, load[0]);
    if (operands.size() > 1)
      module_.rewrite(load, Op::OpCompositeExtract, operands);
    else if (hasDecoration(module_, load.id, spv::Decoration::NonUniform))
      module_.rewrite(load, Op::OpCopyObject, operands);
    else
      workspace_.replace(load, operands.front());
  }

  void renameStore(Inst& store, Variable& variable) {
    Id value = workspace_.resolve(store[1]);
    if (store[0] != variable.inst->id) {
      llvm::SmallVector<uint32_t, 4> operands{value, valueOf(variable)};
      appendPath(operands, store[0]);
      value = Builder(module_, store).emit(Op::OpCompositeInsert, variable.type, operands);
    }
    if (!variable.name.empty())
      workspace_.suggestName(value, variable.name);
    assign(variable, value);
    module_.erase(store);
  }

  Workspace& workspace_;
  Module& module_;
  Function& function_;
  /// For a variable and the access chains into it, its index in `variables_`.
  IdTable<uint32_t>& indices_;
  std::vector<Variable> variables_;
  llvm::SmallVector<Inst*, 16> chains_;
  std::vector<Phi> phis_;
  /// By block, indices into `phis_`.
  Adjacency<uint32_t> phisIn_;
  llvm::SmallVector<std::pair<Variable*, Id>, 32> undo_;
  size_t budget_ = 64;
};

} // namespace

bool promoteVariables(Workspace& workspace, Function& function) { return Promoter(workspace, function).run(); }

} // namespace weave::passes::optimize
