/// An entry point is its SPIR-V function with a signature around it. Each input variable is put together from the
/// parameters before the body runs, and every `return` gathers the outputs from their private variables.
#include "host/stage_plan.h"
#include "ir/decorations.h"
#include "ir/types.h"
#include "wgsl/declarations.h"
#include "wgsl/minify.h"
#include "wgsl/names.h"
#include "wgsl/resources.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace weave::wgsl {
namespace {

using target::StageSlot;
using target::StageValue;

constexpr std::string_view kComponents = "xyzw";

std::string call(std::string_view callee, std::string_view arguments) {
  return std::string(callee) + "(" + std::string(arguments) + ")";
}

class EntryPrinter {
public:
  EntryPrinter(Printer& p, ir::EntryPoint entry, std::string_view name, const ir::VariableUses& uses,
               const llvm::SmallPtrSetImpl<const Inst*>& parameterInputs, const host::StagePlan& stages)
      : p_(p), module_(p.module), entry_(entry), name_(name), parameterInputs_(parameterInputs),
        used_(uses.below(module_.function(entry.function()))), interface_(module_, entry, used_) {
    stages.apply(entry, interface_);
  }

  void print(const ir::WorkgroupSizes& sizes, bool testsEarly) {
    checkInterface();
    nameParameters();
    const std::string result = printResultType();
    const auto signature = [&] { printSignature(sizes, testsEarly); };
    const auto prologue = [&] { printPrologue(); };
    printEntryFunction(p_, module_.function(entry_.function()), {signature, prologue, result});
  }

private:
  /// A value of an input variable, and the expression that gives it.
  struct Part {
    llvm::ArrayRef<uint32_t> path;
    std::string expression;
  };

  /// The support check has seen this already, but not through pointers that were passed around.
  void checkInterface() {
    for (ir::Diagnostic& problem : interface_.problems)
      p_.fail(std::move(problem));
    llvm::erase_if(interface_.outputs,
                   [](const StageSlot& slot) { return slot.builtIn && slot.builtIn->name.empty(); });
    for (const ir::VariableUse& use : used_) {
      usedVariables_.insert(use.variable);
      if (interface_.stage == target::kVertexStage && (use.firstWrite || use.atomic) &&
          target::resourceOf(module_, *use.variable).variable)
        p_.fail(ir::error(use.firstWrite ? *use.firstWrite : *use.first,
                          "a WGSL vertex shader cannot have write access to " + ir::describe(module_, use.variable->id))
                    .help("move that work to a compute shader"));
    }
  }

  /// `value`'s variable and path, as a reference and as a name.
  std::pair<std::string_view, std::string_view> spell(const StageValue& value) {
    const std::string_view variable = p_.globalName(value.variable->id);
    if (value.path.empty())
      return {variable, variable};
    std::string reference(variable);
    std::string name = reference;
    Id type = ir::pointee(module_, value.variable->type);
    for (const uint32_t index : value.path) {
      const bool isMember = module_.def(type).is(Op::OpTypeStruct);
      const std::string step = isMember ? std::string(p_.memberName(type, index)) : std::to_string(index);
      reference += isMember ? "." + step : "[" + step + "]";
      name += "_" + step;
      type = ir::elementType(module_, type, index);
    }
    return {p_.names().keep(reference), p_.names().keep(name)};
  }

  /// Whether the slot is exactly its one value.
  bool isPlain(const StageSlot& slot) {
    if (slot.values.size() != 1 || slot.perVertex)
      return false;
    const Id type = slot.values.front().type;
    return slot.builtIn
               ? slotType(module_, slot) == ir::describeType(module_, type)
               : slot.width == ir::componentCount(module_, type) && slot.isSigned == ir::isSigned(module_, type);
  }

  void nameParameters() {
    for (const StageSlot& slot : interface_.inputs) {
      const StageValue& first = slot.values.front();
      if (first.path.empty() && parameterInputs_.contains(first.variable) && isPlain(slot)) {
        parameters_.push_back(p_.globalName(first.variable->id));
        continue;
      }
      const std::string_view stem = slot.builtIn ? slot.builtIn->name : spell(first).second;
      parameters_.push_back(p_.freshName(Spelling{stem, !slot.builtIn && first.path.empty() ? "_in" : ""}.str()));
      for (const StageValue& value : slot.values)
        if (usedVariables_.contains(value.variable))
          parts_[value.variable].push_back({value.path, readParameter(slot, value, parameters_.back())});
    }
  }

