#include "host/changes.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace weave::host {

const Origin* HostChanges::originAt(target::BindingSlot slot) const {
  const auto found = std::ranges::find(bindings.rbegin(), bindings.rend(), slot, &Origin::slot);
  return found == bindings.rend() ? nullptr : &*found;
}

target::BindingSlot HostChanges::sourceOf(target::BindingSlot slot) const {
  const Origin* origin = originAt(slot);
  return origin ? origin->from.value_or(slot) : slot;
}

std::optional<target::BindingType> HostChanges::fixedType(const target::WgslOptions& options, target::BindingSlot slot,
                                                          target::BindingClass bindingClass) const {
  const Origin* origin = options.bindingTypes.empty() ? nullptr : originAt(slot);
  // A second binding exists to have another type.
  if (origin && (!origin->from || origin->kind == OriginKind::Duplicate))
    return std::nullopt;
  for (const target::FixedBindingType& fixed : llvm::reverse(options.bindingTypes))
    if (plan.moved(fixed.slot) == (origin ? *origin->from : slot) && target::classOf(fixed.type) == bindingClass)
      return fixed.type;
  return std::nullopt;
}

} // namespace weave::host
