/// Reads from a module, before any lowering, which new bindings the passes will ask for.
#pragma once

#include "host/binding_plan.h"
#include "host/stage_plan.h"

namespace weave::host {

/// For each slot, the entry points whose partner in a pipeline does with the image or the sampler there what they do
/// not: it compares with the image, or samples with the sampler that they only compare with.
using PartnerUses = std::map<target::BindingSlot, std::set<EntryKey>>;

struct Declarations {
  SlotDemands demands;
  PartnerUses comparedImages;
  PartnerUses samplingSamplers;
};

/// The variables that the stages of one of the `pipelines` have at one slot count as one resource.
Declarations collectDeclarations(const ir::Module& module, const target::WgslOptions& options,
                                 llvm::ArrayRef<RenderPipeline> pipelines);

/// The vertex or the fragment stage, if the module has that and lacks the other.
target::StageBit loneStageOf(const ir::Module& module);

/// Tells apart the images that are bound to one slot, alike in every module.
uint32_t aliasKey(const ir::Module& module, ir::Id type);

} // namespace weave::host
