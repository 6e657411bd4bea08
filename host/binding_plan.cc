#include "host/binding_plan.h"

#include "target/resources.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace weave::host {
namespace {

using target::BindingSlot;

/// WebGPU promises four bind groups.
constexpr uint32_t kLastGroup = 3;
/// No device lets a stage use more textures than this. Later elements get a slot if they turn out to be used.
constexpr uint32_t kPlannedElements = 64;

/// The fixed slots for one purpose: binding B of the SPIR-V has `first + B`, if B is less than `count`.
struct FixedRange {
  SlotPurpose purpose;
  uint32_t first;
  uint32_t count;
};

constexpr FixedRange kFixedRanges[] = {
    {SlotPurpose::Sampler, 700, 200}, {SlotPurpose::ComparisonSampler, 900, 50}, {SlotPurpose::FloatTexture, 950, 47},
    {SlotPurpose::Log, 997, 1},       {SlotPurpose::DrawParameters, 998, 1},     {SlotPurpose::PushConstants, 999, 1},
};

/// What has no fixed range gets one of this many pairs of spare slots, from `kFirstFixedBinding` up.
constexpr uint32_t kSparePairs = 100;

bool isBuffer(SlotPurpose purpose) { return purpose <= SlotPurpose::DrawParameters || purpose == SlotPurpose::Log; }

/// The order of purposes, in which the two kinds of second binding are one.
SlotPurpose rankOf(const SlotRequest& request) {
  return request.purpose == SlotPurpose::FloatTexture ? SlotPurpose::ComparisonSampler : request.purpose;
}

} // namespace

void SlotDemands::add(const SlotDemands& other) {
  declared.insert(other.declared.begin(), other.declared.end());
  llvm::append_range(requests, other.requests);
  crowdedSamplers.insert(other.crowdedSamplers.begin(), other.crowdedSamplers.end());
  for (const auto& [slot, length] : other.arrays)
    arrays[slot] = std::max(arrays[slot], length);
}

class BindingPlan::Allocator {
public:
  Allocator(const SlotDemands& demands, const target::WgslOptions& options, BindingPlan& plan)
      : demands_(demands), options_(options), plan_(plan) {}

  llvm::Error run() {
    if (llvm::Error failure = placeDeclared())
      return failure;
    pin();
    bringWithinLimit();
    const std::vector<SlotRequest> requests = orderedRequests();
    for (const SlotRequest& request : requests)
      if (request.purpose != SlotPurpose::Log)
        place(request);
    placeElements();
    if (!requests.empty() && requests.back().purpose == SlotPurpose::Log)
      place(requests.back());
    return moveNewSlots();
  }

private:
  /// Where the flags send the declared `slot`. The last flag counts, and one for a binding before one for its group.
  std::optional<BindingSlot> askedFor(BindingSlot slot) const {
    for (const target::SlotMove& move : llvm::reverse(options_.movedBindings))
      if (move.from == slot)
        return move.to;
    for (const target::GroupMove& move : llvm::reverse(options_.movedGroups))
      if (move.from == slot.group)
        return BindingSlot{move.to, slot.binding};
    return std::nullopt;
  }

  bool passesLimit(BindingSlot slot) const {
    return slot.binding >= kBindingsPerGroup && options_.target == target::Target::web() &&
           std::ranges::count(options_.movedBindings, slot, &target::SlotMove::from) == 0;
  }

  static llvm::Error clash(BindingSlot first, BindingSlot second, BindingSlot both) {
    return ir::error("the flags put " + target::describe(first) + " and " + target::describe(second) + " both at " +
                     target::describe(both))
        .help("move one of them elsewhere with --move-binding");
  }

  llvm::Error placeDeclared() {
    std::map<BindingSlot, BindingSlot> holders;
    for (const BindingSlot slot : demands_.declared) {
      if (passesLimit(slot))
        continue;
      const BindingSlot to = askedFor(slot).value_or(slot);
      if (to != slot)
        plan_.moves_[slot] = to;
      if (const auto [holder, isFree] = holders.try_emplace(to, slot); !isFree)
        return clash(holder->second, slot, to);
      plan_.taken_.insert(to);
      next_[to.group] = std::max<uint64_t>(next_[to.group], uint64_t{to.binding} + 1);
    }
    return llvm::Error::success();
  }

