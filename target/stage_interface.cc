#include "target/stage_interface.h"

#include "ir/analysis/fold.h"
#include "ir/decorations.h"
#include "ir/types.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <tuple>

namespace weave::target {

using namespace ir;

namespace {

using spv::BuiltIn;
using spv::Decoration;

/// Far above what any device has. It bounds the work for a huge array.
constexpr uint32_t kMaxParts = 1024;
constexpr uint32_t kMaxClipDistances = 8;
constexpr uint32_t kTriangleVertices = 3;

/// The decorations of a variable or a member, with those that it inherits.
struct Decorations {
  SlotAttributes slot;
  std::optional<BuiltIn> builtIn;
  std::optional<uint32_t> location;
  uint32_t component = 0;

  void add(Decoration decoration, uint32_t value) {
    switch (decoration) {
    case Decoration::BuiltIn: builtIn = static_cast<BuiltIn>(value); break;
    case Decoration::Location: location = value; break;
    case Decoration::Component: component = value; break;
    case Decoration::Index: slot.blendSource = value; break;
    case Decoration::Flat: slot.interpolation = StageSlot::Interpolation::Flat; break;
    case Decoration::NoPerspective:
      slot.interpolation = std::max(slot.interpolation, StageSlot::Interpolation::Linear);
      break;
    case Decoration::Centroid: slot.sampling = std::max(slot.sampling, StageSlot::Sampling::Centroid); break;
    case Decoration::Sample: slot.sampling = StageSlot::Sampling::Sample; break;
    case Decoration::Invariant: slot.invariant = true; break;
    case Decoration::PerVertexKHR: slot.perVertex = true; break;
    default: break;
    }
  }
};

std::string_view adviceFor(BuiltIn builtIn) {
  switch (builtIn) {
  case BuiltIn::CullDistance: return "use ClipDistance, or discard in the fragment shader";
  case BuiltIn::ClipDistance:
    return "`link` it with the vertex shader that writes them, or pass them on in a variable with a location";
  case BuiltIn::Layer:
  case BuiltIn::ViewportIndex: return "draw to each layer or viewport in a pass of its own";
  case BuiltIn::SamplePosition: return "use the fraction of FragCoord in a shader that reads SampleId";
  case BuiltIn::VertexId:
  case BuiltIn::InstanceId: return "compile for Vulkan, which has VertexIndex and InstanceIndex";
  default: return "leave it out of the shader for this target";
  }
}

/// Takes one variable apart.
class Flattener {
public:
  Flattener(const Module& module, StageInterface& interface, Inst& variable, const Inst* use)
      : module_(module), interface_(interface), variable_(variable), use_(use),
        isInput_(variable.as<spv::StorageClass>(0) == spv::StorageClass::Input) {}

  void run() {
    Decorations decorations;
    module_.forEachAttached(variable_.id, [&](const Inst& inst) {
      if (inst.is(Op::OpDecorate))
        decorations.add(inst.as<Decoration>(1), inst[2]);
    });
    location_ = decorations.location;
    const Id type = pointee(module_, variable_.type);
    if (decorations.slot.perVertex && (!isInput_ || interface_.stage != kFragmentStage))
      return fail(subject() + " is PerVertexKHR, which is only for fragment inputs", "leave the decoration out");
    decorations.slot.perVertex ? visitVertices(type, decorations) : visit(type, decorations);
  }

private:
  void fail(const llvm::Twine& message, const llvm::Twine& advice) {
    // An input that is never used needs no translation.
    if (use_ || !isInput_)
      interface_.problems.push_back(error(use_ ? *use_ : variable_, message).help(advice));
    failed_ = true;
  }

  std::string subject() const {
    return std::string(isInput_ ? "the input " : "the output ") + describe(module_, variable_.id);
  }

  /// A length that can be specialized is taken at its default, at which `freezeSpecConstants` will hold it.
  std::optional<uint32_t> partCount(Id type) const {
    if (!module_.def(type).is(Op::OpTypeArray))
      return elementCount(module_, type);
    const std::optional<uint64_t> length = defaultValue(module_, module_.def(type)[1]);
    return length ? std::optional<uint32_t>(std::min<uint64_t>(*length, UINT32_MAX)) : std::nullopt;
  }

