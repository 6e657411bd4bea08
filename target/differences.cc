#include "target/differences.h"

#include <algorithm>

namespace weave::target {
namespace {

constexpr DifferenceInfo kDifferences[] = {
    {Difference::FixedSpecConstant, "fixed-spec-constant", "a specialization constant keeps its default"},
    {Difference::FloatControls, "float-controls", "the driver decides on rounding, subnormals, infinities and NaNs"},
    {Difference::IntegerTextureEdge, "integer-texture-edge", "an integer texture is sampled as with clamp-to-edge"},
    {Difference::IntegerTextureLevel, "integer-texture-level", "an integer texture is sampled at level 0"},
    {Difference::LargeShader, "large-shader", "some browsers refuse the shader"},
    {Difference::MemoryOrder, "memory-order", "an invocation may see a flag before the memory that it guards"},
    {Difference::QueryLod, "query-lod", "the level of detail ignores the sampler's settings"},
    {Difference::Reconvergence, "reconvergence", "the driver decides which invocations share a subgroup operation"},
    {Difference::SharedSpecId, "shared-spec-id", "setting a shared SpecId to its first default sets nothing"},
    {Difference::SubgroupBarrier, "subgroup-barrier",
     "a subgroup barrier waits for the whole workgroup, or outside compute shaders for nothing"},
    {Difference::UnfusedFma, "unfused-fma", "OpFmaKHR may round its product too"},
    {Difference::Volatile, "volatile", "a volatile read may give an old value"},
};

constexpr bool isIndexedByDifference() {
  size_t index = 0;
  return std::ranges::all_of(
      kDifferences, [&](const DifferenceInfo& info) { return static_cast<size_t>(info.difference) == index++; });
}

static_assert(isIndexedByDifference());
static_assert(std::size(kDifferences) <= 8 * sizeof(WgslOptions::allowed));

} // namespace

std::span<const DifferenceInfo> differences() { return kDifferences; }

bool allow(WgslOptions& options, std::string_view name) {
  const auto* found = std::ranges::find(kDifferences, name, &DifferenceInfo::name);
  if (found == std::end(kDifferences))
    return false;
  options.allowed |= uint64_t{1} << static_cast<uint8_t>(found->difference);
  return true;
}

ir::Diagnostic withAllowHelp(ir::Diagnostic refusal, Difference difference) {
  const DifferenceInfo& info = kDifferences[static_cast<size_t>(difference)];
  refusal.advice.append(refusal.advice.empty() ? "" : ", or ")
      .append("pass --allow=")
      .append(info.name)
      .append(" to accept that ")
      .append(info.consequence);
  return refusal;
}

llvm::Error refuseUnlessAllowed(const WgslOptions& options, Difference difference, ir::Diagnostic refusal) {
  if (options.allows(difference))
    return llvm::Error::success();
  return withAllowHelp(std::move(refusal), difference);
}

} // namespace weave::target
