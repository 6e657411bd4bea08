#include "passes/pointers/resolve_pointers.h"

#include "ir/analysis/uses.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/operands.h"
#include "ir/types.h"
#include "passes/pointers/cells.h"
#include "passes/pointers/dispatch.h"
#include "passes/pointers/variants.h"
#include "passes/support/blocks.h"
#include "passes/support/inline_call.h"
#include "passes/support/pointer_types.h"

namespace weave::passes {
namespace {

using namespace ir;

/// What all functions share.
struct Shared {
  explicit Shared(Module& module) : module(module) {}

  Module& module;
  PointerTypes types{module};
  AccessPaths paths{module};
  Budget budget{"resolving pointers", "pass indices around in place of references"};
  Variants variants{module, paths, budget};
  Replacements replacements{module};
  bool usesNonUniform = llvm::any_of(
      module.annotations, [](const Inst& inst) { return inst.as<spv::Decoration>(1) == spv::Decoration::NonUniform; });
};

/// Resolves one function in two sweeps. The first gives each reference its coordinates. A reference that SPIR-V allows
/// anywhere stays as it is, and the others are "virtual": they will go. The second gives each use of a virtual
/// reference a real one.
class Resolver {
public:
  Resolver(Shared& shared, Function& function)
      : shared_(shared), module_(shared.module), paths_(shared.paths), function_(function),
        flow_(module_, paths_, shared.budget), cells_(paths_, flow_) {}

  llvm::Error run(llvm::ArrayRef<Variants::Instance::Parameter> parameters) {
    for (const auto& parameter : parameters)
      flow_.seed(parameter.inst->id, parameter.targets);
    if (llvm::Error failure = flow_.solve(function_))
      return failure;
    for (const auto& parameter : parameters)
      makeVirtual(*parameter.inst, decode(parameter.targets, parameter.encoded));

    std::vector<Inst*> body;
    function_.forEachInst([&](Inst& inst) { body.push_back(&inst); });
    for (Inst* inst : body)
      if (llvm::Error failure = metered(*inst, &Resolver::visit))
        return failure;
    for (Inst* phi : phis_)
      if (llvm::Error failure = metered(*phi, &Resolver::fillPhis))
        return failure;
    const size_t blockCount = function_.blocks.size();
    while (!users_.empty())
      if (llvm::Error failure = metered(*users_.pop_back_val(), &Resolver::serve))
        return failure;
    for (Inst* inst : obsolete_)
      module_.erase(*inst);
    if (function_.blocks.size() != blockCount)
      finishCutting(module_, function_);
    return llvm::Error::success();
  }

private:
  /// Real code has an OpSampledImage of an OpImage at most, and maybe copies.
  static constexpr uint32_t kLongestDerivation = 8;

  llvm::Error metered(Inst& inst, llvm::Error (Resolver::*step)(Inst&)) {
    const Id bound = module_.bound();
    if (llvm::Error failure = (this->*step)(inst))
      return failure;
    shared_.budget.spend(module_.bound() - bound);
    return shared_.budget.check(inst.isErased() ? function_.def() : inst);
  }

  bool isReferenceValue(Id id) const {
    return isReference(module_, module_.typeOf(id)) && !module_.def(id).is(Op::OpFunction);
  }

  bool isVirtual(Id id) const {
    const Op op = module_.def(id).op;
    return virtual_.contains(id) || ((op == Op::OpUndef || op == Op::OpConstantNull) && isReferenceValue(id));
  }

  Coordinates coordinatesOf(Id reference) const {
    const auto known = coordinates_.find(reference);
    return known == coordinates_.end() ? Coordinates{flow_.of(reference), 0, {}} : known->second;
  }

  void makeVirtual(Inst& inst, Coordinates coordinates) {
    coordinates_[inst.id] = std::move(coordinates);
    virtual_.insert(inst.id);
    obsolete_.push_back(&inst);
  }

  /// `inst` is virtual if its operand 0 is.
  void follow(Inst& inst, Coordinates coordinates) {
    coordinates.targets = flow_.of(inst.id);
    if (isVirtual(inst[0]))
      makeVirtual(inst, std::move(coordinates));
    else
      coordinates_[inst.id] = std::move(coordinates);
  }

