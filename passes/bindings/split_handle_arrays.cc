#include "passes/bindings/split_handle_arrays.h"

#include "ir/analysis/entry_points.h"
#include "ir/analysis/uses.h"
#include "ir/builder.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/images.h"
#include "ir/operands.h"
#include "ir/types.h"
#include "passes/images/components.h"
#include "passes/support/blocks.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

namespace weave::passes {
namespace {

using namespace ir;
using namespace target;
using namespace host;

/// No device lets a stage use more textures than this.
constexpr uint32_t kMaxChoices = 64;

/// Whether `inst` makes a handle, or a pointer to one, of its operand 0.
bool passesHandleOn(const Inst& inst) {
  return inst.is(Op::OpLoad) || inst.is(Op::OpCopyObject) || inst.is(Op::OpImage) || inst.is(Op::OpSampledImage) ||
         isAccessChain(inst.op);
}

bool picksElement(const Inst& inst) { return isAccessChain(inst.op) && inst.size() > 1; }

/// An index that is only known when the shader runs.
struct Choice {
  Id index = 0;
  uint32_t length = 0;
  /// It may differ among the four pixels that derivatives are taken from.
  bool isNonUniform = false;
  const Inst* array = nullptr;
};

class ArraySplitter {
public:
  ArraySplitter(Module& module, HostChanges& host) : module_(module), host_(host) {
    for (const Resource& resource : resources(module)) {
      if (!isFixedHandleArray(module, resource) || !resource.slot)
        continue;
      const Origin* origin = host.originAt(*resource.slot);
      const auto length = static_cast<uint32_t>(elementCount(module, resource.array).value_or(1));
      arrays_[resource.id()] = {resource, length,
                                origin ? *origin : Origin{.kind = OriginKind::ArrayElement, .from = resource.slot}};
    }
  }

  llvm::Error run() {
    module_.forEachBodyInst([&](Inst& inst) {
      if (usesImage(inst.op))
        pending_.push_back(&inst);
    });
    // Cutting a block takes linear time if the last place comes first.
    while (!pending_.empty())
      if (llvm::Error failure = fixIndex(*pending_.pop_back_val()))
        return failure;
    for (Function* function : cut_)
      finishCutting(module_, *function);
    replaceConstantIndices();
    return eraseArrays();
  }

private:
  struct Array {
    Resource resource;
    uint32_t length = 0;
    /// What all elements have in common.
    Origin origin;
  };

  /// The instructions that lead from a variable to `handle`, the last one first. That leaves out a sampler's.
  llvm::SmallVector<Inst*, 4> pathTo(Id handle) const {
    llvm::SmallVector<Inst*, 4> path;
    for (Inst* inst = &module_.def(handle); inst->block() && passesHandleOn(*inst); inst = &module_.def((*inst)[0]))
      path.push_back(inst);
    return path;
  }

  const Array* arrayBehind(llvm::ArrayRef<Inst*> path) const {
    const auto found = path.empty() ? arrays_.end() : arrays_.find((*path.back())[0]);
    return found == arrays_.end() ? nullptr : &found->second;
  }

  /// One of the image's or of the sampler's. Its `index` is 0 if there is none.
  Choice findChoice(Id handle) {
    Choice choice;
    bool isNonUniform = false;
    llvm::SmallVector<Id, 2> handles{handle};
    while (!handles.empty()) {
      const auto path = pathTo(handles.pop_back_val());
      budget_.spend(path.size() / kMaxChoices);
      const Array* array = arrayBehind(path);
      for (const Inst* inst : path) {
        isNonUniform |= hasDecoration(module_, inst->id, spv::Decoration::NonUniform);
        if (inst->is(Op::OpSampledImage))
          handles.push_back((*inst)[1]);
        else if (array && picksElement(*inst) && !constantValue(module_, (*inst)[1]))
          choice = {.index = (*inst)[1], .length = array->length, .array = array->resource.variable};
      }
    }
    choice.isNonUniform = isNonUniform || hasDecoration(module_, choice.index, spv::Decoration::NonUniform);
    return choice;
  }

  /// `handle` once more, with `element` for the choice's index. An array of another length is left to a later choice.
  Id repeatHandle(Builder& b, Id handle, const Choice& choice, uint32_t element) {
    const auto path = pathTo(handle);
    const Array* array = arrayBehind(path);
    Id result = path.empty() ? handle : (*path.back())[0];
    for (const Inst* inst : llvm::reverse(path)) {
      auto operands = llvm::to_vector<4>(inst->operands());
      operands[0] = result;
      if (inst->is(Op::OpSampledImage))
        operands[1] = repeatHandle(b, operands[1], choice, element);
      else if (picksElement(*inst) && operands[1] == choice.index && array && array->length == choice.length)
        operands[1] = b.u32(element);
      result = b.emit(inst->op, inst->type, operands);
    }
    budget_.spend(path.size());
    return result;
  }