  /// Keeps the slots that flags name from being given out.
  void pin() {
    for (const auto& slot : {options_.pushConstantSlot, options_.drawParameterSlot, options_.logSlot})
      if (slot)
        plan_.taken_.insert(*slot);
    for (const target::SlotMove& move : options_.samplers)
      plan_.taken_.insert(move.to);
  }

  void bringWithinLimit() {
    for (const BindingSlot slot : demands_.declared) {
      if (passesLimit(slot)) {
        const uint32_t group = askedFor(slot).value_or(slot).group;
        const std::optional<BindingSlot> next = takeNextSlot(group);
        plan_.moves_[slot] = next ? *next : plan_.takeSpareSlot({group, slot.binding}, 0);
      }
    }
    bufferGroup_ = next_.empty() ? 0 : std::min(next_.rbegin()->first, kLastGroup - 1) + 1;
  }

  /// The binding after the highest of `group`. None where a partner that is not in view could have that.
  std::optional<BindingSlot> takeNextSlot(uint32_t group) {
    if (plan_.loneStage_ != target::kNoStage)
      return std::nullopt;
    uint64_t& next = next_[group];
    const uint64_t end = next <= kBindingsPerGroup ? kBindingsPerGroup : UINT32_MAX;
    for (; next < end; ++next)
      if (const BindingSlot slot{group, static_cast<uint32_t>(next)}; plan_.taken_.insert(slot).second)
        return slot;
    return std::nullopt;
  }

  std::vector<SlotRequest> orderedRequests() {
    std::vector<SlotRequest> requests = demands_.requests;
    for (const BindingSlot slot : demands_.crowdedSamplers) {
      plan_.movedSamplers_.insert(plan_.moved(slot));
      requests.push_back({SlotPurpose::Sampler, slot});
    }
    for (const target::SlotMove& move : options_.samplers) {
      if (demands_.declared.contains(move.from)) {
        plan_.movedSamplers_.insert(plan_.moved(move.from));
        plan_.slots_[{SlotPurpose::Sampler, plan_.moved(move.from)}] = move.to;
      }
    }
    for (SlotRequest& request : requests)
      if (!isBuffer(request.purpose))
        request.of = plan_.moved(request.of);
    std::ranges::stable_sort(requests, {}, [](const SlotRequest& request) {
      return std::pair(rankOf(request), request.purpose == SlotPurpose::Sampler ? request.of : BindingSlot{});
    });
    return requests;
  }

  void place(const SlotRequest& request) {
    if (plan_.slots_.contains(request))
      return;
    std::optional<BindingSlot> slot = request.purpose == SlotPurpose::PushConstants    ? options_.pushConstantSlot
                                      : request.purpose == SlotPurpose::DrawParameters ? options_.drawParameterSlot
                                      : request.purpose == SlotPurpose::Log            ? options_.logSlot
                                                                                       : std::nullopt;
    if (!slot)
      slot = takeNextSlot(isBuffer(request.purpose) ? bufferGroup_ : request.of.group);
    plan_.slots_[request] = slot ? *slot : plan_.takeHighSlot(request);
  }

  /// The sampler and the second bindings of an array are arrays too.
  void placeElements() {
    for (const auto& [declared, length] : demands_.arrays) {
      const BindingSlot own = plan_.moved(declared);
      for (const std::optional<BindingSlot> array :
           {std::optional(own), plan_.find({SlotPurpose::Sampler, own}),
            plan_.find({SlotPurpose::ComparisonSampler, own}), plan_.find({SlotPurpose::FloatTexture, own})})
        for (uint32_t index = 1; array && index < std::min(length, kPlannedElements); ++index)
          place({SlotPurpose::Element, *array, index});
    }
  }

