/// Which vertex and fragment shaders form pipelines, and what makes the values between them fit. Vulkan lets the two
/// sides of a location differ in ways that WebGPU does not.
#pragma once

#include "target/options.h"
#include "target/stage_interface.h"

#include <map>

namespace weave::host {

/// Names an entry point across passes, which may give it another function.
struct EntryKey {
  target::StageBit stage = target::kNoStage;
  std::string name;

  static EntryKey of(ir::EntryPoint entry) { return {target::stageOf(entry.model()), std::string(entry.name())}; }

  auto operator<=>(const EntryKey&) const = default;
};

/// Where an entry point comes from that was linked or copied.
struct EntrySource {
  std::string originalName;
  /// The input's file name, if several were linked.
  std::string input;

  bool operator==(const EntrySource&) const = default;
};

/// What both stages must declare alike at a location.
struct Varying {
  uint32_t location = 0;
  uint32_t width = 0;
  bool isFloat = false;
  uint32_t bits = 0;
  bool isSigned = false;
  target::SlotAttributes::Interpolation interpolation = {};
  target::SlotAttributes::Sampling sampling = {};

  auto operator<=>(const Varying&) const = default;
};

/// The outputs of a vertex shader or the inputs of a fragment shader, by location.
using Varyings = std::vector<Varying>;

struct RenderPipeline {
  std::string name;
  EntryKey vertex;
  std::optional<EntryKey> fragment;

  bool operator==(const RenderPipeline&) const = default;
};

struct StagePlan {
  std::vector<RenderPipeline> pipelines;
  /// As the WGSL is to declare them.
  std::map<EntryKey, Varyings> varyings;
  std::map<EntryKey, EntrySource> sources;

  /// Its name in the input that it is from.
  const std::string& originalName(const EntryKey& entry) const;
  /// Gives the slots of `interface`, which is that of `entry`, the attributes in `varyings`.
  void apply(ir::EntryPoint entry, target::StageInterface& interface) const;

  bool operator==(const StagePlan&) const = default;
};

/// As the module declares them.
Varyings declaredVaryings(const ir::Module& module, const target::StageInterface& interface);

/// A vertex shader that is needed once more under another name, since its pipelines interpolate differently.
struct EntryCopy {
  EntryKey original;
  EntryKey copy;
};

/// Makes the `varyings` of each of the `pipelines` fit, as far as their scalars agree.
std::vector<EntryCopy> fitPipelines(StagePlan& plan);

/// Fits the shaders that are in no pipeline to the partners that they seem to have: a vertex shader is taken to feed
/// each fragment shader whose inputs it all has. The result is a warning for what is left unfit.
std::optional<ir::Diagnostic> fitLikelyPairs(StagePlan& plan);

} // namespace weave::host
