#pragma once

#include "ir/module.h"

namespace weave::passes {

/// Keeps a fragment shader running once for each sample. In Vulkan it is enough to declare SampleId, SamplePosition or
/// an input with Sample. WebGPU asks that such a value has an effect, so a shader that uses none gets a test that never
/// holds. Dead code must be gone.
///
///   OpEntryPoint Fragment %main "main" %sample_id    ->    if sample_index == 0xffffffff { return }
llvm::Error keepSampleRate(ir::Module& module);

/// Whether the module declares any such input.
bool declaresSampleRateInput(const ir::Module& module);

} // namespace weave::passes