  void visit(Id type, const Decorations& decorations) {
    if (decorations.builtIn)
      return addBuiltIn(type, decorations);
    if (++parts_ > kMaxParts)
      return fail(subject() + " has more than the limit of " + llvm::Twine(kMaxParts) + " parts",
                  "pass large data in a buffer");
    if (isScalar(module_, type) || isVector(module_, type))
      return addLocated(type, decorations);
    const std::optional<uint32_t> count = partCount(type);
    if (!count)
      return fail("WGSL cannot pass " + subject() + " between stages, since it holds " + describeType(module_, type),
                  "use numbers, and arrays of a fixed length");
    if (module_.def(type).is(Op::OpTypeStruct))
      return visitMembers(type, decorations);
    for (uint32_t index = 0; index < *count && !failed_; ++index)
      visitPart(type, index, decorations);
  }

  /// The values of all vertices have the same locations.
  void visitVertices(Id type, const Decorations& decorations) {
    const uint32_t count = isArray(module_, type) ? partCount(type).value_or(0) : 0;
    if (count == 0 || count > kTriangleVertices)
      return fail(subject() + " is PerVertexKHR, but is no array of at most three values",
                  "give it one for each vertex");
    for (uint32_t vertex = 0; vertex < count && !failed_; ++vertex) {
      location_ = decorations.location;
      visitPart(type, vertex, decorations);
    }
  }

  void visitMembers(Id type, Decorations inherited) {
    inherited.location.reset();
    std::vector<Decorations> members(module_.def(type).size(), inherited);
    module_.forEachAttached(type, [&](const Inst& inst) {
      if (inst.is(Op::OpMemberDecorate) && inst[1] < members.size())
        members[inst[1]].add(inst.as<Decoration>(2), inst[3]);
    });
    for (uint32_t index = 0; index < members.size() && !failed_; ++index) {
      if (members[index].location)
        location_ = members[index].location;
      visitPart(type, index, members[index]);
    }
  }

  void visitPart(Id type, uint32_t index, const Decorations& decorations) {
    path_.push_back(index);
    visit(elementType(module_, type, index), decorations);
    path_.pop_back();
  }

  void add(const SlotAttributes& slot, Id type, uint32_t component) {
    StageSlots& slots = isInput_ ? interface_.inputs : interface_.outputs;
    StageValue& value = slots.emplace_back(slot).values.emplace_back();
    value.variable = &variable_;
    value.path.append(path_);
    value.type = type;
    value.component = component;
  }

  void addLocated(Id type, const Decorations& decorations) {
    if (interface_.stage == kComputeStage)
      return fail("a compute shader cannot have " + subject(), "pass it in a buffer");
    if (!location_)
      return fail(subject() + " has no location", "give it one");
    if (isBool(module_, type) || bitWidth(module_, type) > 32)
      return fail("WGSL cannot pass " + describeType(module_, type) + " between stages, as " + subject() + " does",
                  "pass 32-bit numbers");
    if (decorations.slot.perVertex && !hasDecoration(module_, variable_.id, Decoration::PerVertexKHR))
      return fail("PerVertexKHR on a member of " + subject() + " is unsupported in WGSL", "decorate the whole input");
    if (decorations.component > 3 || decorations.component + componentCount(module_, type) > 4)
      return fail(subject() + " does not fit the four components of its location", "lower its Component");
    SlotAttributes slot = decorations.slot;
    slot.location = (*location_)++;
    const bool isColor = !isInput_ && interface_.stage == kFragmentStage;
    slot.width = isColor ? 4 : decorations.component + componentCount(module_, type);
    slot.isSigned = isSigned(module_, type);
    slot.invariant = false;
    if (isInt(module_, type) || slot.perVertex)
      slot.interpolation = StageSlot::Interpolation::Flat;
    const bool isInterpolated = isInput_ == (interface_.stage == kFragmentStage);
    if (!isInterpolated)
      slot.interpolation = {};
    if (!isInterpolated || slot.interpolation == StageSlot::Interpolation::Flat)
      slot.sampling = {};
    if (isInput_ || isInterpolated)
      slot.blendSource.reset();
    add(slot, type, decorations.component);
  }

