#include "passes/control/uniformity.h"

#include "ir/analysis/adjacency.h"
#include "ir/analysis/variable_uses.h"
#include "ir/operands.h"
#include "ir/types.h"
#include "target/barriers.h"
#include "target/resources.h"
#include "target/stage_interface.h"

#include <llvm/ADT/STLExtras.h>

namespace weave::passes::control {

using namespace ir;
using namespace target;

/// A graph with an edge from each thing that may be non-uniform to all that this would make so. Its nodes are the
/// control flow in each block, on its branch and at both ends of each construct, and each instruction. The node of a
/// pointer also stands for what it points to.
class UniformityGraph {
public:
  UniformityGraph(Uniformity& context, const Function& function, const Constructs& constructs)
      : context_(context), module_(context.module_), function_(function), constructs_(constructs),
        regions_(constructs.regions()), blockCount_(function.blocks.size()),
        nodeCount_(kFirstBlock + 2 * (blockCount_ + regions_.size())) {}

  Divergence run() {
    context_.nodes_.resize(module_.bound());
    const auto number = [&](const Inst& inst) {
      if (inst.id)
        context_.nodes_[inst.id] = nodeCount_++;
    };
    llvm::for_each(function_.parameters(), number);
    function_.forEachInst(number);
    roots_.resize(nodeCount_);
    edges_.reserve(size_t{3} * nodeCount_);

    for (const Inst& parameter : function_.parameters()) {
      if (context_.varying_.contains(parameter.id))
        link(kVarying, value(parameter.id));
      if (isPointer(module_, parameter.type))
        link(roots_[value(parameter.id)] = value(parameter.id), kResults);
    }
    addControlFlow();
    function_.forEachInst([&](const Inst& inst) { addInstruction(inst); });

    const llvm::BitVector& reached = context_.isVarying_ = search();
    Divergence found{llvm::BitVector(blockCount_), llvm::BitVector(blockCount_), {}, reached[kResults]};
    for (const Block* block : function_.blocks) {
      found.blocks[block->index] = reached[control(*block)];
      found.branches[block->index] = reached[branch(*block)];
    }
    for (const auto& [argument, parameter] : arguments_)
      if (reached[argument])
        found.arguments.push_back(parameter);
    return found;
  }

private:
  using Node = uint32_t;
  static constexpr Node kUniform = 0;
  static constexpr Node kVarying = 1;
  static constexpr Node kResults = 2;
  static constexpr Node kFirstBlock = 3;

  static Node control(const Block& block) { return kFirstBlock + 2 * block.index; }
  static Node branch(const Block& block) { return control(block) + 1; }
  Node start(uint32_t construct) const { return kFirstBlock + 2 * (blockCount_ + construct); }
  Node end(uint32_t construct) const { return start(construct) + 1; }
  /// The control flow on the forward edges into `block`. That in a loop's header also depends on the loop.
  Node entry(const Block& block) const {
    const uint32_t construct = constructs_.role(block).heads;
    return construct ? start(construct) : control(block);
  }

  Node value(Id id) const {
    const Inst& def = module_.def(id);
    if (def.function() == &function_)
      return context_.nodes_[id];
    return def.is(Op::OpVariable) && !context_.constant_.contains(id) ? kVarying : kUniform;
  }

  void link(Node from, Node to) {
    if (from != kUniform && to != kUniform)
      edges_.emplace_back(from, to);
  }

  /// The innermost construct around the terminator of `block`.
  uint32_t constructAround(const Block& block) const {
    const BlockRole& place = constructs_.role(block);
    return place.heads ? place.heads : regions_[place.region].construct;
  }

  void addControlFlow() {
    // For each construct, the outermost one that a branch from inside it goes to the end of. A return goes to 0.
    std::vector<uint32_t> outermost(regions_.size(), UINT32_MAX);
    for (const Block* block : function_.blocks) {
      const Inst& last = block->terminator();
      const uint32_t around = constructAround(*block);
      const auto leave = [&](uint32_t construct) {
        link(branch(*block), end(around));
        outermost[around] = std::min(outermost[around], construct);
      };
      link(control(*block), branch(*block));
      if (last.is(Op::OpBranchConditional) || last.is(Op::OpSwitch))
        link(value(last[0]), branch(*block));
      else if (!last.is(Op::OpBranch))
        leave(0);
      forEachTargetIndex(module_, last, [&](uint32_t index) {
        const Block& target = module_.block(last[index]);
        const BlockRole& place = constructs_.role(target);
        if (place.heads && place.heads == regions_[around].loop)
          leave(place.heads);
        else if (place.merges || place.continues)
          leave(place.merges + place.continues);
        else
          link(branch(*block), entry(target));
      });
    }

    for (uint32_t index = regions_.size() - 1; index > 0; --index) {
      const Region& region = regions_[index];
      outermost[region.parent] = std::min(outermost[region.parent], outermost[index]);
      if (region.construct == index)
        addConstruct(index, outermost[index] < index);
    }
  }