  /// Only what is rooted in a variable or a parameter can be made again wherever it is used.
  llvm::Error checkFollowable(const Inst& at, Id reference) const {
    for (const AccessPath path : flow_.of(reference)) {
      const Inst& root = module_.def(paths_.rootOf(path));
      if (path != AccessPath::Null && !root.is(Op::OpVariable) && !root.is(Op::OpFunctionParameter))
        return error(at, "the result of an " + llvm::Twine(opName(root.op)) + " cannot be stored or chosen at run time")
            .help("choose or store what it is made from");
    }
    return llvm::Error::success();
  }

  llvm::Error visit(Inst& inst) {
    if (module_.isDebugRecord(inst))
      return llvm::Error::success();
    Builder b(module_, inst);
    if (accessesCell(module_, inst))
      return visitCellAccess(b, inst);
    if (inst.is(Op::OpFunctionCall) && !module_.function(inst[0]).blocks.empty())
      return visitCall(inst);
    if (isBetween(inst.op, Op::OpPtrEqual, Op::OpPtrDiff) && isReferenceValue(inst[0])) {
      shared_.replacements.replace(inst, compare(b, inst));
      return llvm::Error::success();
    }
    if (isReference(module_, inst.type))
      return visitReference(b, inst);
    noteUses(inst);
    return llvm::Error::success();
  }

  llvm::Error visitReference(Builder& b, Inst& inst) {
    if (inst.is(Op::OpPhi) || inst.is(Op::OpSelect)) {
      visitChoice(b, inst);
      return checkFollowable(inst, inst.id);
    }
    if (isAccessChain(inst.op) || isPtrAccessChain(inst.op))
      return visitChain(b, inst);
    if (derivesHandle(inst.op) || (isCopy(module_, inst) && derived_.lookup(inst[0])))
      return visitDerivation(inst);
    if (isCopy(module_, inst) || loadsHandle(module_, inst)) {
      if (inst.is(Op::OpBitcast))
        makeVirtual(inst, coordinatesOf(inst[0]));
      else
        follow(inst, coordinatesOf(inst[0]));
    } else if (inst.is(Op::OpUndef) || (inst.is(Op::OpVariable) && shared_.types.pointsToReferences(inst.type))) {
      makeVirtual(inst, coordinatesOf(inst.id));
    } else {
      noteUses(inst);
    }
    return llvm::Error::success();
  }

  llvm::Error visitChain(Builder& b, Inst& inst) {
    Coordinates coordinates = coordinatesOf(inst[0]);
    const bool hasElement = isPtrAccessChain(inst.op);
    if (hasElement && constantValue(module_, inst[1]) != 0) {
      if (llvm::Error failure = checkSteppable(inst))
        return failure;
      advance(b, coordinates, inst[1]);
    }
    Id type = pointee(module_, module_.typeOf(inst[0]));
    for (const Id index : inst.operands(hasElement ? 2 : 1)) {
      if (!module_.def(type).is(Op::OpTypeStruct))
        coordinates.indices.push_back(index);
      type = indexedType(module_, type, index);
    }
    coordinates.targets = flow_.of(inst.id);
    if (hasElement || shared_.types.pointsToReferences(inst.type))
      makeVirtual(inst, std::move(coordinates));
    else
      follow(inst, std::move(coordinates));
    return llvm::Error::success();
  }

  llvm::Error checkSteppable(const Inst& chain) const {
    const auto strideOf = [&](Id type) { return decorationValue(module_, type, spv::Decoration::ArrayStride); };
    const std::optional<uint32_t> stride = strideOf(module_.typeOf(chain[0]));
    for (const AccessPath path : flow_.of(chain[0])) {
      const Id container = paths_.containerOf(path);
      if (path != AccessPath::Null && (!container || (stride && strideOf(container).value_or(*stride) != *stride)))
        return error(chain, "this pointer arithmetic does not step through the elements of an array")
            .help("index the array itself");
    }
    return llvm::Error::success();
  }

  void visitChoice(Builder& b, Inst& inst) {
    const Targets targets = flow_.of(inst.id);
    Ids encoded;
    if (inst.is(Op::OpPhi)) {
      encoded.resize(encodedSize(paths_, targets));
      for (Id& number : encoded)
        number = b.emit(Op::OpPhi, intType(module_), {});
      phis_.push_back(&inst);
    } else {
      encoded = encode(b, paths_, coordinatesOf(inst[1]), targets);
      const Ids otherwise = encode(b, paths_, coordinatesOf(inst[2]), targets);
      for (size_t at = 0; at < encoded.size(); ++at)
        if (encoded[at] != otherwise[at])
          encoded[at] = b.select(inst[0], encoded[at], otherwise[at]);
    }
    makeVirtual(inst, decode(targets, encoded));
  }

