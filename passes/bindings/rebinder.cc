#include "passes/bindings/rebinder.h"

#include "ir/analysis/entry_points.h"
#include "ir/builder.h"
#include "ir/decorations.h"
#include "ir/operands.h"
#include "ir/types.h"

namespace weave::passes {
namespace {

using namespace ir;
using namespace target;
using namespace host;

/// How an image or a sampler was picked from an array of them.
struct Element {
  Id index = 0;
  bool nonUniform = false;
  /// The sampler of the OpSampledImage on the way, if there is one.
  Id sampler = 0;
};

/// `handle` must lead to a variable.
Element trace(const Module& module, Id handle) {
  Element element;
  for (const Inst* inst = &module.def(handle); inst->block(); inst = &module.def((*inst)[0])) {
    element.nonUniform |= hasDecoration(module, inst->id, spv::Decoration::NonUniform);
    if (isAccessChain(inst->op) && inst->size() > 1)
      element.index = (*inst)[1];
    else if (inst->is(Op::OpSampledImage) && !element.sampler)
      element.sampler = (*inst)[1];
  }
  return element;
}

bool pointsToTexel(const Module& module, const Inst& inst) {
  return isPointer(module, inst.type) && storageClass(module, inst.type) == spv::StorageClass::Image;
}

Id sampledImageType(Module& module, Id image) { return module.intern(Op::OpTypeSampledImage, 0, {image}); }

} // namespace

Rebinder::Rebinder(Module& module) : module_(module), uses_(module) {
  module.forEachBodyInst([&](Inst& inst) {
    if ((usesImage(inst.op) || inst.is(Op::OpImageTexelPointer)) && uses_.root(inst[0]))
      users_.push_back(&inst);
  });
}

Id Rebinder::copy(const Resource& resource, Id type) {
  if (const Inst& array = module_.def(resource.array); array.is(Op::OpTypeArray))
    type = module_.intern(Op::OpTypeArray, 0, {type, array[1]});
  else if (resource.array)
    type = module_.intern(Op::OpTypeRuntimeArray, 0, {type});
  const Id variable = addGlobalVariable(module_, spv::StorageClass::UniformConstant, type, resource.variable->loc).id;
  copyAttached(module_, resource.id(), variable);
  return variable;
}

Id Rebinder::copy(const Resource& resource, const ImageType& image) {
  const Id type = imageType(module_, image);
  return copy(resource, resource.kind == ResourceKind::CombinedSampler ? sampledImageType(module_, type) : type);
}

void Rebinder::rebind(Inst& user, Id image, Id sampler) {
  const Id old = user[0];
  const Element element = trace(module_, old);
  Builder b(module_, user);
  const auto mark = [&](Id id, const Element& from) {
    if (from.nonUniform && module_.def(id).block())
      decorate(module_, id, spv::Decoration::NonUniform);
    return id;
  };
  const auto pointer = [&](Id variable, const Element& from) {
    return mark(from.index ? b.accessChain(variable, {from.index}) : variable, from);
  };
  const auto load = [&](Id variable, const Element& from) { return mark(b.load(pointer(variable, from)), from); };

  image = image ? image : uses_.root(old)->id;
  if (user.is(Op::OpImageTexelPointer))
    return user.set(0, pointer(image, element));
  Id handle = load(image, element);
  const Inst& type = module_.def(module_.typeOf(handle));
  const bool wantsSampler = module_.def(module_.typeOf(old)).is(Op::OpTypeSampledImage);
  if (type.is(Op::OpTypeSampledImage) && (!wantsSampler || element.sampler))
    handle = mark(b.emit(Op::OpImage, type[0], {handle}), element);
  if (wantsSampler && (sampler || element.sampler)) {
    const Id loaded =
        !sampler ? element.sampler : load(sampler, element.sampler ? trace(module_, element.sampler) : element);
    handle =
        mark(b.emit(Op::OpSampledImage, sampledImageType(module_, module_.typeOf(handle)), {handle, loaded}), element);
  }
  user.set(0, handle);
}

llvm::Error Rebinder::finish() {
  if (!retired_.empty()) {
    const auto goes = [&](const Inst& inst) {
      return retired_.contains(uses_.root(inst.id)) && !pointsToTexel(module_, inst);
    };
    const Inst* user = nullptr;
    const Inst* variable = nullptr;
    module_.forEachBodyInst([&](const Inst& inst) {
      if (user || goes(inst) || module_.isDebugRecord(inst))
        return;
      forEachId(module_, inst, [&](Id operand) {
        if (goes(module_.def(operand))) {
          user = &inst;
          variable = uses_.root(operand);
        }
      });
    });
    if (user)
      return error(*user,
                   "cannot follow " + describe(module_, variable->id) + " through " + std::string(opName(user->op)))
          .help("inline the functions that take it first");
    module_.forEachBodyInst([&](Inst& inst) {
      if (goes(inst))
        module_.erase(inst);
    });
  }
  for (Inst* variable : retired_)
    module_.erase(*variable);
  if (module_.version >= version(1, 4))
    completeInterfaces(module_);
  return llvm::Error::success();
}

BindingSlot addDuplicateBinding(HostChanges& host, SlotRequest request, std::string_view why) {
  const BindingSlot slot = request.of;
  const BindingSlot original = host.sourceOf(slot);
  // The plan knows a sampler by its slot in the SPIR-V, since it may or may not have left that.
  if (request.purpose == SlotPurpose::ComparisonSampler)
    request.of = original;
  const BindingSlot again = host.plan.slotOf(request);
  if (host.originAt(again))
    return again;
  host.bindings.push_back({.kind = OriginKind::Duplicate, .slot = again, .from = original});
  host.notes.push_back(describe(again) + " is " + describe(slot) + " once more, " + std::string(why));
  return again;
}

} // namespace weave::passes
