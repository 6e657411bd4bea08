#include "passes/stages/lower_built_ins.h"

#include "ir/analysis/uses.h"
#include "ir/builder.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/types.h"
#include "passes/bindings/plan_bindings.h"
#include "target/resources.h"
#include "target/stage_interface.h"

#include <llvm/ADT/SmallPtrSet.h>
#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <bit>

namespace weave::passes {
namespace {

using namespace ir;
using namespace target;
using namespace host;
using spv::BuiltIn;

struct DrawParameter {
  BuiltIn builtIn;
  std::string_view name;
};

/// The members of the uniform buffer.
constexpr DrawParameter kDrawParameters[] = {
    {BuiltIn::BaseVertex, "base_vertex"}, {BuiltIn::BaseInstance, "base_instance"}, {BuiltIn::DrawIndex, "draw_index"}};

bool isComputed(BuiltIn builtIn) {
  const BuiltInValue* value = findBuiltIn(builtIn);
  return value && value->support == BuiltInValue::Support::Computed;
}

bool isInput(const Inst& inst) { return inst.is(Op::OpVariable) && inst[0] == word(spv::StorageClass::Input); }

class BuiltInLowering {
public:
  BuiltInLowering(Module& module, HostChanges& host) : module_(module), host_(host), uses_(module) {}

  llvm::Error run() {
    for (Inst& inst : module_.globals) {
      const std::optional<BuiltIn> builtIn = isInput(inst) ? builtInOf(module_, inst.id) : std::nullopt;
      if (!builtIn || !isComputed(*builtIn))
        continue;
      if (const Inst* escape = uses_.of(inst.id).firstEscape)
        return error(*escape, "cannot follow the built-in " + enumName("BuiltIn", word(*builtIn)) + " through " +
                                  std::string(opName(escape->op)))
            .help("inline the functions that take it first");
      lowered_[&inst] = *builtIn;
    }
    if (parameterSlot_)
      if (llvm::Error failure = expectFreeSlot(module_, *parameterSlot_, "--draw-parameters"))
        return failure;
    makePrivate();
    llvm::SmallPtrSet<const Function*, 4> done;
    for (Inst& inst : module_.entryPoints)
      if (const Function& function = module_.function(EntryPoint{inst}.function()); done.insert(&function).second)
        fill(function);
    completeInterfaces(module_);
    return llvm::Error::success();
  }

private:
  void makePrivate() {
    const auto retype = [&](Inst& inst) {
      inst.type = pointerType(module_, spv::StorageClass::Private, pointee(module_, inst.type));
    };
    module_.forEachBodyInst([&](Inst& inst) {
      if (lowered_.count(uses_.root(inst.id)))
        retype(inst);
    });
    for (Inst& inst : module_.globals) {
      if (!lowered_.count(&inst))
        continue;
      retype(inst);
      inst.set(0, word(spv::StorageClass::Private));
      for (const auto decoration : {spv::Decoration::BuiltIn, spv::Decoration::Flat})
        removeDecoration(module_, inst.id, decoration);
    }
    for (Inst& inst : module_.entryPoints) {
      const std::span<uint32_t> interface = inst.mutableOperands().subspan(EntryPoint{inst}.firstInterfaceIndex());
      const size_t gone =
          std::ranges::remove_if(interface, [&](Id id) { return lowered_.count(&module_.def(id)); }).size();
      inst.removeOperands(inst.size() - gone, gone);
    }
  }

  void fill(const Function& function) {
    Inst* start = function.entry().firstOrdinary();
    for (const VariableUse& use : uses_.below(function)) {
      if (const auto found = lowered_.find(use.variable); found != lowered_.end()) {
        Builder b(module_, function.entry(), start, use.first->loc);
        b.store(use.variable->id, compute(b, found->second, pointee(module_, use.variable->type)));
      }
    }
  }

  Id compute(Builder& b, BuiltIn builtIn, Id type) {
    if (builtIn == BuiltIn::PointCoord) {
      note("every point is one pixel, so PointCoord is always its centre");
      return constant(module_, type, std::bit_cast<uint32_t>(0.5F));
    }
    if (builtIn == BuiltIn::DeviceIndex)
      return nullConstant(module_, type);
    const auto* parameter = std::ranges::find(kDrawParameters, builtIn, &DrawParameter::builtIn);
    if (parameter == std::end(kDrawParameters))
      return b.bitcast(type, subgroupMask(b, builtIn));
    if (!parameterSlot_) {
      note("BaseVertex, BaseInstance and DrawIndex are taken to be 0");
      return nullConstant(module_, type);
    }
    const Id member = b.u32(parameter - kDrawParameters);
    return b.bitcast(type, b.load(b.accessChain(drawParameters(), {member})));
  }

  void note(const std::string& text) {
    if (!llvm::is_contained(host_.notes, text))
      host_.notes.push_back(text);
  }

