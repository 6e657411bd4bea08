#include "wgsl/check_limits.h"

#include "ir/analysis/entry_points.h"
#include "ir/analysis/workgroup_size.h"
#include "ir/decorations.h"
#include "ir/operands.h"
#include "ir/types.h"
#include "target/differences.h"
#include "target/layout.h"
#include "target/shader_limits.h"
#include "wgsl/function_memory.h"
#include "wgsl/printer.h"
#include "wgsl/resources.h"

#include <llvm/ADT/DenseSet.h>

namespace weave::wgsl {
namespace {

using namespace ir;
using namespace target;

/// The argument of an attribute must fit an i32, and a location is the first of as many as its variable has parts.
constexpr uint32_t kMaxAttribute = INT32_MAX / 2;

struct TypeFacts {
  uint32_t depth = 0;
  /// The most of any array within it.
  uint32_t elements = 0;
};

class LimitChecker {
public:
  LimitChecker(const Module& module, const WgslOptions& options)
      : module_(module), options_(options), layouts_(module) {}

  llvm::Error run() {
    const bool wantsGuarantees =
        !options_.target.has(Capability::LargeShaders) && !options_.allows(Difference::LargeShader);
    for (const Inst& inst : module_.globals) {
      if (inst.is(Op::OpVariable))
        checkArrayLength(inst);
      if (wantsGuarantees)
        checkGlobal(inst);
    }
    checkAttributes();
    if (wantsGuarantees && errors_.empty())
      checkPrivateMemory();
    for (const Function* function : module_.functions)
      if (wantsGuarantees)
        checkFunction(*function);
    if (hasLongArrays_)
      module_.forEachBodyInst([&](const Inst& inst) {
        if (inst.is(Op::OpCompositeConstruct))
          checkConstructor(inst);
      });
    llvm::Error all = llvm::Error::success();
    for (Diagnostic& diagnostic : errors_)
      all = llvm::joinErrors(std::move(all), std::move(diagnostic));
    return all;
  }

private:
  /// Null for a global that nothing uses, which the writer leaves out. For one without a location it is where that is
  /// first needed, since that is a line of the user's.
  const Inst* placeOf(const Inst& subject) {
    if (subject.function())
      return &subject;
    if (firstUses_.empty())
      findFirstUses();
    const Inst* use = firstUses_[subject.id];
    return use && subject.loc != Loc::None ? &subject : use;
  }

  void findFirstUses() {
    firstUses_.resize(module_.bound());
    const auto note = [&](const Inst& user, const Inst* place) {
      if (!place || module_.isDebugRecord(user))
        return;
      const auto mark = [&](Id id) {
        if (!firstUses_[id] || (firstUses_[id]->loc == Loc::None && place->loc != Loc::None))
          firstUses_[id] = place;
      };
      mark(user.type);
      forEachId(module_, user, mark);
    };
    module_.forEachBodyInst([&](const Inst& inst) { note(inst, &inst); });
    for (const Inst* inst = module_.globals.last(); inst; inst = inst->previous())
      note(*inst, placeOf(*inst));
  }

  void report(const Inst& subject, const llvm::Twine& message, std::string_view advice, std::string note = {}) {
    const Inst* place = placeOf(subject);
    if (!place)
      return;
    errors_.push_back(error(*place, message).help(advice));
    if (!note.empty())
      errors_.back().notes.push_back(std::move(note));
  }

  void refuse(const Inst& subject, const llvm::Twine& what, uint32_t limit, std::string_view advice,
              std::string note = {}) {
    const size_t before = errors_.size();
    report(subject, what + ", and WGSL guarantees only " + llvm::Twine(limit), advice, std::move(note));
    if (errors_.size() > before)
      errors_.back() = withAllowHelp(std::move(errors_.back()), Difference::LargeShader);
  }

  TypeFacts addType(const Inst& type) {
    TypeFacts facts;
    const bool isStruct = type.is(Op::OpTypeStruct);
    for (const Id part : isStruct ? type.operands() : type.operands().take_front(1)) {
      const TypeFacts inner = factsOf(part);
      facts.depth = std::max(facts.depth, inner.depth);
      facts.elements = std::max(facts.elements, inner.elements);
    }
    ++facts.depth;
    if (!isStruct)
      facts.elements = std::max(facts.elements, elementCount(module_, type.id).value_or(0));
    return facts_[type.id] = facts;
  }

  TypeFacts factsOf(Id type) {
    const Inst& inst = module_.def(type);
    if (!isBetween(inst.op, Op::OpTypeArray, Op::OpTypeStruct))
      return {.depth = inst.is(Op::OpTypeMatrix) ? 2 : word(inst.is(Op::OpTypeVector))};
    const auto known = facts_.find(type);
    return known != facts_.end() ? known->second : addType(inst);
  }

  /// No flag accepts this, since no browser would.
  void checkArrayLength(const Inst& variable) {
    const auto storage = variable.as<spv::StorageClass>(0);
    if (storage == spv::StorageClass::StorageBuffer || storage == spv::StorageClass::UniformConstant ||
        (options_.target.has(Capability::LargeShaders) && storage != spv::StorageClass::Workgroup))
      return;
    const uint32_t elements = factsOf(pointee(module_, variable.type)).elements;
    if (elements > kMaxArrayElements)
      report(variable,
             describe(module_, variable.id) + " has an array of " + llvm::Twine(elements) +
                 " elements, and WebGPU takes only " + llvm::Twine(kMaxArrayElements) + " outside a storage buffer",
             "keep it in a storage buffer");
  }

