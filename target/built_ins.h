/// SPIR-V's built-in variables, as WGSL has them.
#pragma once

#include "ir/spirv.h"
#include "target/target.h"

#include <string_view>

namespace weave::target {

/// WebGPU's GPUShaderStage bits.
enum StageBit : uint8_t { kNoStage = 0, kVertexStage = 1, kFragmentStage = 2, kComputeStage = 4 };

/// `kNoStage` if WGSL has no such stage.
StageBit stageOf(spv::ExecutionModel model);
/// "vertex", "fragment" or "compute".
std::string_view stageName(StageBit stage);

struct BuiltInValue {
  enum class Support : uint8_t {
    Standard,
    /// WGSL lacks it, and the lower-built-ins pass computes it.
    Computed,
    /// WebGPU has a fixed value in its place.
    Fixed,
  };
  enum class Scalar : uint8_t { Bool, U32, F32 };

  spv::BuiltIn builtIn;
  std::string_view name;
  /// The stages that have it as an input, and as an output.
  uint8_t inputOf;
  uint8_t outputOf;
  Scalar scalar;
  uint8_t components;
  Support support = Support::Standard;
  /// What it needs: an `enable` directive, a feature of the device, a feature of the language.
  std::string_view enable = {};
  std::string_view feature = {};
  std::string_view languageFeature = {};
  /// Set if not every target has it.
  std::optional<Capability> capability = {};
};

/// Null if it cannot be translated.
const BuiltInValue* findBuiltIn(spv::BuiltIn builtIn);

} // namespace weave::target
