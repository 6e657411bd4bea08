#include "passes/checks/check_support.h"

#include "ir/constants.h"
#include "ir/decorations.h"
#include "passes/checks/check_promises.h"
#include "passes/checks/support_check.h"
#include "passes/log/log_variable.h"
#include "target/resources.h"
#include "target/stage_interface.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <bit>

namespace weave::passes {
namespace {

using namespace ir;
using namespace target;
using namespace host;
using spv::BuiltIn;
using Mode = spv::ExecutionMode;

struct StageAdvice {
  spv::ExecutionModel model;
  std::string_view name;
  std::string_view advice;
};

constexpr std::string_view kTessellate = "subdivide the mesh in a compute shader";
constexpr std::string_view kBuildMesh = "write the mesh to a buffer in a compute shader, and draw it indirectly";
constexpr std::string_view kTrace = "trace the rays in a compute shader, through a structure of your own";

constexpr StageAdvice kStages[] = {
    {spv::ExecutionModel::Geometry, "geometry", "use instancing, or make the primitives in a compute shader"},
    {spv::ExecutionModel::TessellationControl, "tessellation control", kTessellate},
    {spv::ExecutionModel::TessellationEvaluation, "tessellation evaluation", kTessellate},
    {spv::ExecutionModel::TaskNV, "task", kBuildMesh},
    {spv::ExecutionModel::TaskEXT, "task", kBuildMesh},
    {spv::ExecutionModel::MeshNV, "mesh", kBuildMesh},
    {spv::ExecutionModel::MeshEXT, "mesh", kBuildMesh},
    {spv::ExecutionModel::RayGenerationKHR, "ray generation", kTrace},
    {spv::ExecutionModel::IntersectionKHR, "ray intersection", kTrace},
    {spv::ExecutionModel::AnyHitKHR, "ray any-hit", kTrace},
    {spv::ExecutionModel::ClosestHitKHR, "ray closest-hit", kTrace},
    {spv::ExecutionModel::MissKHR, "ray miss", kTrace},
    {spv::ExecutionModel::CallableKHR, "ray callable", kTrace},
    {spv::ExecutionModel::Kernel, "OpenCL kernel", "compile it for Vulkan"},
};

/// Modes that a WGSL shader has anyway, or that only permit something.
constexpr Mode kHarmlessModes[] = {
    Mode::OriginUpperLeft, Mode::DepthReplacing, Mode::DepthGreater,  Mode::DepthLess,       Mode::DepthUnchanged,
    Mode::LocalSize,       Mode::LocalSizeId,    Mode::LocalSizeHint, Mode::LocalSizeHintId,
};

class EntryCheck {
public:
  EntryCheck(SupportCheck& check, const HostChanges& host, EntryPoint entry)
      : check_(check), host_(host), module_(check.module), function_(module_.function(entry.function())),
        used_(check.uses.below(function_)), interface_(module_, entry, used_) {}

  void run(llvm::ArrayRef<const Inst*> modes) {
    for (Diagnostic& problem : interface_.problems)
      check_.report(std::move(problem));
    for (const StageSlot& slot : interface_.inputs)
      checkInput(slot);
    for (const Inst* mode : modes)
      checkMode(*mode);
    checkBindings();
  }

  bool writes(BuiltIn builtIn) const {
    return llvm::any_of(interface_.outputs,
                        [&](const StageSlot& slot) { return slot.builtIn && slot.builtIn->builtIn == builtIn; });
  }

  /// Whether it may set a PointSize other than 1.
  bool sizesPoints() const {
    bool found = false;
    for (const StageSlot& slot : interface_.outputs) {
      if (!slot.builtIn || slot.builtIn->builtIn != BuiltIn::PointSize)
        continue;
      const Inst* variable = slot.values.front().variable;
      if (check_.uses.of(variable->id).firstEscape || !slot.values.front().path.empty() ||
          (variable->size() > 1 && !isOne((*variable)[1])))
        return true;
      forEachInst([&](const Inst& inst) {
        found |= (inst.is(Op::OpCopyMemory) || (inst.is(Op::OpStore) && !isOne(inst[1]))) &&
                 check_.uses.root(inst[0]) == variable;
      });
    }
    return found;
  }

private:
  bool isOne(Id value) const { return constantValue(module_, value) == std::bit_cast<uint32_t>(1.0F); }