  void checkAttribute(const Inst& subject, const llvm::Twine& what, uint32_t value) {
    if (value > kMaxAttribute)
      errors_.push_back(error(subject, what + " is " + llvm::Twine(value) + ", which no WebGPU device takes"));
  }

  void checkAttributes() {
    using enum spv::Decoration;
    for (const Inst& inst : module_.annotations) {
      const uint32_t at = inst.is(Op::OpMemberDecorate) ? 2 : 1;
      if (const auto decoration = inst.as<spv::Decoration>(at);
          inst[at + 1] > kMaxAttribute &&
          (decoration == Location || decoration == Binding || decoration == DescriptorSet))
        checkAttribute(module_.def(inst[0]),
                       "the " + enumName("Decoration", inst[at]) + " of " + describe(module_, inst[0]), inst[at + 1]);
    }
    std::optional<WorkgroupSizes> sizes;
    for (Inst& inst : module_.entryPoints) {
      const EntryPoint entry{inst};
      if (entry.model() != spv::ExecutionModel::GLCompute)
        continue;
      if (!sizes)
        sizes.emplace(module_);
      uint32_t largest = 0;
      for (const Extent& extent : sizes->of(entry.function()))
        largest = std::max(largest, isSpecConstant(module_.def(extent.id).op) ? 0 : extent.value);
      checkAttribute(module_.def(entry.function()), "a side of the workgroup", largest);
    }
  }

  void checkGlobal(const Inst& inst) {
    if (inst.is(Op::OpTypeStruct) && inst.size() > kMaxStructMembers)
      refuse(inst, "a struct has " + llvm::Twine(inst.size()) + " members in WGSL", kMaxStructMembers,
             "group them in arrays or smaller structs");
    // Each type that is deeper holds one of exactly this depth.
    if (isBetween(inst.op, Op::OpTypeArray, Op::OpTypeStruct) && factsOf(inst.id).depth == kMaxCompositeDepth + 1)
      refuse(inst, "a type nests at least " + llvm::Twine(kMaxCompositeDepth + 1) + " levels deep", kMaxCompositeDepth,
             "flatten it");
    hasLongArrays_ |= inst.is(Op::OpTypeArray) && factsOf(inst.id).elements > kMaxConstructorElements;
    if (inst.is(Op::OpConstantComposite) || inst.is(Op::OpSpecConstantComposite))
      checkConstructor(inst);
  }

  void checkConstructor(const Inst& inst) {
    if (inst.size() > kMaxConstructorElements && isArray(module_, inst.type))
      refuse(inst, "an array is built from " + llvm::Twine(inst.size()) + " elements", kMaxConstructorElements,
             "pass it in a buffer");
  }

  uint32_t sizeOf(const Inst& variable) const { return layouts_.of(pointee(module_, variable.type)).size; }

  void checkPrivateMemory() {
    llvm::DenseSet<Id> reported;
    for (MemoryPool& pool : findFullPools(module_, [&](Id type) { return layouts_.of(type).size; }, 0)) {
      if (pool.storage != spv::StorageClass::Private)
        continue;
      if (!parameters_) {
        Printer p(module_, options_, {});
        parameters_ = parameterInputs(p);
      }
      for (const Inst* variable : pool.variables)
        pool.bytes -= parameters_->contains(variable) ? sizeOf(*variable) : 0;
      const Inst& largest = *pool.variables.front();
      if (pool.bytes <= kMaxPrivateBytes || !reported.insert(largest.id).second)
        continue;
      refuse(largest, "an entry point's private variables take " + llvm::Twine(pool.bytes) + " bytes", kMaxPrivateBytes,
             "make them smaller or keep them in a buffer", describeLargest(module_, largest, sizeOf(largest)));
    }
  }

  void checkFunction(const Function& function) {
    const uint32_t parameters = module_.def(function.def()[1]).size() - 1;
    if (parameters > kMaxParameters)
      refuse(function.def(), "a function has " + llvm::Twine(parameters) + " parameters", kMaxParameters,
             "pass them in a struct");
    for (const Block* block : function.blocks) {
      const Inst& inst = block->terminator();
      const uint32_t selectors = inst.is(Op::OpSwitch) ? (inst.size() - 2) / (caseWords(module_, inst) + 1) + 1 : 0;
      if (selectors > kMaxCaseSelectors)
        refuse(inst, "a switch has " + llvm::Twine(selectors) + " cases", kMaxCaseSelectors, "split it in two");
    }
  }

  const Module& module_;
  const WgslOptions& options_;
  Layouts layouts_;
  llvm::SmallDenseMap<Id, TypeFacts, 16> facts_;
  std::vector<const Inst*> firstUses_;
  std::optional<llvm::SmallPtrSet<const Inst*, 16>> parameters_;
  bool hasLongArrays_ = false;
  std::vector<Diagnostic> errors_;
};

} // namespace

llvm::Error checkLimits(const ir::Module& module, const WgslOptions& options) {
  return LimitChecker(module, options).run();
}

} // namespace weave::wgsl
