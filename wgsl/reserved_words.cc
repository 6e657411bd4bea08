#include "wgsl/reserved_words.h"

#include "ir/texel_formats.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace weave::wgsl {
namespace {

// clang-format off
constexpr std::string_view kReserved[] = {
    "NULL", "Self", "abstract", "active", "alias", "alignas", "alignof", "as", "asm", "asm_fragment", "async",
    "attribute", "auto", "await", "become", "binding_array", "break", "case", "cast", "catch", "class", "co_await",
    "co_return", "co_yield", "coherent", "column_major", "common", "compile", "compile_fragment", "concept", "const",
    "const_assert", "const_cast", "consteval", "constexpr", "constinit", "continue", "continuing", "crate", "debugger",
    "decltype", "default", "delete", "demote", "demote_to_helper", "diagnostic", "discard", "do", "dynamic_cast",
    "else", "enable", "enum", "explicit", "export", "extends", "extern", "external", "fallthrough", "false", "filter",
    "final", "finally", "fn", "for", "friend", "from", "fxgroup", "get", "goto", "groupshared", "highp", "if", "impl",
    "implements", "import", "inline", "instanceof", "interface", "layout", "let", "loop", "lowp", "macro",
    "macro_rules", "match", "mediump", "meta", "mod", "module", "move", "mut", "mutable", "namespace", "new", "nil",
    "noexcept", "noinline", "nointerpolation", "non_coherent", "noncoherent", "noperspective", "null", "nullptr", "of",
    "operator", "override", "package", "packoffset", "partition", "pass", "patch", "pixelfragment", "precise",
    "precision", "premerge", "priv", "protected", "pub", "public", "readonly", "ref", "regardless", "register",
    "reinterpret_cast", "require", "requires", "resource", "restrict", "return", "self", "set", "shared", "sizeof",
    "smooth", "snorm", "static", "static_assert", "static_cast", "std", "struct", "subroutine", "super", "switch",
    "target", "template", "this", "thread_local", "throw", "trait", "true", "try", "type", "typedef", "typeid",
    "typename", "typeof", "union", "unless", "unorm", "unsafe", "unsized", "use", "using", "var", "varying", "virtual",
    "volatile", "wgsl", "where", "while", "with", "writeonly", "yield",
};

constexpr std::string_view kPredeclared[] = {
    "RayDesc", "RayIntersection", "abs", "acceleration_structure", "acos", "acosh", "all", "any", "array",
    "arrayLength", "asin", "asinh", "atan", "atan2", "atanh", "atomic", "bitcast", "bool", "ceil", "clamp", "cos",
    "cosh", "countLeadingZeros", "countOneBits", "countTrailingZeros", "cross", "degrees", "determinant", "distance",
    "dot", "dot4I8Packed", "dot4U8Packed", "dpdx", "dpdxCoarse", "dpdxFine", "dpdy", "dpdyCoarse", "dpdyFine", "exp",
    "exp2", "extractBits", "f16", "f32", "f64", "faceForward", "firstLeadingBit", "firstTrailingBit", "floor", "fma",
    "fract", "frexp", "function", "fwidth", "fwidthCoarse", "fwidthFine", "handle", "i16", "i32", "i64", "immediate",
    "insertBits", "inverseSqrt", "ldexp", "length", "log", "log2", "max", "min", "mix", "modf", "normalize", "pow",
    "private", "ptr", "push_constant", "quadBroadcast", "quadSwapDiagonal", "quadSwapX", "quadSwapY", "quantizeToF16",
    "radians", "ray_query", "read", "read_write", "reflect", "refract", "reverseBits", "round", "sampler",
    "sampler_comparison", "saturate", "select", "sign", "sin", "sinh", "smoothstep", "sqrt", "step", "storage",
    "storageBarrier", "tan", "tanh", "textureBarrier", "transpose", "trunc", "u16", "u32", "u64", "uniform",
    "workgroup", "workgroupBarrier", "workgroupUniformLoad", "write",
};
// clang-format on

static_assert(std::ranges::is_sorted(kReserved) && std::ranges::is_sorted(kPredeclared));

/// Whether `name` is `prefix` followed by a character that passes `test`.
bool continuesWith(std::string_view name, std::string_view prefix, bool (*test)(char)) {
  return name.size() > prefix.size() && name.starts_with(prefix) && test(name[prefix.size()]);
}

bool isUpper(char character) { return character >= 'A' && character <= 'Z'; }

/// The families that differ by a suffix, such as `vec3f`, `textureLoad`, `texture_2d` and `pack4x8unorm`.
bool isInFamily(std::string_view name) {
  for (const std::string_view prefix : {"texture", "atomic", "subgroup"})
    if (continuesWith(name, prefix, isUpper))
      return true;
  for (const std::string_view prefix : {"vec", "mat", "pack", "unpack", "texture_"})
    if (continuesWith(name, prefix, llvm::isDigit))
      return true;
  return std::ranges::any_of(std::initializer_list<std::string_view>{"texture_cube", "texture_depth_", "texture_external",
                                                                     "texture_multisampled_", "texture_storage_"},
                             [&](std::string_view prefix) { return name.starts_with(prefix); });
}

} // namespace

bool isReserved(std::string_view name) { return std::ranges::binary_search(kReserved, name); }

bool isPredeclared(std::string_view name) {
  if (std::ranges::binary_search(kPredeclared, name))
    return true;
  // No predeclared name ends with `_`, or with `_` and a number, so renaming always leads out of a family.
  const size_t last = name.find_last_not_of("0123456789");
  return (last == std::string_view::npos || name[last] != '_') && (isInFamily(name) || ir::findTexelFormat(name));
}

} // namespace weave::wgsl
