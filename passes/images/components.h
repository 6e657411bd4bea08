/// Taking coordinates apart and putting them together.
#pragma once

#include "ir/builder.h"
#include "ir/types.h"

#include <llvm/ADT/SmallVector.h>

namespace weave::passes {

using Components = llvm::SmallVector<ir::Id, 4>;

/// The components of a vector, or a scalar alone.
inline Components componentsOf(ir::Builder& b, ir::Id value) {
  if (!ir::isVector(b.module, b.module.typeOf(value)))
    return {value};
  Components components;
  for (uint32_t index = 0; index < ir::componentCount(b.module, b.module.typeOf(value)); ++index)
    components.push_back(b.extract(value, {index}));
  return components;
}

/// The vector of these scalars, or the only one.
inline ir::Id vectorOf(ir::Builder& b, ir::Words components) {
  if (components.size() == 1)
    return components.front();
  return b.construct(ir::vectorType(b.module, b.module.typeOf(components.front()), components.size()), components);
}

/// The first `count` components of a vector, or the value itself if it has no more.
inline ir::Id leadingComponents(ir::Builder& b, ir::Id value, uint32_t count) {
  const ir::Id type = b.module.typeOf(value);
  if (ir::componentCount(b.module, type) <= count)
    return value;
  if (count == 1)
    return b.extract(value, {0});
  return b.emit(ir::Op::OpVectorShuffle, ir::vectorType(b.module, ir::elementType(b.module, type), count),
                ir::Words({value, value, 0, 1, 2, 3}).take_front(2 + count));
}

} // namespace weave::passes
