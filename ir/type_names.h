/// The WGSL names of the types that nearly every value has, without building a string.
#pragma once

#include "ir/types.h"

namespace weave::ir {

/// `count` of the 32-bit `scalar`, such as "vec3<f32>". Empty for any other.
inline std::string_view commonTypeName(const Inst& scalar, uint32_t count, bool isSigned) {
  static constexpr std::string_view kNames[][4] = {{"f32", "vec2<f32>", "vec3<f32>", "vec4<f32>"},
                                                   {"u32", "vec2<u32>", "vec3<u32>", "vec4<u32>"},
                                                   {"i32", "vec2<i32>", "vec3<i32>", "vec4<i32>"}};
  const bool isFloat = scalar.is(Op::OpTypeFloat) && scalar.size() == 1;
  if ((!isFloat && !scalar.is(Op::OpTypeInt)) || scalar[0] != 32 || count - 1 > 3)
    return {};
  return kNames[isFloat ? 0 : isSigned ? 2 : 1][count - 1];
}

/// `isSigned` overrides an integer's own signedness.
inline std::string_view commonTypeName(const Module& module, Id type, std::optional<bool> isSigned = std::nullopt) {
  const Inst& inst = module.def(type);
  const bool isVector = inst.is(Op::OpTypeVector);
  const Inst& scalar = isVector ? module.def(inst[0]) : inst;
  return commonTypeName(scalar, isVector ? inst[1] : 1, isSigned.value_or(scalar[1] != 0));
}

} // namespace weave::ir
