#include "passes/optimize/split_phis.h"

#include "ir/builder.h"
#include "ir/decorations.h"
#include "ir/types.h"
#include "passes/optimize/instructions.h"

#include <llvm/ADT/DenseSet.h>

namespace weave::passes::optimize {
namespace {

using namespace ir;

constexpr uint32_t kMaxScalars = 64;
/// A larger struct that is only built whole is shorter as it is.
constexpr uint32_t kMaxBuiltMembers = 4;
/// How many operands may be added to a function, beyond a few for each that its phis have.
constexpr size_t kFreeOperands = 4096;
constexpr size_t kGrowth = 8;

/// The choice is made for each type, so that phis that feed each other are split together.
class Splitter {
public:
  explicit Splitter(Workspace& workspace) : workspace_(workspace), module_(workspace.module) {}

  bool run(const Function& function) {
    for (const Block* block : function.blocks)
      forEachPhi(*block, [&](Inst& phi) {
        if (isAggregate(phi.type))
          consider(phi);
      });
    // The list grows by the members that are aggregates themselves.
    bool changed = false;
    for (size_t index = 0; index < phis_.size(); ++index) {
      Inst& phi = *phis_[index];
      const size_t operands = size_t{elementCount(module_, phi.type).value_or(0)} * phi.size();
      if (!chosen_.contains(phi.type) || operands > budget_ || isDecorated(module_, phi) ||
          !countScalars(module_, phi.type, kMaxScalars))
        continue;
      budget_ -= operands;
      split(phi);
      changed = true;
    }
    return changed;
  }

private:
  bool isStruct(Id type) const { return module_.def(type).is(Op::OpTypeStruct); }
  bool isAggregate(Id type) const { return isStruct(type) || isArray(module_, type); }

  void consider(Inst& phi) {
    workspace_.resolveOperands(phi);
    phis_.push_back(&phi);
    budget_ += kGrowth * phi.size();
    for (uint32_t index = 0; index < phi.size(); index += 2)
      considerValue(module_.def(phi[index]), 0);
  }

  void considerValue(const Inst& value, uint32_t depth) {
    constexpr uint32_t kMaxDepth = 3;
    if (value.is(Op::OpCompositeInsert)) {
      Id type = value.type;
      for (const uint32_t index : value.operands(2)) {
        if (isAggregate(type))
          chosen_.insert(type);
        type = elementType(module_, type, index);
      }
      if (depth < kMaxDepth)
        considerValue(module_.def(workspace_.resolve(value[0])), depth + 1);
    } else if (isStruct(value.type) && value.size() <= kMaxBuiltMembers &&
               (value.is(Op::OpCompositeConstruct) || value.is(Op::OpConstantComposite))) {
      chosen_.insert(value.type);
      if (depth < kMaxDepth)
        for (const Id member : value.operands())
          considerValue(module_.def(workspace_.resolve(member)), depth + 1);
    }
  }

  Loc locationOf(const Inst& phi, Id operand) const {
    const Inst& value = module_.def(operand);
    return value.block() && value.loc != Loc::None ? value.loc : phi.loc;
  }

  void split(Inst& phi) {
    Block& block = *phi.block();
    const std::string name(nameOf(module_, phi.id));
    const uint32_t count = elementCount(module_, phi.type).value_or(0);
    const auto described =
        isStruct(phi.type) && !name.empty() ? members(module_, phi.type) : llvm::SmallVector<Member, 12>();
    llvm::SmallVector<Id, 8> parts;
    for (uint32_t member = 0; member < count; ++member) {
      Inst& part = module_.create(Op::OpPhi, elementType(module_, phi.type, member), phi.operands(), phi.loc);
      block.insert(&phi, part);
      for (uint32_t index = 0; index + 1 < phi.size(); index += 2) {
        Builder builder = Builder::atEnd(module_, module_.block(phi[index + 1]), locationOf(phi, phi[index]));
        part.set(index, builder.extract(phi[index], {member}));
      }
      if (!name.empty()) {
        const bool isNamed = member < described.size() && !described[member].name.empty();
        setName(module_, part.id,
                name + "_" + (isNamed ? std::string(described[member].name) : std::to_string(member)));
      }
      parts.push_back(part.id);
      if (isAggregate(part.type))
        phis_.push_back(&part);
    }
    // Before the composites that were split earlier, one of which may hold this one.
    block.remove(phi);
    module_.rewrite(phi, Op::OpCompositeConstruct, parts);
    Inst*& first = firstOrdinary_[&block];
    block.insert(first ? first : block.firstOrdinary(), phi);
    first = &phi;
  }

  Workspace& workspace_;
  Module& module_;
  llvm::SmallVector<Inst*, 8> phis_;
  llvm::SmallDenseSet<Id, 8> chosen_;
  llvm::SmallDenseMap<const Block*, Inst*, 8> firstOrdinary_;
  size_t budget_ = kFreeOperands;
};

} // namespace

bool splitPhis(Workspace& workspace, Function& function) { return Splitter(workspace).run(function); }

} // namespace weave::passes::optimize