  template <class Visit>
  void forEachInst(Visit&& visit) const {
    for (const Function* function : check_.uses.reachable({&function_}))
      function->forEachInst(visit);
  }

  void checkInput(const StageSlot& slot) {
    if (!slot.builtIn && (!slot.perVertex || check_.has(Capability::PerVertexInputs)))
      return;
    const Inst& variable = *slot.values.front().variable;
    const Inst* first = check_.uses.of(variable.id).first;
    const Inst& at = first ? *first : variable;
    if (!slot.builtIn)
      return check_.report(error(at, "standard WGSL has no access to the values at each vertex, which the input " +
                                         describe(module_, variable.id) + " needs")
                               .help("pass each of them in a flat variable, or " + std::string(kUseWgpu)));
    if (slot.builtIn->capability && !check_.has(*slot.builtIn->capability))
      check_.report(error(at, "standard WGSL has no built-in like " + enumName("BuiltIn", word(slot.builtIn->builtIn)) +
                                  " (" + std::string(slot.builtIn->feature) + ")")
                        .help(kUseWgpu));
    else if (slot.builtIn->builtIn == BuiltIn::PointCoord && !check_.options.ignorePointSize)
      check_.report(error(at, "WebGPU draws every point as one pixel, but this reads PointCoord")
                        .help("draw instanced quads instead, or pass --ignore-point-size"));
    else if (slot.builtIn->support == BuiltInValue::Support::Computed && !slot.values.front().path.empty())
      check_.report(error(at, "cannot replace the built-in " + enumName("BuiltIn", word(slot.builtIn->builtIn)) +
                                  " inside a block")
                        .help("make it a variable of its own"));
  }

  void checkMode(const Inst& inst) {
    const auto mode = inst.as<Mode>(1);
    if (llvm::is_contained(kHarmlessModes, mode) || checkPromise(check_, function_, inst))
      return;
    if (mode == Mode::EarlyFragmentTests)
      return checkEarlyTests();
    check_.report(
        error(function_.def(), "WGSL has nothing like the execution mode " + enumName("ExecutionMode", word(mode)))
            .help("leave it out of the shader for this target"));
  }

  /// Late tests give the same picture unless the shader has side effects or changes what is tested.
  void checkEarlyTests() {
    if (check_.has(Capability::EarlyDepthTest))
      return;
    const Inst* observer = writes(BuiltIn::FragDepth) || writes(BuiltIn::SampleMask) ? &function_.def() : nullptr;
    forEachInst([&](const Inst& inst) { observer = discards(inst.op) ? &inst : observer; });
    for (const VariableUse& use : used_) {
      const ResourceKind kind = resourceOf(module_, *use.variable).kind;
      if (isLogVariable(module_, host_, use.variable->id))
        module_.warnings.push_back(warning(function_.def(),
                                           "standard WGSL cannot force early fragment tests, so fragments "
                                           "that fail the depth or stencil test are logged too"));
      else if (kind != ResourceKind::None && use.firstWrite)
        observer = use.firstWrite;
      else if (kind == ResourceKind::StorageBuffer && use.firstEscape && !observer)
        observer = use.firstEscape;
    }
    if (observer)
      check_.report(error(*observer, "standard WGSL cannot force early fragment tests, and they make a difference here")
                        .help(kUseWgpu));
  }