  llvm::Error fillPhis(Inst& phi) {
    const Coordinates result = coordinatesOf(phi.id);
    Ids numbers = result.indices;
    if (result.tag)
      numbers.insert(numbers.begin(), result.tag);
    std::vector<Ids> incoming(numbers.size());
    for (uint32_t index = 0; index + 1 < phi.size(); index += 2) {
      Builder b = Builder::atEnd(module_, module_.block(phi[index + 1]), phi.loc);
      const Ids encoded = encode(b, paths_, coordinatesOf(phi[index]), result.targets);
      for (size_t at = 0; at < numbers.size(); ++at)
        incoming[at].append({encoded[at], phi[index + 1]});
    }
    for (size_t at = 0; at < numbers.size(); ++at) {
      Inst& number = module_.def(numbers[at]);
      module_.setOperands(number, incoming[at]);
      if (const Id only = onlyValue(number))
        shared_.replacements.replace(number, only);
    }
    return llvm::Error::success();
  }

  /// What `phi` always gives, or 0.
  static Id onlyValue(const Inst& phi) {
    Id only = 0;
    for (uint32_t index = 0; index < phi.size(); index += 2) {
      if (phi[index] != phi.id && only && phi[index] != only)
        return 0;
      if (phi[index] != phi.id)
        only = phi[index];
    }
    return only;
  }

  llvm::Error visitCellAccess(Builder& b, Inst& inst) {
    if (inst.is(Op::OpLoad)) {
      makeVirtual(inst, decode(flow_.of(inst.id), cells_.load(b, coordinatesOf(inst[0]), flow_.of(inst.id))));
      return llvm::Error::success();
    }
    cells_.store(b, coordinatesOf(inst[0]), coordinatesOf(inst[1]));
    obsolete_.push_back(&inst);
    return checkFollowable(inst, inst[1]);
  }

  llvm::Error visitCall(Inst& call) {
    for (const Id argument : call.operands(1))
      if (llvm::Error failure = checkFollowable(call, argument))
        return failure;
    return shared_.variants.request(call, [&](Id argument) { return coordinatesOf(argument); });
  }

  Id compare(Builder& b, const Inst& inst) const {
    const Coordinates left = coordinatesOf(inst[0]);
    const Coordinates right = coordinatesOf(inst[1]);
    if (inst.is(Op::OpPtrDiff))
      return distance(b, inst.type, left, right);
    const Id equal = areEqual(b, paths_, left, right);
    return inst.is(Op::OpPtrEqual) ? equal : b.emit(Op::OpLogicalNot, inst.type, {equal});
  }

  /// What is derived from a virtual handle is made again for each use, after the handle has been chosen.
  llvm::Error visitDerivation(Inst& inst) {
    if (!virtualSource(inst))
      return llvm::Error::success();
    uint32_t depth = 1;
    forEachId(module_, inst, [&](Id id) { depth += derived_.lookup(id); });
    if (depth > kLongestDerivation)
      return error(inst, "this image is combined with a sampler and taken apart too many times");
    derived_[inst.id] = depth;
    obsolete_.push_back(&inst);
    return llvm::Error::success();
  }

  /// A virtual reference among the operands of `inst` or what they are derived from, or 0.
  Id virtualSource(const Inst& inst) const {
    Id source = 0;
    forEachId(module_, inst, [&](Id id) {
      if (!source && derived_.lookup(id))
        source = virtualSource(module_.def(id));
      else if (!source && isVirtual(id))
        source = id;
    });
    return source;
  }

  void noteUses(Inst& inst) {
    if (virtualSource(inst))
      users_.push_back(&inst);
  }

  /// The positions of the targets that `user` can meet in a shader whose behaviour is defined.
  Ids possibleTargets(const Inst& user, Id source, const Coordinates& coordinates) const {
    const bool writes =
        user[0] == source && (user.is(Op::OpStore) || user.is(Op::OpCopyMemory) || user.is(Op::OpImageWrite) ||
                              (isAtomic(user.op) && !user.is(Op::OpAtomicLoad)));
    const std::optional<uint64_t> known = constantValue(module_, coordinates.tag);
    Ids all;
    Ids allowed;
    for (uint32_t position = 0; position < coordinates.targets.size(); ++position) {
      const AccessPath path = coordinates.targets[position];
      if (path == AccessPath::Null || known.value_or(position) != position)
        continue;
      all.push_back(position);
      if (!writes || !paths_.isReadOnly(path))
        allowed.push_back(position);
    }
    return allowed.empty() ? all : allowed;
  }