  bool hasTypeOf(const BuiltInValue& builtIn, Id type) const {
    if (!isScalar(module_, type) && !isVector(module_, type))
      return false;
    const bool sameScalar = builtIn.scalar == BuiltInValue::Scalar::Bool  ? isBool(module_, type)
                            : builtIn.scalar == BuiltInValue::Scalar::U32 ? isInt(module_, type)
                                                                          : isFloat(module_, type);
    return sameScalar && componentCount(module_, type) == builtIn.components &&
           (isBool(module_, type) || bitWidth(module_, type) == 32);
  }

  void addBuiltIn(Id type, const Decorations& decorations) {
    const BuiltIn which = *decorations.builtIn;
    // Some compilers list every variable of the module for each entry point.
    if (!use_ && (which != BuiltIn::Position || isInput_ || interface_.stage != kVertexStage))
      return;
    const auto name = [&] { return enumName("BuiltIn", word(which)); };
    const BuiltInValue* builtIn = findBuiltIn(which);
    if (!builtIn)
      return fail("WGSL has no built-in like " + name(), adviceFor(which));
    if (!((isInput_ ? builtIn->inputOf : builtIn->outputOf) & interface_.stage))
      return fail("WGSL has no " + name() + (isInput_ ? " input" : " output") + " in a " +
                      std::string(stageName(interface_.stage)) + " shader",
                  adviceFor(which));
    const bool isList = isArray(module_, type) && (which == BuiltIn::ClipDistance || which == BuiltIn::SampleMask);
    const uint32_t length = isList ? partCount(type).value_or(0) : 1;
    if (!hasTypeOf(*builtIn, isList ? elementType(module_, type) : type) || length == 0)
      return fail("the built-in " + name() + " cannot have the type " + describeType(module_, type),
                  "give it the type that Vulkan asks for");
    if (which == BuiltIn::ClipDistance && length > kMaxClipDistances)
      return fail("WGSL has at most " + llvm::Twine(kMaxClipDistances) + " clip distances", "use fewer");
    add({.builtIn = builtIn, .invariant = decorations.slot.invariant && which == BuiltIn::Position}, type, 0);
  }

