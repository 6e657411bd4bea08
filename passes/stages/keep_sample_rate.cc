#include "passes/stages/keep_sample_rate.h"

#include "ir/analysis/entry_points.h"
#include "ir/builder.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/types.h"
#include "passes/control/unwind.h"
#include "passes/stages/lower_built_ins.h"
#include "passes/support/blocks.h"
#include "target/stage_interface.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

namespace weave::passes {
namespace {

using namespace ir;
using spv::BuiltIn;
using spv::Decoration;

bool asksForSampleRate(const Inst& annotation) {
  if (!annotation.is(Op::OpDecorate) && !annotation.is(Op::OpMemberDecorate))
    return false;
  const uint32_t at = annotation.is(Op::OpDecorate) ? 1 : 2;
  const auto builtIn = annotation.as<BuiltIn>(at + 1);
  return annotation.as<Decoration>(at) == Decoration::Sample ||
         (annotation.as<Decoration>(at) == Decoration::BuiltIn &&
          (builtIn == BuiltIn::SampleId || builtIn == BuiltIn::SamplePosition));
}

/// Whether the WGSL will run at sample rate if it uses `variable`. A flat input has no sampling there.
bool givesSampleRate(const Module& module, const Inst& variable) {
  return target::builtInOf(module, variable.id) == BuiltIn::SampleId ||
         (hasDecoration(module, variable.id, Decoration::Sample) &&
          !hasDecoration(module, variable.id, Decoration::Flat) && isFloat(module, pointee(module, variable.type)));
}

void useSampleIndex(Module& module, Function& shader) {
  const Id index = builtInInput(module, BuiltIn::SampleId, intType(module), "sample_index");
  decorate(module, index, Decoration::Flat);
  Builder b(module, *shader.entry().firstOrdinary());
  const Id value = b.load(index);
  control::returnIf(module,
                    module.def(b.compare(Op::OpIEqual, value, constant(module, module.typeOf(value), UINT32_MAX))));
  finishCutting(module, shader);
}

} // namespace

llvm::Error keepSampleRate(Module& module) {
  // Variables, and the structs whose members ask.
  llvm::DenseSet<Id> asking;
  for (const Inst& annotation : module.annotations)
    if (asksForSampleRate(annotation))
      asking.insert(annotation[0]);
  const auto asks = [&](Id variable) {
    Id type = pointee(module, module.typeOf(variable));
    while (isArray(module, type))
      type = elementType(module, type);
    return module.def(variable).as<spv::StorageClass>(0) == spv::StorageClass::Input &&
           (asking.contains(variable) || asking.contains(type));
  };

  const CallGraph calls(module);
  llvm::SetVector<Function*> shaders;
  for (Inst& inst : module.entryPoints) {
    const EntryPoint entry{inst};
    Function& function = module.function(entry.function());
    if (entry.model() == spv::ExecutionModel::Fragment && llvm::any_of(entry.interface(), asks) &&
        llvm::none_of(calls.reachableVariables(function),
                      [&](const Inst* variable) { return asks(variable->id) && givesSampleRate(module, *variable); }))
      shaders.insert(&function);
  }
  for (Function* shader : shaders)
    useSampleIndex(module, *shader);
  if (!shaders.empty())
    completeInterfaces(module);
  return llvm::Error::success();
}

bool declaresSampleRateInput(const Module& module) { return llvm::any_of(module.annotations, asksForSampleRate); }

} // namespace weave::passes
