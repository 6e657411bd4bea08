#include "wgsl/reserved_words.h"

#include "target/texel_formats.h"

#include <algorithm>
#include <array>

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

/// A hash table that the compiler fills, since every name is looked up.
template <const auto& Words>
bool contains(std::string_view name) {
  constexpr size_t kSlots = 1024;
  constexpr auto hash = [](std::string_view word) {
    return word.size() * 131 + word.front() * 29U + word[word.size() / 2] * 7U + word.back() * 53U;
  };
  static constexpr auto kTable = [&] {
    static_assert(std::size(Words) < UINT8_MAX);
    std::array<uint8_t, kSlots> table{};
    for (size_t index = 0; index < std::size(Words); ++index) {
      size_t at = hash(Words[index]);
      while (table[at % kSlots])
        ++at;
      table[at % kSlots] = index + 1;
    }
    return table;
  }();
  for (size_t at = hash(name); kTable[at % kSlots]; ++at)
    if (Words[kTable[at % kSlots] - 1] == name)
      return true;
  return false;
}

/// Whether `name` is `prefix` followed by a character from `first` to `last`.
bool continuesWith(std::string_view name, std::string_view prefix, char first, char last) {
  return name.size() > prefix.size() && name[prefix.size()] >= first && name[prefix.size()] <= last &&
         name.starts_with(prefix);
}

bool isTextureType(std::string_view name) {
  constexpr std::string_view kKinds[] = {"1d", "2d", "3d", "cube", "depth_", "external", "multisampled_", "storage_"};
  return name.starts_with("texture_") &&
         std::ranges::any_of(kKinds, [&](std::string_view kind) { return name.substr(8).starts_with(kind); });
}

/// The families that differ by a suffix, such as `vec3f`, `textureLoad`, `texture_2d` and `pack4x8unorm`.
bool isInFamily(std::string_view name) {
  switch (name.front()) {
  case 'a': return continuesWith(name, "atomic", 'A', 'Z');
  case 'b': return target::findTexelFormat(name) != nullptr;
  case 'r': return continuesWith(name, "rayQuery", 'A', 'Z') || target::findTexelFormat(name) != nullptr;
  case 'm': return continuesWith(name, "mat", '2', '4');
  case 'p': return continuesWith(name, "pack", '2', '4');
  case 's': return continuesWith(name, "subgroup", 'A', 'Z');
  case 't': return continuesWith(name, "texture", 'A', 'Z') || isTextureType(name);
  case 'u': return continuesWith(name, "unpack", '2', '4');
  case 'v': return continuesWith(name, "vec", '2', '4');
  default: return false;
  }
}

} // namespace

bool isReserved(std::string_view name) { return !name.empty() && contains<kReserved>(name); }

bool isPredeclared(std::string_view name) {
  return !name.empty() && (contains<kPredeclared>(name) || isInFamily(name));
}

} // namespace weave::wgsl
