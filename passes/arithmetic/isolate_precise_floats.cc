#include "passes/arithmetic/isolate_precise_floats.h"

#include "ir/analysis/entry_points.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/types.h"
#include "passes/arithmetic/float_controls.h"
#include "passes/checks/check_number_types.h"
#include "passes/stages/lower_built_ins.h"
#include "passes/support/emitter.h"
#include "passes/support/entry_functions.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace weave::passes {
namespace {

using namespace ir;
using spv::BuiltIn;
using Model = spv::ExecutionModel;

bool setsFastMathDefault(const Inst& mode) { return mode.as<spv::ExecutionMode>(1) == fast_math::kDefaultMode; }

class Isolator {
public:
  explicit Isolator(Module& module) : module_(module), e_(module) {}

  void run() {
    findOperations();
    if (operations_.empty())
      return;
    zero_ = addGlobalVariable(module_, spv::StorageClass::Private, intType(module_), operations_.front()->loc).id;
    setName(module_, zero_, "opaque_zero");
    for (Inst* inst : operations_)
      isolate(*inst);
    e_.finish();
    const CallGraph calls(module_);
    for (const Model model : {Model::Vertex, Model::Fragment, Model::GLCompute})
      for (Function* shader : entryFunctions(module_, model))
        if (llvm::is_contained(calls.reachableVariables(*shader), &module_.def(zero_)))
          setZero(*shader, model);
    completeInterfaces(module_);
  }

private:
  bool isArithmetic(const Inst& inst) const {
    return (isBetween(inst.op, Op::OpFAdd, Op::OpDot) || module_.extSet(inst) == ExtSet::Glsl) &&
           isFloat(module_, inst.type) && hasOrdinaryTypes(module_, inst);
  }

  void findOperations() {
    // Functions, each with a scalar type that is precise in it by default.
    llvm::DenseSet<std::pair<Id, Id>> byDefault;
    llvm::DenseMap<Id, std::vector<Function*>> shadersByType;
    for (const Inst& mode : module_.executionModes)
      if (setsFastMathDefault(mode) && module_.def(mode[0]).is(Op::OpFunction) &&
          !fast_math::grants(constantValue(module_, mode[3]).value_or(0), fast_math::kRegrouping))
        shadersByType[mode[2]].push_back(&module_.function(mode[0]));
    const CallGraph calls(module_);
    for (const auto& [type, shaders] : shadersByType)
      for (const Function* function : calls.reachable(shaders))
        byDefault.insert({function->id(), type});
    module_.forEachBodyInst([&](Inst& inst) {
      if (!isArithmetic(inst))
        return;
      const std::optional<uint32_t> flags = decorationValue(module_, inst.id, spv::Decoration::FPFastMathMode);
      if (hasDecoration(module_, inst.id, spv::Decoration::NoContraction) ||
          (flags ? !fast_math::grants(*flags, fast_math::kRegrouping)
                 : byDefault.contains({inst.function()->id(), scalarOf(module_, inst.type).id}))) {
        operations_.push_back(&inst);
        results_.insert(inst.id);
      }
    });
  }

  Expr opaque(Expr value) {
    if (module_.def(value.type()).is(Op::OpTypeMatrix))
      return generate(module_, value.type(), [&](uint32_t column) { return opaque(value[column]); });
    return e_.call("precise_value", {value}, [&](auto x) {
      // WGSL has no integer as wide as an f16, but every f16 is an f32.
      const bool isHalf = x[0].width() == 16;
      const Id wideType = isHalf ? vectorType(module_, floatType(module_), x[0].count()) : x[0].type();
      const Expr wide = isHalf ? apply(Op::OpFConvert, wideType, {x[0]}) : x[0];
      const Expr zero = apply(Op::OpLoad, intType(module_), {e_.value(zero_)}).resized(wide.width());
      // Not an XOR: a driver cancels two of those, and a result that comes back through a variable gets two.
      const Expr same = bitcast(wide.asUnsigned() | splat(zero, wide.count()), wideType);
      return isHalf ? apply(Op::OpFConvert, x[0].type(), {same}) : same;
    });
  }

  void isolate(Inst& inst) {
    e_.moveTo(inst, inst.loc);
    const uint32_t firstValue = inst.is(Op::OpExtInst) ? 2 : 0;
    Exprs operands;
    for (const Id word : inst.operands()) {
      if (operands.size() < firstValue)
        operands.push_back(e_.literal(word));
      else if (isFloat(module_, module_.typeOf(word)) && !isConstant(module_.def(word).op) && !results_.contains(word))
        operands.push_back(opaque(e_.value(word)));
      else
        operands.push_back(e_.value(word));
    }
    for (const auto decoration : {spv::Decoration::NoContraction, spv::Decoration::FPFastMathMode})
      removeDecoration(module_, inst.id, decoration);
    e_.replace(inst, opaque(e_.operation(inst.op, inst.type, operands)));
  }

  Expr input(BuiltIn builtIn, Id type, std::string_view name) {
    const Id variable = builtInInput(module_, builtIn, type, name);
    return apply(Op::OpLoad, pointee(module_, module_.typeOf(variable)), {e_.value(variable)})[0].asUnsigned();
  }

  /// Something that is false in every invocation.
  Expr never(Model model) {
    const Id u32 = intType(module_);
    if (model == Model::GLCompute)
      return equal(input(BuiltIn::NumWorkgroups, vectorType(module_, u32, 3), "num_workgroups"), 0);
    if (model == Model::Fragment)
      return equal(input(BuiltIn::FragCoord, vectorType(module_, floatType(module_), 4), "frag_coord"), UINT32_MAX);
    const Expr vertex = input(BuiltIn::VertexIndex, u32, "vertex_index");
    return equal(vertex & input(BuiltIn::InstanceIndex, u32, "instance_index"), UINT32_MAX);
  }

  void setZero(const Function& shader, Model model) {
    e_.moveTo(*shader.entry().firstOrdinary(), module_.def(zero_).loc);
    e_.store(zero_, fromBool(never(model), intType(module_)));
  }

  Module& module_;
  Emitter e_;
  std::vector<Inst*> operations_;
  llvm::DenseSet<Id> results_;
  Id zero_ = 0;
};

} // namespace

llvm::Error isolatePreciseFloats(Module& module) {
  Isolator(module).run();
  return llvm::Error::success();
}

bool hasPreciseFloats(const Module& module, const Features& features) {
  return features.has(spv::Decoration::NoContraction) || features.has(spv::Decoration::FPFastMathMode) ||
         llvm::any_of(module.executionModes, setsFastMathDefault);
}

} // namespace weave::passes