  Id repeatUser(Builder& b, const Inst& user, const Choice& choice, uint32_t element) {
    auto operands = llvm::to_vector<8>(user.operands());
    operands[0] = repeatHandle(b, operands[0], choice, element);
    if (choice.isNonUniform)
      decorate(module_, operands[0], spv::Decoration::NonUniform);
    return pending_.emplace_back(&b.insert(user.op, user.type, operands))->id;
  }

  static bool takesDerivatives(const Inst& user) {
    return user.is(Op::OpImageQueryLod) || (ImageAccess::describes(user.op) && ImageAccess(user).hasImplicitLod());
  }

  /// Makes `user` take gradients that are computed before it, if WGSL has such a form of it.
  bool hoistDerivatives(Inst& user) {
    if (!user.is(Op::OpImageSampleImplicitLod))
      return false;
    ImageAccess access(user);
    const std::optional<ImageType> image = imageIn(module_, module_.typeOf(access.image));
    if (!image || image->depth || image->dim == spv::Dim::Dim1D || access.bias || access.minLod ||
        bitWidth(module_, module_.typeOf(access.coordinate)) != 32)
      return false;
    Builder b(module_, user);
    const Id position = leadingComponents(b, access.coordinate, image->coordinates());
    access.gradientX = b.emit(Op::OpDPdx, module_.typeOf(position), {position});
    access.gradientY = b.emit(Op::OpDPdy, module_.typeOf(position), {position});
    module_.rewrite(user, access.op(), access.operands());
    return true;
  }

  /// Every pixel samples every element, so that no derivative is taken in a branch.
  void selectAmongAll(Inst& user, const Choice& choice, Id selector) {
    Builder b(module_, user);
    Id result = repeatUser(b, user, choice, choice.length - 1);
    for (uint32_t element = choice.length - 1; element-- > 0;) {
      const Id value = repeatUser(b, user, choice, element);
      const Id isChosen = b.compare(Op::OpIEqual, selector, constant(module_, module_.typeOf(selector), element));
      result = b.select(isChosen, value, result);
    }
    module_.rewrite(user, Op::OpCopyObject, {result});
  }

  void switchAmongAll(Inst& user, const Choice& choice, Id selector) {
    cut_.insert(user.function());
    Builder head(module_, cutBefore(module_, user), nullptr, user.loc);
    const Id merge = user.block()->id;
    llvm::SmallVector<uint32_t, 16> targets{selector, 0};
    llvm::SmallVector<uint32_t, 16> incoming;
    for (uint32_t element = 0; element < choice.length; ++element) {
      Builder arm(module_, appendBlock(module_, *user.function()), nullptr, user.loc);
      const Id value = repeatUser(arm, user, choice, element);
      arm.emit(Op::OpBranch, {merge});
      incoming.append({value, arm.block().id});
      if (element + 1 < choice.length)
        targets.append({element, arm.block().id});
      else
        targets[1] = arm.block().id;
    }
    head.emit(Op::OpSelectionMerge, {merge, 0});
    head.emit(Op::OpSwitch, targets);
    if (user.id)
      module_.rewrite(user, Op::OpPhi, incoming);
    else
      module_.erase(user);
  }

  /// Replaces `user` by copies in which one more index is constant, unless all are.
  llvm::Error fixIndex(Inst& user) {
    const Choice choice = findChoice(user[0]);
    if (!choice.index)
      return budget_.check(user);
    if (choice.length > kMaxChoices)
      return error(user, "this may use any of the " + llvm::Twine(choice.length) + " elements of " +
                             describe(module_, choice.array->id) + ", and no WebGPU device binds that many")
          .help("use the layers of one texture, or pass --wgsl-target=wgpu if this only runs natively");
    const Id selector = bitWidth(module_, module_.typeOf(choice.index)) == 32
                            ? choice.index
                            : Builder(module_, user).emit(Op::OpUConvert, intType(module_), {choice.index});
    if (choice.length == 1 || (choice.isNonUniform && takesDerivatives(user) && !hoistDerivatives(user)))
      selectAmongAll(user, choice, selector);
    else
      switchAmongAll(user, choice, selector);
    return budget_.check(user);
  }

