/// The ways in which the WGSL could give another result than the SPIR-V. Each is an error unless `--allow=KIND` accepts
/// it.
///
///   if (llvm::Error failure = refuseUnlessAllowed(options, Difference::QueryLod, error(inst, "WGSL cannot ...")))
///     return failure;
#pragma once

#include "ir/diagnostic.h"
#include "target/options.h"

#include <span>
#include <string_view>

namespace weave::target {

/// In the order of `differences()`.
enum class Difference : uint8_t {
  FixedSpecConstant,
  FloatControls,
  IntegerTextureEdge,
  IntegerTextureLevel,
  LargeShader,
  MemoryOrder,
  QueryLod,
  Reconvergence,
  SharedSpecId,
  SubgroupBarrier,
  UnfusedFma,
  Volatile,
};

struct DifferenceInfo {
  Difference difference;
  /// The KIND of `--allow=KIND`.
  std::string_view name;
  /// What the user accepts. It follows "to accept that".
  std::string_view consequence;
};

std::span<const DifferenceInfo> differences();

/// Accepts the difference called `name`. False if there is none.
bool allow(WgslOptions& options, std::string_view name);

/// `refusal`, with the flag that accepts `difference` at the end of its advice.
ir::Diagnostic withAllowHelp(ir::Diagnostic refusal, Difference difference);

/// Success if the user accepts `difference`, and otherwise `withAllowHelp(refusal)`.
llvm::Error refuseUnlessAllowed(const WgslOptions& options, Difference difference, ir::Diagnostic refusal);

} // namespace weave::target
