#include "passes/extensions/lower_ray_queries.h"

#include "ir/analysis/cfg.h"
#include "ir/analysis/uses.h"
#include "ir/builder.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/types.h"
#include "passes/rust_gpu/lower_abort.h"
#include "target/ray_queries.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>

namespace weave::passes {
namespace {

using namespace ir;
using namespace target;
using Committed = spv::RayQueryCommittedIntersectionType;

/// An instruction that gives back an operand of OpRayQueryInitializeKHR.
struct RayProperty {
  Op op;
  uint32_t operand;
  std::string_view name;
};

constexpr RayProperty kRayProperties[] = {
    {Op::OpRayQueryGetRayFlagsKHR, RayQueryInitialize::kFlags, "ray_flags"},
    {Op::OpRayQueryGetWorldRayOriginKHR, RayQueryInitialize::kOrigin, "ray_origin"},
    {Op::OpRayQueryGetRayTMinKHR, RayQueryInitialize::kTMin, "ray_t_min"},
    {Op::OpRayQueryGetWorldRayDirectionKHR, RayQueryInitialize::kDirection, "ray_direction"},
};

bool isQueryVariable(const Module& module, const Inst& inst) {
  return inst.is(Op::OpVariable) && module.def(pointee(module, inst.type)).is(Op::OpTypeRayQueryKHR);
}

/// Whether `inst` uses a query that is not a variable of its own function.
bool needsInlining(const Module& module, const Inst& inst) {
  return isRayQueryOperation(inst.op) && (!module.def(inst[0]).is(Op::OpVariable) || !module.def(inst[0]).function());
}

void resolveCopies(Module& module) {
  module.forEachBodyInst([&](Inst& inst) {
    while (isRayQueryOperation(inst.op) && module.def(inst[0]).is(Op::OpCopyObject))
      inst.set(0, module.def(inst[0])[0]);
  });
}

/// Whether `users`, which are those of one query in one function, never see the state that an earlier call has left.
bool startsAfresh(const Module& module, llvm::ArrayRef<Inst*> users) {
  const Inst& first = *users.front();
  const Cfg cfg(module, *first.function());
  const Dominators dominators(cfg);
  return first.is(Op::OpRayQueryInitializeKHR) &&
         llvm::all_of(users, [&](const Inst* user) { return dominators.dominates(*first.block(), *user->block()); });
}

/// Gives each function that uses a Private query a local one in its place. Unless all uses lie in entry points, that
/// is only done for a query that one function has to itself, and starts afresh.
void localize(Module& module, bool areAllInEntryPoints) {
  resolveCopies(module);
  const Uses uses(module);
  for (const Inst& query : module.globals) {
    if (!isQueryVariable(module, query))
      continue;
    llvm::MapVector<Function*, llvm::SmallVector<Inst*>> users;
    for (Inst* user : uses.of(query.id))
      if (isRayQueryOperation(user->op))
        users[user->function()].push_back(user);
    if (!areAllInEntryPoints && (users.size() != 1 || users.front().second.size() != uses.of(query.id).size() ||
                                 !startsAfresh(module, users.front().second)))
      continue;
    for (const auto& [function, operations] : users) {
      const Id local = Builder(module, *operations.front()).variable(pointee(module, query.type));
      setName(module, local, nameOf(module, query.id));
      for (Inst* operation : operations)
        operation->set(0, local);
    }
  }
}

/// Rewrites the operations on one local query.
class QueryLowering {
public:
  QueryLowering(Module& module, Id query, llvm::ArrayRef<Inst*> operations)
      : module_(module), query_(query), operations_(operations.begin(), operations.end()) {}

  void run() {
    for (size_t index = 0, count = operations_.size(); index < count; ++index)
      lowerObjectRay(*operations_[index]);
    for (const RayProperty& property : kRayProperties)
      remember(property);
    const auto commits = [](const Inst* inst) {
      return inst->is(Op::OpRayQueryConfirmIntersectionKHR) || inst->is(Op::OpRayQueryGenerateIntersectionKHR);
    };
    if (llvm::any_of(operations_, commits))
      rememberCommitted();
  }

private:
  Id addVariable(Inst& near, Id type, std::string_view name) {
    const Id variable = Builder(module_, near).variable(type);
    setName(module_, variable, name);
    return variable;
  }

  /// The ray in an instance's space is the world's, transformed.
  void lowerObjectRay(Inst& inst) {
    const bool isOrigin = inst.is(Op::OpRayQueryGetIntersectionObjectRayOriginKHR);
    if (!isOrigin && !inst.is(Op::OpRayQueryGetIntersectionObjectRayDirectionKHR))
      return;
    Builder b(module_, inst);
    const Id matrix = module_.intern(Op::OpTypeMatrix, 0, {inst.type, 4});
    Inst& transform = b.insert(Op::OpRayQueryGetIntersectionWorldToObjectKHR, matrix, inst.operands());
    Inst& world = b.insert(isOrigin ? Op::OpRayQueryGetWorldRayOriginKHR : Op::OpRayQueryGetWorldRayDirectionKHR,
                           inst.type, {query_});
    operations_.append({&transform, &world});
    const Id w = f32Constant(module_, isOrigin ? 1 : 0);
    const Id extended = b.construct(vectorType(module_, floatType(module_), 4), {world.id, w});
    module_.rewrite(inst, Op::OpMatrixTimesVector, {transform.id, extended});
  }

