/// WebGPU's values as Rust expressions for wgpu.
#pragma once

#include "host/interface.h"

namespace weave::host {

std::string wgpuStages(uint32_t visibility);
std::string wgpuBindingType(const BindingLayout& layout);
std::string wgpuVertexFormat(std::string_view format);

/// The `wgpu::Features` that the pipelines need, each by its constant's name.
std::set<std::string> wgpuFeatures(const Interface& interface);

} // namespace weave::host