  /// Replaces one virtual reference that `user` needs. If there are more, it comes up again.
  llvm::Error serve(Inst& user) {
    const Id source = virtualSource(user);
    const Coordinates coordinates = coordinatesOf(source);
    const Ids positions = possibleTargets(user, source, coordinates);
    const bool isDecided = positions.size() == 1 || (!positions.empty() && !coordinates.tag);
    if (isTerminator(user.op) || user.is(Op::OpVariable) || user.is(Op::OpPhi) ||
        (!isDecided && isReference(module_, user.type)))
      return error(user, llvm::Twine(opName(user.op)) + " cannot take a pointer that is chosen at run time");
    if (positions.empty()) {
      if (user.id && !module_.def(user.type).is(Op::OpTypeVoid))
        shared_.replacements.replace(user, undef(module_, user.type));
      else
        module_.erase(user);
      return llvm::Error::success();
    }
    const auto copies =
        isDecided ? llvm::SmallVector<Inst*, 4>{&user} : dispatch(module_, user, coordinates.tag, positions);
    for (const auto [copy, position] : llvm::zip(copies, positions)) {
      Builder b(module_, *copy);
      substitute(*copy, source, materialize(b, source, coordinates.targets[position], coordinates.indices));
      noteUses(*copy);
    }
    return llvm::Error::success();
  }

  Id materialize(Builder& b, Id reference, AccessPath path, Words indices) const {
    const Id root = paths_.rootOf(path);
    const Id pointer = paths_.pointTo(b, path, indices);
    const bool isLoaded = !isPointer(module_, module_.typeOf(reference)) && isPointer(module_, module_.typeOf(root));
    const Id result = isLoaded ? b.load(pointer) : pointer;
    // The index into an array of resources may have been marked on any of the instructions that are gone.
    if (shared_.usesNonUniform && pointer != root && hasDecoration(module_, root, spv::Decoration::Binding) &&
        isArray(module_, pointee(module_, module_.typeOf(root))))
      for (const Id id : {pointer, result})
        decorate(module_, id, spv::Decoration::NonUniform);
    return result;
  }

  void substitute(Inst& user, Id source, Id real) {
    forEachIdIndex(module_, user, [&](uint32_t index) {
      const uint32_t depth = derived_.lookup(user[index]);
      if (user[index] == source)
        user.set(index, real);
      if (depth == 0)
        return;
      const Inst& derivation = module_.def(user[index]);
      Inst& copy = Builder(module_, *user.block(), &user, derivation.loc)
                       .insert(derivation.op, derivation.type, derivation.operands());
      copyAttached(module_, derivation.id, copy.id);
      substitute(copy, source, real);
      user.set(index, copy.id);
      if (virtualSource(copy)) {
        derived_[copy.id] = depth;
        obsolete_.push_back(&copy);
      }
    });
  }

  Shared& shared_;
  Module& module_;
  AccessPaths& paths_;
  Function& function_;
  PointerFlow flow_;
  Cells cells_;
  llvm::DenseMap<Id, Coordinates> coordinates_;
  llvm::DenseSet<Id> virtual_;
  /// For what is derived from a virtual handle, in how many steps.
  llvm::DenseMap<Id, uint32_t> derived_;
  std::vector<Inst*> phis_;
  llvm::SmallVector<Inst*, 16> users_;
  std::vector<Inst*> obsolete_;
};

} // namespace

llvm::Error resolvePointers(ir::Module& module) {
  Shared shared(module);
  const std::vector<Function*> roots = rootFunctions(module);
  const llvm::DenseSet<const Function*> isRoot(roots.begin(), roots.end());
  for (Function* function : pruneFunctions(module)) {
    auto instances = shared.variants.instantiate(*function, isRoot.contains(function));
    if (!instances)
      return instances.takeError();
    for (const Variants::Instance& instance : *instances)
      if (llvm::Error failure = Resolver(shared, *instance.function).run(instance.replaced))
        return failure;
  }
  shared.replacements.apply();
  for (Inst& inst : module.globals)
    if (inst.is(Op::OpVariable) && shared.types.pointsToReferences(inst.type))
      module.erase(inst);
  return llvm::Error::success();
}

} // namespace weave::passes
