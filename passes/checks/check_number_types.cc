#include "passes/checks/check_number_types.h"

#include "ir/decorations.h"
#include "ir/operands.h"
#include "ir/types.h"

#include <set>

namespace weave::passes {
namespace {

using namespace ir;
using namespace target;

bool isExotic(const Inst& type) {
  return (type.is(Op::OpTypeInt) && type[0] > 64) ||
         (type.is(Op::OpTypeFloat) && (type[0] < 16 || type[0] > 64 || type.size() > 1));
}

Diagnostic refusal(const Inst& at, const Inst& type) {
  if (type.is(Op::OpTypeInt))
    return error(at, "WGSL has no " + llvm::Twine(type[0]) + "-bit integers").help("use at most 64 bits");
  if (type.size() > 1)
    return error(at, "WGSL has no floats with the encoding " + enumName("FPEncoding", type[1])).help("use f16 or f32");
  return error(at, "WGSL has no " + llvm::Twine(type[0]) + "-bit floats")
      .help(type[0] == 64 ? "use f32 in place of f64, or pass --wgsl-target=wgpu if this only runs natively"
                          : "use f16 or f32");
}

class NumberCheck {
public:
  NumberCheck(const Module& module, Target target) : module_(module), culprits_(module.bound()) {
    for (const Inst& inst : module.globals) {
      if (isExotic(inst) || (inst.is(Op::OpTypeFloat) && inst[0] == 64 && !target.has(Capability::Float64)))
        culprits_[inst.id] = inst.id;
      else if (isTypeDeclaration(inst.op))
        forEachId(module, inst, [&](Id part) { culprits_[inst.id] = std::max(culprits_[inst.id], culprit(part)); });
    }
  }

  llvm::Error run() {
    module_.forEachBodyInst([&](const Inst& inst) {
      if (!module_.isDebugRecord(inst))
        report(inst, computesWith(inst));
    });
    // A declaration alone says less than a use, so it is named only if there is none.
    if (reported_.empty())
      checkDeclarations();
    return std::move(failure_);
  }

private:
  Id culprit(Id type) const { return type < culprits_.size() ? culprits_[type] : 0; }

  /// Only scalars, vectors and matrices count: a struct that is passed along says nothing about the source's numbers.
  Id computesWith(const Inst& inst) const {
    Id found = scalarCulprit(inst.type);
    forEachId(module_, inst, [&](Id id) { found = std::max(found, scalarCulprit(module_.typeOf(id))); });
    return found;
  }

  Id scalarCulprit(Id type) const {
    return culprit(type) && isScalar(module_, scalarOf(module_, type).id) ? culprit(type) : 0;
  }

  void checkDeclarations() {
    for (const Inst& inst : module_.globals)
      if (inst.is(Op::OpVariable) || isSpecConstant(inst.op))
        report(inst, culprit(inst.type));
    if (!reported_.empty())
      return;
    for (const Function* function : module_.functions) {
      report(function->def(), culprit(function->def()[1]));
      function->forEachInst([&](const Inst& inst) { report(inst, culprit(inst.type)); });
    }
  }

  void report(const Inst& inst, Id type) {
    if (!type)
      return;
    Diagnostic diagnostic = refusal(inst, module_.def(type));
    if (!reported_.emplace(diagnostic.loc, inst.function() ? inst.function()->id() : inst.id).second)
      return;
    if (!inst.function())
      diagnostic.notes.push_back("in the type of " + describe(module_, inst.id));
    failure_ = llvm::joinErrors(std::move(failure_), std::move(diagnostic));
  }

  const Module& module_;
  /// For each type, a number type in it that the target lacks.
  std::vector<Id> culprits_;
  /// Locations, each with its function or global.
  std::set<std::pair<Loc, Id>> reported_;
  llvm::Error failure_ = llvm::Error::success();
};

} // namespace

llvm::Error checkNumberTypes(const Module& module, Target target) { return NumberCheck(module, target).run(); }

bool hasOrdinaryTypes(const Module& module, const Inst& inst) {
  const auto isOrdinary = [&](Id type) {
    return module.def(type).op <= Op::OpTypePipe && !isExotic(scalarOf(module, type));
  };
  bool ordinary = isOrdinary(inst.type);
  forEachId(module, inst, [&](Id id) { ordinary &= isOrdinary(module.typeOf(id)); });
  return ordinary;
}

bool hasUnusualNumberTypes(const ir::Features& features) {
  return features.hasFloatOtherThan(32) || features.hasInt(128);
}

} // namespace weave::passes
