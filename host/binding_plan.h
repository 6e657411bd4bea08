/// The slot of each binding that WGSL needs and the SPIR-V lacks. docs/pipelines.md has the rules.
#pragma once

#include "ir/diagnostic.h"
#include "target/built_ins.h"
#include "target/options.h"

#include <map>
#include <set>

namespace weave::host {

/// WebGPU's maxBindingsPerBindGroup, which no browser raises.
constexpr uint32_t kBindingsPerGroup = 1000;
/// From here up are the fixed slots of stages that are translated apart.
constexpr uint32_t kFirstFixedBinding = 500;

/// In the order in which slots are given out.
enum class SlotPurpose : uint8_t {
  PushConstants,
  DrawParameters,
  /// The sampler of a combined image sampler, or a sampler that leaves its slot.
  Sampler,
  /// An image that one entry point also uses with another type. The index is its `aliasKey`.
  Alias,
  /// A sampler once more, for comparing.
  ComparisonSampler,
  /// A depth texture once more, as a float texture.
  FloatTexture,
  /// An element of an array of textures or samplers, from index 1 on.
  Element,
  Log,
};

/// What a new binding stands for.
struct SlotRequest {
  SlotPurpose purpose = SlotPurpose::PushConstants;
  /// The resource that it is made from, if any.
  target::BindingSlot of;
  uint32_t index = 0;

  auto operator<=>(const SlotRequest&) const = default;
};

/// What modules bind and will need to bind, in their own slot numbers.
struct SlotDemands {
  std::set<target::BindingSlot> declared;
  /// All but elements. One may repeat.
  std::vector<SlotRequest> requests;
  /// The samplers that have a variable of their own and share their slot with another resource of an entry point.
  std::set<target::BindingSlot> crowdedSamplers;
  /// The length of each array of textures or samplers that becomes a binding for each element.
  std::map<target::BindingSlot, uint32_t> arrays;

  /// Adds those of another module.
  void add(const SlotDemands& other);

  bool operator==(const SlotDemands&) const = default;
};

class BindingPlan {
public:
  /// A pure function of its arguments. `loneStage` is the vertex or the fragment stage if its partner is not in view.
  static llvm::Expected<BindingPlan> allocate(const SlotDemands& demands, const target::WgslOptions& options,
                                              target::StageBit loneStage);

  /// The resources of the SPIR-V that change their slot. Every other member speaks of slots after these moves.
  const std::map<target::BindingSlot, target::BindingSlot>& moves() const { return moves_; }
  target::BindingSlot moved(target::BindingSlot slot) const;

  /// Whether a sampler variable at `slot` goes to the slot of its `SlotPurpose::Sampler`.
  bool movesSampler(target::BindingSlot slot) const { return movedSamplers_.contains(slot); }
  /// Whether `--move-binding` has moved a new binding away from `slot`.
  bool movesNewSlot(target::BindingSlot slot) const { return movedNewSlots_.contains(slot); }
  bool hasAny(SlotPurpose purpose) const;

  /// None unless a slot was set aside for `request`.
  std::optional<target::BindingSlot> find(const SlotRequest& request) const;
  /// A request that the declarations did not let on gets a high slot, which moves no other.
  target::BindingSlot slotOf(const SlotRequest& request);

  bool operator==(const BindingPlan&) const = default;

private:
  class Allocator;

  target::BindingSlot takeHighSlot(const SlotRequest& request);
  target::BindingSlot takeSpareSlot(target::BindingSlot of, uint32_t index);

  target::StageBit loneStage_ = target::kNoStage;
  std::map<target::BindingSlot, target::BindingSlot> moves_;
  std::set<target::BindingSlot> movedSamplers_;
  std::set<target::BindingSlot> movedNewSlots_;
  std::map<SlotRequest, target::BindingSlot> slots_;
  std::set<target::BindingSlot> taken_;
  /// For each group, how many slots have been tried since its spare ones ran out.
  std::map<uint32_t, uint32_t> overflows_;
};

} // namespace weave::host
