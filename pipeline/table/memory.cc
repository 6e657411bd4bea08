#include "passes/memory/buffer_plan.h"
#include "passes/memory/expand_logical_copies.h"
#include "passes/memory/fix_buffer_layouts.h"
#include "passes/memory/plain_layouts.h"
#include "passes/memory/separate_atomics.h"
#include "passes/memory/strip_stale_layouts.h"
#include "passes/memory/upgrade_buffer_blocks.h"
#include "pipeline/pass_table.h"

namespace weave::pipeline {

std::vector<PassInfo> memoryRows() {
  return {
      {.name = "strip-stale-layouts",
       .help = "remove offsets and strides where Vulkan forbids them",
       .run = plain<passes::stripStaleLayouts>},
      {.name = "upgrade-buffer-blocks",
       .help = "turn Uniform variables of a BufferBlock into StorageBuffer ones",
       .run = plain<passes::upgradeBufferBlocks>,
       .stage = Stage::Memory,
       .needed = [](const Survey& survey) { return survey.features().has(spv::Decoration::BufferBlock); },
       .keeps = {.controlFlow = true, .liveness = true}},
      {.name = "fix-buffer-layouts",
       .help = "give buffers types that WGSL allows, with the same bytes",
       .run = [](const Invocation& call) { return passes::fixBufferLayouts(call.module, call.context.wgsl.target); },
       .stage = Stage::Memory,
       .needed = [](const Survey& survey) { return !passes::hasOnlyPlainLayouts(survey.module, survey.features()); }},
      // After the layouts, which make narrow stores atomic.
      {.name = "separate-atomics",
       .help = "reach each atomic place by atomic instructions alone",
       .run = [](const Invocation& call) { return passes::separateAtomics(call.module, call.context.wgsl.target); },
       .stage = Stage::Memory,
       .needed = [](const Survey& survey) { return passes::hasAtomics(survey.features()); }},
      // Last, to take apart what the passes above have just put together.
      {.name = "expand-logical-copies",
       .help = "copy between different structs member by member",
       .run = plain<passes::expandLogicalCopies>,
       .stage = Stage::Memory,
       .needed = [](const Survey& survey) { return survey.features().has(spv::Op::OpCopyLogical); }},
  };
}

} // namespace weave::pipeline