  void remember(const RayProperty& property) {
    const auto first = llvm::find_if(operations_, [&](const Inst* inst) { return inst->is(property.op); });
    if (first == operations_.end())
      return;
    const Id type = (*first)->type;
    const Id variable = addVariable(**first, type, property.name);
    for (Inst* inst : operations_) {
      if (inst->is(Op::OpRayQueryInitializeKHR)) {
        Builder b(module_, *inst);
        b.store(variable, b.bitcast(type, (*inst)[property.operand]));
      } else if (inst->is(property.op)) {
        Builder b(module_, *inst);
        module_.rewrite(*inst, Op::OpCopyObject, {b.bitcast(inst->type, b.load(variable))});
      }
    }
  }

  /// wgpu reports no committed intersection until the traversal has ended. Until then, the shader sees the last one
  /// that it committed itself. The opaque hits that this leaves out are those that a traversal in another order would
  /// not have reached yet, and Vulkan leaves the order open.
  void rememberCommitted() {
    // For each instruction that asks about the committed intersection, the variable with the answer.
    llvm::MapVector<std::pair<uint32_t, Id>, Id> answers;
    Id ended = 0;
    for (Inst* inst : operations_) {
      const IntersectionMember* member = findIntersectionMember(inst->op);
      if (!member || !asksForCommitted(module_, *inst))
        continue;
      if (!ended)
        ended = addVariable(*inst, boolType(module_), "traversal_ended");
      Id& answer = answers[{word(inst->op), inst->type}];
      if (!answer)
        answer = addVariable(*inst, inst->type, "committed_" + std::string(member->name));
      Builder b(module_, *inst);
      const Id reported = b.emit(inst->op, inst->type, inst->operands());
      const Id hasEnded = b.load(ended);
      module_.rewrite(*inst, Op::OpCopyObject, {b.select(hasEnded, reported, b.load(answer))});
    }
    if (!ended)
      return;
    for (Inst* inst : operations_) {
      if (inst->is(Op::OpRayQueryProceedKHR)) {
        Builder b = Builder::after(module_, *inst);
        b.store(ended, b.emit(Op::OpLogicalNot, inst->type, {inst->id}));
        continue;
      }
      Builder b(module_, *inst);
      if (inst->is(Op::OpRayQueryInitializeKHR))
        b.store(ended, boolConstant(module_, false));
      for (const auto& [question, answer] : answers)
        if (const Id value = answerAfter(b, *inst, static_cast<Op>(question.first), question.second))
          b.store(answer, value);
    }
  }

  /// What `question` gives for the committed intersection after `inst`. 0 if `inst` does not change that.
  Id answerAfter(Builder& b, const Inst& inst, Op question, Id type) {
    const bool generates = inst.is(Op::OpRayQueryGenerateIntersectionKHR);
    const bool asksForKind = question == Op::OpRayQueryGetIntersectionTypeKHR;
    if (inst.is(Op::OpRayQueryInitializeKHR) && question == Op::OpRayQueryGetIntersectionTKHR)
      return inst[RayQueryInitialize::kTMax];
    if (inst.is(Op::OpRayQueryInitializeKHR))
      return asksForKind ? constant(module_, type, word(Committed::RayQueryCommittedIntersectionNoneKHR)) : 0;
    if (!generates && !inst.is(Op::OpRayQueryConfirmIntersectionKHR))
      return 0;
    if (asksForKind)
      return constant(module_, type,
                      word(generates ? Committed::RayQueryCommittedIntersectionGeneratedKHR
                                     : Committed::RayQueryCommittedIntersectionTriangleKHR));
    if (generates && question == Op::OpRayQueryGetIntersectionTKHR)
      return inst[1];
    return b.emit(question, type, {query_, b.u32(word(spv::RayQueryIntersection::RayQueryCandidateIntersectionKHR))});
  }

  Module& module_;
  Id query_;
  llvm::SmallVector<Inst*, 16> operations_;
};

} // namespace

llvm::Error lowerRayQueries(Module& module) {
  localize(module, false);
  bool inlines = false;
  module.forEachBodyInst([&](const Inst& inst) { inlines |= needsInlining(module, inst); });
  if (inlines) {
    if (llvm::Error failure = inlineIntoEntryPoints(module, needsInlining))
      return failure;
    localize(module, true);
  }
  llvm::MapVector<Id, llvm::SmallVector<Inst*>> queries;
  module.forEachBodyInst([&](Inst& inst) {
    if (isRayQueryOperation(inst.op))
      queries[inst[0]].push_back(&inst);
  });
  for (const auto& [query, operations] : queries) {
    if (!isQueryVariable(module, module.def(query)))
      return error(*operations.front(),
                   "a ray query in an array, or one that is chosen at run time, is unsupported in WGSL")
          .help("give each query a variable of its own");
    QueryLowering(module, query, operations).run();
  }
  return llvm::Error::success();
}

bool hasRayQueries(const Features& features) { return features.has(Op::OpTypeRayQueryKHR); }

} // namespace weave::passes