  const Module& module_;
  StageInterface& interface_;
  Inst& variable_;
  /// Null if the entry point never uses the variable.
  const Inst* use_;
  bool isInput_;
  llvm::SmallVector<uint32_t, 2> path_;
  std::optional<uint32_t> location_;
  uint32_t parts_ = 0;
  bool failed_ = false;
};

auto keyOf(const StageSlot& slot) {
  return std::tuple(slot.builtIn ? word(slot.builtIn->builtIn) + 1 : 0, slot.location, slot.blendSource.value_or(0));
}

bool canShare(const Module& module, const StageSlot& slot, const StageValue& value, bool isInput) {
  const auto overlaps = [&](const StageValue& other) {
    return value.component < other.component + componentCount(module, other.type) &&
           other.component < value.component + componentCount(module, value.type);
  };
  const Inst& scalar = scalarOf(module, value.type);
  const Inst& first = scalarOf(module, slot.values.front().type);
  return (slot.builtIn || (scalar.op == first.op && scalar[0] == first[0])) &&
         (isInput || llvm::none_of(slot.values, overlaps));
}

/// Sorts the slots, and makes one of those with the same location or built-in.
void merge(const Module& module, StageSlots& slots, bool isInput, std::vector<Diagnostic>& problems) {
  const auto isNotBefore = [](const StageSlot& a, const StageSlot& b) { return keyOf(a) >= keyOf(b); };
  if (std::ranges::adjacent_find(slots, isNotBefore) == slots.end())
    return;
  // Slots are dear to move, so their positions are sorted.
  llvm::SmallVector<StageSlot*, 16> order(llvm::make_pointer_range(slots));
  llvm::sort(order, [](StageSlot* a, StageSlot* b) { return std::pair(keyOf(*a), a) < std::pair(keyOf(*b), b); });
  StageSlots merged;
  for (StageSlot& slot : llvm::make_pointee_range(order)) {
    if (merged.empty() || keyOf(merged.back()) != keyOf(slot)) {
      merged.push_back(std::move(slot));
      continue;
    }
    StageSlot& kept = merged.back();
    const StageValue& value = slot.values.front();
    if (kept.perVertex == slot.perVertex && canShare(module, kept, value, isInput)) {
      kept.width = std::max(kept.width, slot.width);
      kept.values.push_back(value);
    } else {
      problems.push_back(error(*value.variable, describe(module, kept.values.front().variable->id) + " and " +
                                                    describe(module, value.variable->id) + " are both " +
                                                    (slot.builtIn ? "the same built-in"
                                                                  : "at location " + std::to_string(slot.location)))
                             .help("give each a place of its own"));
    }
  }
  slots = std::move(merged);
}

/// WGSL wants `@blend_src` on both outputs of dual-source blending, and otherwise on none.
void settleBlendSources(StageSlots& outputs, std::vector<Diagnostic>& problems) {
  const auto second = llvm::find_if(outputs, [](const StageSlot& slot) { return slot.blendSource.value_or(0) != 0; });
  if (second == outputs.end()) {
    for (StageSlot& slot : outputs)
      slot.blendSource.reset();
    return;
  }
  const auto located = llvm::count_if(outputs, [](const StageSlot& slot) { return !slot.builtIn; });
  if (located == 2 && second == outputs.begin() + 1 && second->location == 0 && second->blendSource == 1U &&
      second->values.front().type == outputs.front().values.front().type)
    outputs.front().blendSource = 0;
  else
    problems.push_back(error(*second->values.front().variable, "WGSL cannot blend from two sources in this way")
                           .help("write exactly two colors of one type, at location 0 with the indices 0 and 1"));
}

} // namespace

StageInterface::StageInterface(const Module& module, EntryPoint entry, llvm::ArrayRef<VariableUse> used)
    : stage(stageOf(entry.model())) {
  const auto isStageVariable = [](const Inst& inst) {
    const auto storage = inst.as<spv::StorageClass>(0);
    return inst.is(Op::OpVariable) && (storage == spv::StorageClass::Input || storage == spv::StorageClass::Output);
  };
  struct Known {
    const Inst* firstUse = nullptr;
    bool isFlattened = false;
  };
  llvm::SmallDenseMap<Id, Known, 32> known;
  for (const VariableUse& use : used)
    if (isStageVariable(*use.variable))
      known[use.variable->id].firstUse = use.firstWrite ? use.firstWrite : use.first;
  const auto flatten = [&](Inst& variable) {
    if (!isStageVariable(variable))
      return;
    const bool isInitialized = variable.size() > 1;
    if (auto& [use, isFlattened] = known[variable.id]; !std::exchange(isFlattened, true))
      Flattener(module, *this, variable, use || !isInitialized ? use : &variable).run();
  };
  for (const Id id : entry.interface())
    flatten(module.def(id));
  for (const VariableUse& use : used)
    flatten(*use.variable);
  merge(module, inputs, true, problems);
  merge(module, outputs, false, problems);
  settleBlendSources(outputs, problems);

  // WebGPU asks the vertex shader for every input that the fragment shader declares. Vulkan asks only for those it
  // uses.
  if (stage == kFragmentStage)
    llvm::erase_if(inputs, [&](const StageSlot& slot) {
      return llvm::none_of(slot.values, [&](const StageValue& value) { return known[value.variable->id].firstUse; });
    });
}

std::optional<BuiltIn> builtInOf(const Module& module, Id variable) {
  const std::optional<uint32_t> value = decorationValue(module, variable, Decoration::BuiltIn);
  return value ? std::optional(static_cast<BuiltIn>(*value)) : std::nullopt;
}

} // namespace weave::target