  std::string readParameter(const StageSlot& slot, const StageValue& value, std::string_view parameter) {
    std::string expression(parameter);
    if (slot.perVertex)
      expression += "[" + std::to_string(value.path.front()) + "]";
    const Id type = ir::isArray(module_, value.type) ? ir::elementType(module_, value.type) : value.type;
    if (const uint32_t count = ir::componentCount(module_, type); !slot.builtIn && count != slot.width)
      expression += "." + std::string(kComponents.substr(value.component, count));
    if (ir::isSigned(module_, type) != slot.isSigned)
      expression = call(p_.typeName({type}), expression);
    if (type == value.type)
      return expression;
    // A sample mask. WebGPU has at most 32 samples.
    for (uint32_t index = 1; index < *ir::elementCount(module_, value.type); ++index)
      expression += ", 0";
    return call(p_.typeName({value.type}), expression);
  }

  /// The expression for an output.
  std::string gather(const StageSlot& slot) {
    const StageValue& first = slot.values.front();
    std::string reference(spell(first).first);
    const bool isClipDistance = slot.builtIn && slot.builtIn->builtIn == spv::BuiltIn::ClipDistance;
    if (isPlain(slot) || (isClipDistance && ir::isArray(module_, first.type)))
      return reference;
    const std::string type = slotType(module_, slot);
    if (slot.builtIn)
      return call(type, ir::isArray(module_, first.type) ? reference + "[0]" : reference);
    llvm::SmallVector<std::string, 4> arguments;
    for (uint32_t component = 0; component < slot.width;) {
      const auto* value = llvm::find_if(slot.values, [&](const StageValue& v) { return v.component == component; });
      if (value == slot.values.end()) {
        // A color that lacks alpha is opaque.
        arguments.emplace_back(component == 3 && interface_.stage == target::kFragmentStage ? "1" : "0");
        ++component;
        continue;
      }
      const Sign sign = slot.isSigned ? Sign::Signed : Sign::Unsigned;
      reference = spell(*value).first;
      arguments.push_back(ir::isSigned(module_, value->type) == slot.isSigned
                              ? reference
                              : call(p_.typeName({value->type, sign}), reference));
      component += ir::componentCount(module_, value->type);
    }
    return arguments.size() == 1 ? arguments.front() : call(type, llvm::join(arguments, ", "));
  }

  void printAttributes(const StageSlot& slot) {
    constexpr std::string_view kInterpolations[] = {"perspective", "linear", "flat"};
    constexpr std::string_view kSamplings[] = {"", ", centroid", ", sample"};
    if (slot.builtIn) {
      // wgpu has subgroups without a directive, and refuses one.
      if (!slot.builtIn->enable.empty() &&
          (slot.builtIn->enable != "subgroups" || p_.options.target.has(target::Capability::SubgroupsDirective)))
        p_.enable(slot.builtIn->enable);
      p_ << "@builtin(" << slot.builtIn->name << (slot.invariant ? ") @invariant " : ") ");
      return;
    }
    if (ir::isFloat(module_, slot.values.front().type) && ir::bitWidth(module_, slot.values.front().type) == 16)
      p_.enable("f16");
    p_ << "@location(" << slot.location << ") ";
    if (slot.blendSource) {
      p_.enable("dual_source_blending");
      p_ << "@blend_src(" << *slot.blendSource << ") ";
    }
    if (slot.perVertex) {
      p_.enable("wgpu_per_vertex");
      p_ << "@interpolate(per_vertex) ";
      return;
    }
    if (slot.interpolation != StageSlot::Interpolation::Perspective || slot.sampling != StageSlot::Sampling::Center)
      p_ << "@interpolate(" << kInterpolations[ir::word(slot.interpolation)] << kSamplings[ir::word(slot.sampling)]
         << ") ";
  }

  ir::Loc locationOf(const Inst& variable) const {
    return variable.loc != ir::Loc::None ? variable.loc : p_.firstUse(variable.id);
  }

  /// Declares the struct of the outputs, if there are several. Returns the expression that gathers them.
  std::string printResultType() {
    if (interface_.outputs.size() < 2)
      return interface_.outputs.empty() ? "" : gather(interface_.outputs.front());
    resultType_ = p_.freshName(Spelling{name_, "_output"}.str());
    p_.paragraph() << "struct " << resultType_;
    p_.open();
    llvm::SmallString<256> result{resultType_, "("};
    ShortNames shortNames('a');
    for (const StageSlot& slot : interface_.outputs) {
      const StageValue& first = slot.values.front();
      const std::string_view name = spell(first).second;
      p_.line(locationOf(*first.variable));
      printAttributes(slot);
      if (p_.shortensMembers)
        p_ << shortNames[&slot - interface_.outputs.data()];
      else
        p_ << (first.path.empty() ? name : p_.freshName(name));
      p_ << ": " << slotType(module_, slot) << ',';
      result.append({gather(slot), &slot == &interface_.outputs.back() ? ")" : ", "});
    }
    p_.close();
    return std::string(result);
  }