  Id drawParameters() {
    if (drawParameters_)
      return drawParameters_;
    const Id number = intType(module_, 32, true);
    const Id block = addGlobal(module_, Op::OpTypeStruct, 0, {number, number, number}).id;
    setName(module_, block, "DrawParameters");
    decorate(module_, block, spv::Decoration::Block);
    for (uint32_t member = 0; member < std::size(kDrawParameters); ++member) {
      setMemberName(module_, block, member, kDrawParameters[member].name);
      decorateMember(module_, block, member, spv::Decoration::Offset, {4 * member});
    }
    drawParameters_ = addGlobalVariable(module_, spv::StorageClass::Uniform, block).id;
    const BindingSlot slot = *parameterSlot_;
    setName(module_, drawParameters_, "draw_parameters");
    setSlot(module_, drawParameters_, slot);
    host_.bindings.push_back({.kind = OriginKind::DrawParameters, .slot = slot});
    note("the base vertex, base instance and draw index come from the uniform buffer at " + describe(slot));
    return drawParameters_;
  }

  Id loadNumber(Builder& b, Id& variable, BuiltIn builtIn, std::string_view name) {
    if (!variable)
      variable = builtInInput(module_, builtIn, intType(module_), name);
    return b.bitcast(intType(module_), b.load(variable));
  }

  /// The 128 bits, of which the lowest `count` are set.
  Id lowBits(Builder& b, Id count) {
    const Id type = vectorType(module_, intType(module_), 4);
    const Id firstBits = compositeConstant(module_, type, {b.u32(0), b.u32(32), b.u32(64), b.u32(96)});
    const Id counts = b.glsl(GLSLstd450UMax, type, {b.construct(type, {count, count, count, count}), firstBits});
    const Id inWord = b.binary(Op::OpISub, counts, firstBits);
    const Id ones = constant(module_, type, UINT32_MAX);
    const Id partial = b.emit(Op::OpNot, type, {b.binary(Op::OpShiftLeftLogical, ones, inWord)});
    return b.select(b.compare(Op::OpULessThan, inWord, constant(module_, type, 32)), partial, ones);
  }

  /// Each mask is a range of invocations.
  Id subgroupMask(Builder& b, BuiltIn mask) {
    const Id self = loadNumber(b, invocation_, BuiltIn::SubgroupLocalInvocationId, "subgroup_invocation_id");
    const auto next = [&] { return b.binary(Op::OpIAdd, self, b.u32(1)); };
    if (mask == BuiltIn::SubgroupLtMask || mask == BuiltIn::SubgroupLeMask)
      return lowBits(b, mask == BuiltIn::SubgroupLtMask ? self : next());
    const Id before = lowBits(b, mask == BuiltIn::SubgroupGtMask ? next() : self);
    const Id end =
        mask == BuiltIn::SubgroupEqMask ? next() : loadNumber(b, size_, BuiltIn::SubgroupSize, "subgroup_size");
    return b.binary(Op::OpBitwiseXor, before, lowBits(b, end));
  }

  Module& module_;
  HostChanges& host_;
  const std::optional<BindingSlot> parameterSlot_ = host_.plan.find({SlotPurpose::DrawParameters});
  const VariableUses uses_;
  llvm::SmallDenseMap<const Inst*, BuiltIn> lowered_;
  Id drawParameters_ = 0;
  Id invocation_ = 0;
  Id size_ = 0;
};

} // namespace

llvm::Error lowerBuiltIns(Module& module, HostChanges& host) { return BuiltInLowering(module, host).run(); }

bool hasComputedBuiltIns(const Module& module) {
  return llvm::any_of(module.annotations, [](const Inst& inst) {
    return inst.is(Op::OpDecorate) && inst[1] == word(spv::Decoration::BuiltIn) && isComputed(inst.as<BuiltIn>(2));
  });
}

Id builtInInput(Module& module, BuiltIn builtIn, Id type, std::string_view name) {
  const Inst* found = nullptr;
  Replacements replacements(module);
  for (Inst& inst : module.globals) {
    if (!isInput(inst) || builtInOf(module, inst.id) != builtIn)
      continue;
    if (!found)
      found = &inst;
    else if (inst.type == found->type)
      replacements.add(inst.id, found->id);
  }
  replacements.apply();
  if (found)
    return found->id;
  const Id variable = addGlobalVariable(module, spv::StorageClass::Input, type).id;
  decorate(module, variable, spv::Decoration::BuiltIn, {word(builtIn)});
  setName(module, variable, name);
  const auto isFragment = [](Inst& inst) { return EntryPoint{inst}.model() == spv::ExecutionModel::Fragment; };
  if (isInt(module, type) && llvm::all_of(module.entryPoints, isFragment))
    decorate(module, variable, spv::Decoration::Flat);
  return variable;
}

} // namespace weave::passes