  Id addElement(const Array& array, uint32_t index) {
    const Resource& resource = array.resource;
    const Id variable =
        addGlobalVariable(module_, spv::StorageClass::UniformConstant, resource.type, resource.variable->loc).id;
    copyAttached(module_, resource.id(), variable);
    if (const std::string_view name = nameOf(module_, resource.id()); !name.empty())
      setName(module_, variable, std::string(name) + "[" + std::to_string(index) + "]");

    Origin origin = array.origin;
    origin.slot = index == 0 ? *resource.slot : host_.plan.slotOf({SlotPurpose::Element, *resource.slot, index});
    origin.element = {index, array.length};
    if (origin.kind == OriginKind::Moved)
      origin.kind = OriginKind::ArrayElement;
    else if (origin.kind == OriginKind::InputAttachment)
      origin.attachment += index;
    setSlot(module_, variable, origin.slot);
    if (recorded_.insert(origin.slot).second) {
      host_.bindings.push_back(origin);
      host_.notes.push_back("element " + std::to_string(index) + " of the array at " + describe(*resource.slot) +
                            " is at " + describe(origin.slot));
    }
    return variable;
  }

  void replaceConstantIndices() {
    // For each array and index, the pointers to that element.
    std::map<std::pair<Id, uint32_t>, llvm::SmallVector<Inst*, 2>> pointers;
    module_.forEachBodyInst([&](Inst& inst) {
      const std::optional<uint64_t> index = picksElement(inst) ? constantValue(module_, inst[1]) : std::nullopt;
      if (index && storageClass(module_, inst.type) == spv::StorageClass::UniformConstant)
        if (const Array* array = arrayBehind(pathTo(inst.id)))
          pointers[{array->resource.id(), std::min<uint64_t>(*index, array->length - 1)}].push_back(&inst);
    });
    Replacements replacements(module_);
    for (const auto& [key, insts] : pointers) {
      const Id variable = addElement(arrays_[key.first], key.second);
      for (Inst* inst : insts)
        replacements.replace(*inst, variable);
    }
    replacements.apply();
  }

  /// Also erases the handles that the copies have left unused.
  llvm::Error eraseArrays() {
    // The array that each is made from.
    llvm::MapVector<Id, Id> stale;
    for (const Id array : llvm::make_first_range(arrays_))
      stale[array] = array;
    const Inst* user = nullptr;
    Id usedArray = 0;
    module_.forEachBodyInst([&](const Inst& inst) {
      Id array = 0;
      forEachId(module_, inst, [&](Id operand) { array = array ? array : stale.lookup(operand); });
      if (array && passesHandleOn(inst)) {
        stale[inst.id] = array;
      } else if (array && !user && !module_.isDebugRecord(inst)) {
        user = &inst;
        usedArray = array;
      }
    });
    if (user)
      return error(*user, "cannot follow an element of " + describe(module_, usedArray) + " through " +
                              std::string(opName(user->op)))
          .help("index the array with a constant, or pass --wgsl-target=wgpu if this only runs natively");
    for (const Id id : llvm::make_first_range(stale))
      module_.erase(module_.def(id));
    if (module_.version >= version(1, 4))
      completeInterfaces(module_);
    return llvm::Error::success();
  }

  Module& module_;
  HostChanges& host_;
  Budget budget_{"choosing among the elements of arrays of resources"};
  std::map<Id, Array> arrays_;
  /// The instructions that use an image, and may still have an index that is not constant.
  llvm::SmallVector<Inst*, 16> pending_;
  llvm::SmallSetVector<Function*, 4> cut_;
  /// The slots that have their origin. Entry points may each have a variable for one array.
  std::set<BindingSlot> recorded_;
};

} // namespace

bool isFixedHandleArray(const Module& module, const Resource& resource) {
  return resource.array && module.def(resource.array).is(Op::OpTypeArray) &&
         (resource.kind == ResourceKind::Image || resource.kind == ResourceKind::Sampler ||
          resource.kind == ResourceKind::CombinedSampler);
}

llvm::Error splitHandleArrays(Module& module, const WgslOptions& options, HostChanges& host) {
  if (options.target.has(Capability::BindingArrays) ||
      llvm::none_of(resources(module), [&](const Resource& each) { return isFixedHandleArray(module, each); }))
    return llvm::Error::success();
  return ArraySplitter(module, host).run();
}

bool mayHaveHandleArrays(const Features& features) {
  return features.has(spv::StorageClass::UniformConstant) && features.has(Op::OpTypeArray);
}

} // namespace weave::passes