  /// Invocations come together again after a construct, unless some may have gone elsewhere.
  void addConstruct(uint32_t construct, bool isLeft) {
    const Block& header = *regions_[construct].head;
    const Inst& merge = *header.merge();
    const Node after = entry(module_.block(merge[0]));
    link(start(construct), control(header));
    link(start(construct), after);
    if (isLeft)
      link(end(construct), after);
    if (merge.is(Op::OpLoopMerge)) {
      link(end(construct), control(header));
      if (merge[1] != header.id)
        link(end(construct), entry(module_.block(merge[1])));
    }
  }

  void addInstruction(const Inst& inst) {
    if (isMerge(inst.op) || (isTerminator(inst.op) && !inst.is(Op::OpReturnValue)) || module_.isDebugRecord(inst))
      return;
    const Node node = inst.id ? value(inst.id) : nodeCount_++;
    link(control(*inst.block()), node);
    if (inst.is(Op::OpArrayLength) || isUniformLoad(module_, inst) ||
        (inst.is(Op::OpFunctionCall) && inst[0] == context_.broadcast_))
      return;
    forEachId(module_, inst, [&](Id id) {
      const Inst& def = module_.def(id);
      link(def.is(Op::OpLabel) ? branch(*def.block()) : def.is(Op::OpFunction) ? kUniform : value(id), node);
    });

    if (inst.is(Op::OpReturnValue))
      link(node, kResults);
    else if (inst.is(Op::OpVariable))
      roots_[node] = node;
    else if (isAccessChain(inst.op) || (inst.is(Op::OpCopyObject) && isPointer(module_, inst.type)))
      roots_[node] = roots_[value(inst[0])];
    else if (!inst.is(Op::OpLoad) && hasSideEffects(module_, inst))
      forEachId(module_, inst, [&](Id id) { link(node, roots_[value(id)]); });

    if (inst.is(Op::OpFunctionCall))
      addArguments(inst);
    if (isVarying(inst))
      link(kVarying, node);
  }

  void addArguments(const Inst& call) {
    uint32_t index = 1;
    for (const Inst& parameter : module_.function(call[0]).parameters())
      arguments_.emplace_back(value(call[index++]), parameter.id);
  }

  bool isVarying(const Inst& inst) const {
    if (inst.is(Op::OpFunctionCall))
      return context_.varying_.contains(inst[0]);
    if (inst.is(Op::OpLoad) || !inst.id || module_.extSet(inst) == ExtSet::Glsl)
      return false;
    return hasSideEffects(module_, inst) || inst.is(Op::OpImageRead) ||
           isBetween(inst.op, Op::OpGroupNonUniformElect, Op::OpGroupNonUniformQuadSwap);
  }

  llvm::BitVector search() const {
    const Adjacency<Node> successors(nodeCount_, edges_);
    llvm::BitVector reached(nodeCount_);
    reached.set(kVarying);
    for (llvm::SmallVector<Node, 64> work{kVarying}; !work.empty();)
      for (const Node next : successors[work.pop_back_val()])
        if (!reached[next]) {
          reached.set(next);
          work.push_back(next);
        }
    return reached;
  }

  Uniformity& context_;
  const Module& module_;
  const Function& function_;
  const Constructs& constructs_;
  const llvm::ArrayRef<Region> regions_;
  const uint32_t blockCount_;
  uint32_t nodeCount_;
  Adjacency<Node>::Pairs edges_;
  /// For the node of a pointer into a Function variable or from a parameter, the node of that.
  std::vector<Node> roots_;
  /// Each argument, with the parameter that it is for.
  std::vector<std::pair<Node, Id>> arguments_;
};

Uniformity::Uniformity(const Module& module) : module_(module) {
  const VariableUses uses(module);
  for (const Inst& inst : module.globals) {
    if (!inst.is(Op::OpVariable))
      continue;
    const VariableUse& use = uses.of(inst.id);
    const auto storage = inst.as<spv::StorageClass>(0);
    bool isConstant = storage != spv::StorageClass::Private && storage != spv::StorageClass::Workgroup &&
                      !use.firstWrite && !use.atomic && !use.firstEscape &&
                      !isWritable(fixedBindingType(module, inst.id).value_or(BindingType::Uniform));
    if (storage == spv::StorageClass::Input) {
      const auto builtIn = builtInOf(module, inst.id);
      isConstant &= builtIn == spv::BuiltIn::WorkgroupId || builtIn == spv::BuiltIn::NumWorkgroups;
    }
    if (isConstant)
      constant_.insert(inst.id);
  }
  // An input that a callee reads is a private variable in WGSL.
  for (const Function* function : module.functions)
    if (uses.isCalled(*function))
      for (const VariableUse& use : uses.in(*function))
        if (use.variable->as<spv::StorageClass>(0) == spv::StorageClass::Input)
          constant_.erase(use.variable->id);
}

Divergence Uniformity::analyze(const Function& function, const Constructs& constructs) {
  return UniformityGraph(*this, function, constructs).run();
}

} // namespace weave::passes::control
