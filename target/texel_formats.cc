#include "target/texel_formats.h"

#include <algorithm>

namespace weave::target {
namespace {

using Format = spv::ImageFormat;
using enum TexelFormat::Channel;

constexpr std::string_view kTier1 = kTier1Formats;
constexpr std::string_view kTier2 = "texture-formats-tier2";

constexpr TexelFormat kFormats[] = {
    {Format::R32f, "r32float", Float, "", ""},
    {Format::R32i, "r32sint", Sint, "", ""},
    {Format::R32ui, "r32uint", Uint, "", ""},
    {Format::Rgba8, "rgba8unorm", Float, "", kTier2},
    {Format::Rgba8i, "rgba8sint", Sint, "", kTier2},
    {Format::Rgba8ui, "rgba8uint", Uint, "", kTier2},
    {Format::Rgba16f, "rgba16float", Float, "", kTier2},
    {Format::Rgba16i, "rgba16sint", Sint, "", kTier2},
    {Format::Rgba16ui, "rgba16uint", Uint, "", kTier2},
    {Format::Rgba32f, "rgba32float", Float, "", kTier2},
    {Format::Rgba32i, "rgba32sint", Sint, "", kTier2},
    {Format::Rgba32ui, "rgba32uint", Uint, "", kTier2},
    {Format::Rgba8Snorm, "rgba8snorm", Float, "", kAdapterFormats},
    {Format::Rg32f, "rg32float", Float, "", kAdapterFormats},
    {Format::Rg32i, "rg32sint", Sint, "", kAdapterFormats},
    {Format::Rg32ui, "rg32uint", Uint, "", kAdapterFormats},
    {Format::R8, "r8unorm", Float, kTier1, kTier2},
    {Format::R8i, "r8sint", Sint, kTier1, kTier2},
    {Format::R8ui, "r8uint", Uint, kTier1, kTier2},
    {Format::R16f, "r16float", Float, kTier1, kTier2},
    {Format::R16i, "r16sint", Sint, kTier1, kTier2},
    {Format::R16ui, "r16uint", Uint, kTier1, kTier2},
    {Format::R8Snorm, "r8snorm", Float, kTier1, kAdapterFormats},
    {Format::R16, "r16unorm", Float, kTier1, kAdapterFormats},
    {Format::R16Snorm, "r16snorm", Float, kTier1, kAdapterFormats},
    {Format::Rg8, "rg8unorm", Float, kTier1, kAdapterFormats},
    {Format::Rg8Snorm, "rg8snorm", Float, kTier1, kAdapterFormats},
    {Format::Rg8i, "rg8sint", Sint, kTier1, kAdapterFormats},
    {Format::Rg8ui, "rg8uint", Uint, kTier1, kAdapterFormats},
    {Format::Rg16, "rg16unorm", Float, kTier1, kAdapterFormats},
    {Format::Rg16Snorm, "rg16snorm", Float, kTier1, kAdapterFormats},
    {Format::Rg16f, "rg16float", Float, kTier1, kAdapterFormats},
    {Format::Rg16i, "rg16sint", Sint, kTier1, kAdapterFormats},
    {Format::Rg16ui, "rg16uint", Uint, kTier1, kAdapterFormats},
    {Format::Rgba16, "rgba16unorm", Float, kTier1, kAdapterFormats},
    {Format::Rgba16Snorm, "rgba16snorm", Float, kTier1, kAdapterFormats},
    {Format::Rgb10A2, "rgb10a2unorm", Float, kTier1, kAdapterFormats},
    {Format::Rgb10a2ui, "rgb10a2uint", Uint, kTier1, kAdapterFormats},
    {Format::R11fG11fB10f, "rg11b10ufloat", Float, kTier1, kAdapterFormats},
    {Format::R64ui, "r64uint", Uint, "texture-int64-atomic", "texture-int64-atomic"},
};

template <class Matches>
const TexelFormat* find(Matches matches) {
  const auto* found = std::find_if(std::begin(kFormats), std::end(kFormats), matches);
  return found == std::end(kFormats) ? nullptr : found;
}

} // namespace

const TexelFormat* findTexelFormat(spv::ImageFormat format) {
  return find([&](const TexelFormat& row) { return row.format == format; });
}

const TexelFormat* findTexelFormat(std::string_view name) {
  return find([&](const TexelFormat& row) { return row.name == name; });
}

} // namespace weave::target