  /// A flag may also name a slot that was just given out.
  llvm::Error moveNewSlots() {
    std::map<BindingSlot, BindingSlot> moves;
    const auto givenOut = llvm::make_second_range(plan_.slots_);
    for (const target::SlotMove& move : options_.movedBindings)
      if (!demands_.declared.contains(move.from) && llvm::is_contained(givenOut, move.from))
        moves[move.from] = move.to;
    if (moves.empty())
      return llvm::Error::success();
    const auto after = [&](BindingSlot slot) { return moves.contains(slot) ? moves[slot] : slot; };
    std::map<BindingSlot, BindingSlot> holders;
    for (const BindingSlot slot : demands_.declared)
      holders[plan_.moved(slot)] = slot;
    for (const auto& [request, slot] : plan_.slots_)
      if (!moves.contains(slot))
        holders[slot] = slot;
    std::map<SlotRequest, BindingSlot> slots;
    for (const auto& [before, slot] : plan_.slots_) {
      SlotRequest request = before;
      if (moves.contains(slot)) {
        if (const auto holder = holders.try_emplace(after(slot), slot).first; holder->second != slot)
          return clash(holder->second, slot, after(slot));
        plan_.taken_.insert(after(slot));
        plan_.movedNewSlots_.insert(slot);
      }
      if (request.purpose == SlotPurpose::Element)
        request.of = after(request.of);
      slots[request] = after(slot);
    }
    plan_.slots_ = std::move(slots);
    return llvm::Error::success();
  }

  const SlotDemands& demands_;
  const target::WgslOptions& options_;
  BindingPlan& plan_;
  /// For each group in use, one more than its highest binding.
  std::map<uint32_t, uint64_t> next_;
  /// The group of the push constants and the like, where the whole pipeline is in view.
  uint32_t bufferGroup_ = 0;
};

llvm::Expected<BindingPlan> BindingPlan::allocate(const SlotDemands& demands, const target::WgslOptions& options,
                                                  target::StageBit loneStage) {
  BindingPlan plan;
  plan.loneStage_ = loneStage;
  if (llvm::Error failure = Allocator(demands, options, plan).run())
    return failure;
  return plan;
}

BindingSlot BindingPlan::moved(BindingSlot slot) const {
  const auto found = moves_.find(slot);
  return found == moves_.end() ? slot : found->second;
}

bool BindingPlan::hasAny(SlotPurpose purpose) const {
  const auto first = slots_.lower_bound({purpose});
  return first != slots_.end() && first->first.purpose == purpose;
}

std::optional<BindingSlot> BindingPlan::find(const SlotRequest& request) const {
  const auto found = slots_.find(request);
  return found == slots_.end() ? std::nullopt : std::optional(found->second);
}

BindingSlot BindingPlan::slotOf(const SlotRequest& request) {
  const auto [entry, isNew] = slots_.try_emplace(request);
  if (isNew)
    entry->second = takeHighSlot(request);
  return entry->second;
}

BindingSlot BindingPlan::takeHighSlot(const SlotRequest& request) {
  const auto* range = std::ranges::find(kFixedRanges, request.purpose, &FixedRange::purpose);
  if (range != std::end(kFixedRanges) && request.of.binding < range->count)
    if (const BindingSlot slot{request.of.group, range->first + request.of.binding}; taken_.insert(slot).second)
      return slot;
  return takeSpareSlot(request.of, request.index);
}

BindingSlot BindingPlan::takeSpareSlot(BindingSlot of, uint32_t index) {
  // Of each pair, a lone vertex shader has the even slot and any other the odd one, so two stages never choose the
  // same.
  const auto take = [&](uint32_t even) -> std::optional<BindingSlot> {
    const BindingSlot slot{of.group, loneStage_ == target::kVertexStage ? even : even + 1};
    return taken_.insert(slot).second ? std::optional(slot) : std::nullopt;
  };
  // The first choice depends on the request alone. It keeps neighbouring arrays, and their samplers, apart.
  const uint32_t first = of.binding % 100 * 17 + of.binding / 100 * 7 + index % kSparePairs;
  for (uint32_t step = 0; step < kSparePairs; ++step)
    if (const std::optional<BindingSlot> slot = take(kFirstFixedBinding + (first + step) % kSparePairs * 2))
      return *slot;
  // Then downwards, and at last past the limit.
  for (uint32_t& tried = overflows_[of.group];;) {
    tried += 2;
    if (const std::optional<BindingSlot> slot =
            take(tried <= kFirstFixedBinding ? kFirstFixedBinding - tried : kBindingsPerGroup + tried))
      return *slot;
  }
}

} // namespace weave::host