  void printSignature(const ir::WorkgroupSizes& sizes, bool testsEarly) {
    p_ << '@' << target::stageName(interface_.stage);
    if (interface_.stage == target::kComputeStage) {
      p_ << ' ';
      printWorkgroupSize(p_, sizes, entry_.function());
    }
    if (testsEarly)
      p_ << " @early_depth_test(force)";
    const ir::Loc loc = p_.text.loc;
    p_.line(loc) << "fn ";
    p_.mark(loc, entry_.function());
    p_ << name_;
    p_.mark(loc);
    p_ << '(';
    const bool onOneLine = parameters_.size() < 2;
    for (size_t index = 0; index < parameters_.size(); ++index) {
      const StageSlot& slot = interface_.inputs[index];
      if (!onOneLine)
        p_.line(locationOf(*slot.values.front().variable)) << "    ";
      printAttributes(slot);
      const std::string type = slotType(module_, slot);
      p_ << parameters_[index] << ": " << (slot.perVertex ? "array<" + type + ", 3>" : type) << (onOneLine ? "" : ",");
    }
    (onOneLine ? p_ : p_.line(loc)) << ')';
    if (!resultType_.empty()) {
      p_ << " -> " << resultType_;
    } else if (!interface_.outputs.empty()) {
      p_ << " -> ";
      printAttributes(interface_.outputs.front());
      p_ << slotType(module_, interface_.outputs.front());
    }
  }

  /// Prints a value of `type` from the leading `parts`, which are in the order of their paths, and drops those.
  void printAssembled(Id type, size_t depth, llvm::ArrayRef<Part>& parts) {
    if (!parts.empty() && parts.front().path.size() == depth) {
      p_ << parts.front().expression;
      parts = parts.drop_front();
      return;
    }
    p_ << Type{type} << '(';
    for (uint32_t index = 0; index < ir::elementCount(module_, type).value_or(0); ++index) {
      const Id element = ir::elementType(module_, type, index);
      p_ << (index ? ", " : "");
      llvm::ArrayRef<Part> inner = parts.take_while([&](const Part& part) { return part.path[depth] == index; });
      parts = parts.drop_front(inner.size());
      if (inner.empty())
        p_ << Type{element} << "()";
      else
        printAssembled(element, depth + 1, inner);
    }
    p_ << ')';
  }

  void printPrologue() {
    for (auto& [variable, parts] : parts_) {
      std::ranges::sort(
          parts, [](const Part& a, const Part& b) { return std::ranges::lexicographical_compare(a.path, b.path); });
      p_.line(locationOf(*variable)) << (parameterInputs_.contains(variable) ? "let " : "")
                                     << p_.globalName(variable->id) << " = ";
      llvm::ArrayRef<Part> rest = parts;
      printAssembled(ir::pointee(module_, variable->type), 0, rest);
      p_ << ';';
    }
  }

  Printer& p_;
  const ir::Module& module_;
  ir::EntryPoint entry_;
  std::string_view name_;
  const llvm::SmallPtrSetImpl<const Inst*>& parameterInputs_;
  llvm::SmallVector<ir::VariableUse, 16> used_;
  llvm::SmallPtrSet<const Inst*, 16> usedVariables_;
  target::StageInterface interface_;
  /// The name of each input.
  llvm::SmallVector<std::string_view, 8> parameters_;
  /// For the input variables that are not simply a parameter.
  llvm::MapVector<const Inst*, std::vector<Part>> parts_;
  std::string_view resultType_;
};

} // namespace

void printEntryPoints(Printer& p, llvm::ArrayRef<std::string> names, const host::StagePlan& stages) {
  const ir::VariableUses& uses = p.variableUses();
  const auto parameters = parameterInputs(p);
  const ir::WorkgroupSizes sizes(p.module);
  // For the web, the support check lets early tests through only where they make no difference.
  llvm::SmallDenseSet<Id> testEarly;
  for (const Inst& mode : p.module.executionModes)
    if (mode[1] == ir::word(spv::ExecutionMode::EarlyFragmentTests) &&
        p.options.target.has(target::Capability::EarlyDepthTest))
      testEarly.insert(mode[0]);
  for (Inst& inst : p.module.entryPoints) {
    const ir::EntryPoint entry{inst};
    EntryPrinter(p, entry, names.front(), uses, parameters, stages)
        .print(sizes, entry.model() == spv::ExecutionModel::Fragment && testEarly.contains(entry.function()));
    names = names.drop_front();
  }
}

} // namespace weave::wgsl