  void checkBindings() {
    // For each slot, an image and a buffer that have it.
    llvm::SmallDenseMap<std::pair<uint64_t, uint64_t>, std::array<const VariableUse*, 2>, 16> holders;
    for (const VariableUse& use : used_) {
      const Resource resource = resourceOf(module_, *use.variable);
      if (!resource.slot || resource.kind == ResourceKind::Sampler || resource.kind == ResourceKind::PushConstants)
        continue;
      if (interface_.stage == kVertexStage && use.firstWrite)
        check_.report(error(*use.firstWrite, "a WGSL vertex shader cannot write to " + describe(module_, resource.id()))
                          .help("move that work to a compute shader"));
      auto& [image, buffer] = holders[{resource.slot->group, resource.slot->binding}];
      (use.variable->as<spv::StorageClass>(0) == spv::StorageClass::UniformConstant ? image : buffer) = &use;
      if (image && buffer)
        check_.report(error(*use.first, "the image " + describe(module_, image->variable->id) + " and the buffer " +
                                            describe(module_, buffer->variable->id) + " are both at " +
                                            describe(*resource.slot))
                          .help("give each a binding of its own"));
    }
  }

  SupportCheck& check_;
  const HostChanges& host_;
  Module& module_;
  const Function& function_;
  const llvm::SmallVector<VariableUse, 16> used_;
  StageInterface interface_;
};

Diagnostic refuseStage(const Module& module, EntryPoint entry) {
  const auto* known = std::ranges::find(kStages, entry.model(), &StageAdvice::model);
  const bool isKnown = known != std::end(kStages);
  const Function& function = module.function(entry.function());
  const Inst& at =
      function.def().loc != Loc::None || function.blocks.empty() ? function.def() : *function.entry().first();
  Diagnostic refusal =
      error(at, "WGSL has no " +
                    (isKnown ? std::string(known->name) : enumName("ExecutionModel", word(entry.model()))) + " shaders")
          .note("`" + std::string(entry.name()) + "` is one; WGSL has vertex, fragment and compute shaders")
          .help(isKnown ? known->advice : "use one of those");
  if (module.entryPoints.first() != module.entryPoints.last())
    refusal.advice += ", or pick other entry points with --entry-point";
  return refusal;
}

} // namespace

void SupportCheck::report(Diagnostic diagnostic) {
  const Span& span = module.locations[diagnostic.loc].span;
  if (seen_.emplace(span.file, span.line, diagnostic.message).second)
    errors_.push_back(std::move(diagnostic));
}

llvm::Error SupportCheck::takeErrors() {
  llvm::Error all = llvm::Error::success();
  for (Diagnostic& diagnostic : errors_)
    all = llvm::joinErrors(std::move(all), std::move(diagnostic));
  return all;
}

llvm::Error checkSupport(Module& module, const WgslOptions& options, HostChanges& host) {
  if (module.entryPoints.empty())
    return error("the module has no entry point").help("WGSL needs a vertex, fragment or compute shader to start from");
  SupportCheck check(module, options);
  llvm::SmallDenseMap<Id, llvm::SmallVector<const Inst*, 2>> modes;
  for (const Inst& mode : module.executionModes)
    modes[mode[0]].push_back(&mode);

  llvm::SmallVector<const Function*, 8> roots;
  bool ignoresPointSize = false;
  for (Inst& inst : module.entryPoints) {
    const EntryPoint entry{inst};
    if (stageOf(entry.model()) == kNoStage) {
      check.report(refuseStage(module, entry));
      continue;
    }
    EntryCheck entryCheck(check, host, entry);
    entryCheck.run(modes[entry.function()]);
    const bool sizesPoints = entryCheck.sizesPoints();
    if (sizesPoints && options.ignorePointSize) {
      ignoresPointSize = true;
    } else if (sizesPoints) {
      host.sizedPoints.insert(EntryKey::of(entry));
      host.notes.push_back("`" + std::string(entry.name()) +
                           "` must not draw points: it sets PointSize, and WebGPU's points are one pixel");
    }
    roots.push_back(&module.function(entry.function()));
  }
  if (ignoresPointSize)
    host.notes.emplace_back("PointSize is ignored: every point is one pixel");
  const auto functions = check.uses.reachable(roots);
  checkResources(check, functions);
  checkInstructions(check, functions);
  return check.takeErrors();
}

} // namespace weave::passes
