/// GLSL.std.450. The instructions that are missing here were rewritten by `expandArithmetic`.
#include "ir/types.h"
#include "wgsl/calls.h"
#include "wgsl/instructions.h"

#include <llvm/Support/MathExtras.h>
#include <spirv/unified1/GLSL.std.450.h>

#include <array>

namespace weave::wgsl {
namespace {

struct Builtin;
using Print = void(Printer& p, const Inst& inst, const Builtin& row);

struct Builtin {
  GLSLstd450 instruction;
  Print* print;
  std::string_view name;
  Reads reads = Reads::Any;
};

void printWith(Printer& p, const Inst& inst, const Builtin& row, llvm::function_ref<void(Arguments&)> adjust) {
  const Sign sign = operandSign(p.module, inst, row.reads);
  Arguments values = arguments(p, inst.operands(2), sign);
  adjust(values);
  const SignCast cast(p, Type{inst.type}, ir::isInt(p.module, inst.type) ? sign : Sign::Keep);
  printCall(p, row.name, values);
}

void call(Printer& p, const Inst& inst, const Builtin& row) {
  printWith(p, inst, row, [](Arguments&) {});
}

/// A number that orders like the component `index` of the constant `value`.
int64_t rank(const ir::Module& module, Value value, uint32_t index) {
  const Id type = module.typeOf(value.id);
  const uint32_t width = ir::bitWidth(module, type);
  const uint64_t bits = constantComponent(module, value.id, index);
  const uint64_t signBit = uint64_t{1} << (width - 1);
  if (ir::isFloat(module, type))
    return bits & signBit ? -static_cast<int64_t>(bits ^ signBit) : static_cast<int64_t>(bits);
  return llvm::SignExtend64(value.sign == Sign::Signed ? bits : bits ^ signBit, width);
}

/// WGSL rejects two constant bounds that are not in order, where SPIR-V only leaves the result undefined.
void hideDisorderedBounds(const Printer& p, Value& low, Value high) {
  if (!p.isConstant(low.id) || !p.isConstant(high.id))
    return;
  for (uint32_t index = 0; index < ir::componentCount(p.module, p.module.typeOf(low.id)); ++index)
    low.runtime |= rank(p.module, low, index) >= rank(p.module, high, index);
}

void clamp(Printer& p, const Inst& inst, const Builtin& row) {
  printWith(p, inst, row, [&](Arguments& values) { hideDisorderedBounds(p, values[1], values[2]); });
}

void smoothstep(Printer& p, const Inst& inst, const Builtin& row) {
  printWith(p, inst, row, [&](Arguments& values) { hideDisorderedBounds(p, values[0], values[1]); });
}

/// WGSL rejects a constant exponent that is past the type's largest.
void ldexp(Printer& p, const Inst& inst, const Builtin& row) {
  const int64_t largest = ir::bitWidth(p.module, inst.type) == 16 ? 16 : 128;
  printWith(p, inst, row, [&](Arguments& values) {
    values[1].runtime =
        hasConstantComponent(p, values[1].id, [&](uint64_t bits) { return llvm::SignExtend64(bits, 32) > largest; });
  });
}

/// The struct that WGSL returns has no name, so a helper moves the members to the module's own.
void parts(Printer& p, const Inst& inst, const Builtin& row) {
  const Type result{inst.type};
  const std::string_view helper = p.helper(p.withType(row.name, result), [&](std::string_view name) {
    const Type second{ir::elementType(p.module, inst.type, 1)};
    const std::string_view resultName = p.typeName(result);
    p.paragraph() << "fn " << name << "(x: " << Type{p.module.typeOf(inst[2])} << ") -> " << resultName;
    p.open();
    p.line() << "let parts = " << row.name << "(x);";
    p.line() << "return " << resultName << "(parts.fract, ";
    // naga's exponent is as wide as the float.
    if (row.instruction == GLSLstd450FrexpStruct)
      p << second << "(parts.exp));";
    else
      p << "parts.whole);";
    p.close();
  });
  printCall(p, helper, {Value{inst[2]}});
}

constexpr Builtin kBuiltins[] = {
    {GLSLstd450Round, call, "round"},
    {GLSLstd450RoundEven, call, "round"},
    {GLSLstd450Trunc, call, "trunc"},
    {GLSLstd450FAbs, call, "abs"},
    {GLSLstd450SAbs, call, "abs", Reads::Signed},
    {GLSLstd450FSign, call, "sign"},
    {GLSLstd450SSign, call, "sign", Reads::Signed},
    {GLSLstd450Floor, call, "floor"},
    {GLSLstd450Ceil, call, "ceil"},
    {GLSLstd450Fract, call, "fract"},
    {GLSLstd450Radians, call, "radians"},
    {GLSLstd450Degrees, call, "degrees"},
    {GLSLstd450Sin, call, "sin"},
    {GLSLstd450Cos, call, "cos"},
    {GLSLstd450Tan, call, "tan"},
    {GLSLstd450Asin, call, "asin"},
    {GLSLstd450Acos, call, "acos"},
    {GLSLstd450Atan, call, "atan"},
    {GLSLstd450Sinh, call, "sinh"},
    {GLSLstd450Cosh, call, "cosh"},
    {GLSLstd450Tanh, call, "tanh"},
    {GLSLstd450Asinh, call, "asinh"},
    {GLSLstd450Acosh, call, "acosh"},
    {GLSLstd450Atanh, call, "atanh"},
    {GLSLstd450Atan2, call, "atan2"},
    {GLSLstd450Pow, call, "pow"},
    {GLSLstd450Exp, call, "exp"},
    {GLSLstd450Log, call, "log"},
    {GLSLstd450Exp2, call, "exp2"},
    {GLSLstd450Log2, call, "log2"},
    {GLSLstd450Sqrt, call, "sqrt"},
    {GLSLstd450InverseSqrt, call, "inverseSqrt"},
    {GLSLstd450Determinant, call, "determinant"},
    {GLSLstd450ModfStruct, parts, "modf"},
    {GLSLstd450FMin, call, "min"},
    {GLSLstd450UMin, call, "min", Reads::Unsigned},
    {GLSLstd450SMin, call, "min", Reads::Signed},
    {GLSLstd450FMax, call, "max"},
    {GLSLstd450UMax, call, "max", Reads::Unsigned},
    {GLSLstd450SMax, call, "max", Reads::Signed},
    {GLSLstd450FClamp, clamp, "clamp"},
    {GLSLstd450UClamp, clamp, "clamp", Reads::Unsigned},
    {GLSLstd450SClamp, clamp, "clamp", Reads::Signed},
    {GLSLstd450FMix, call, "mix"},
    {GLSLstd450Step, call, "step"},
    {GLSLstd450SmoothStep, smoothstep, "smoothstep"},
    {GLSLstd450Fma, call, "fma"},
    {GLSLstd450FrexpStruct, parts, "frexp"},
    {GLSLstd450Ldexp, ldexp, "ldexp", Reads::Signed},
    {GLSLstd450PackSnorm4x8, call, "pack4x8snorm", Reads::Unsigned},
    {GLSLstd450PackUnorm4x8, call, "pack4x8unorm", Reads::Unsigned},
    {GLSLstd450PackSnorm2x16, call, "pack2x16snorm", Reads::Unsigned},
    {GLSLstd450PackUnorm2x16, call, "pack2x16unorm", Reads::Unsigned},
    {GLSLstd450PackHalf2x16, call, "pack2x16float", Reads::Unsigned},
    {GLSLstd450UnpackSnorm2x16, call, "unpack2x16snorm", Reads::Unsigned},
    {GLSLstd450UnpackUnorm2x16, call, "unpack2x16unorm", Reads::Unsigned},
    {GLSLstd450UnpackHalf2x16, call, "unpack2x16float", Reads::Unsigned},
    {GLSLstd450UnpackSnorm4x8, call, "unpack4x8snorm", Reads::Unsigned},
    {GLSLstd450UnpackUnorm4x8, call, "unpack4x8unorm", Reads::Unsigned},
    {GLSLstd450Length, call, "length"},
    {GLSLstd450Distance, call, "distance"},
    {GLSLstd450Cross, call, "cross"},
    {GLSLstd450Normalize, call, "normalize"},
    {GLSLstd450FaceForward, call, "faceForward"},
    {GLSLstd450Reflect, call, "reflect"},
    {GLSLstd450Refract, call, "refract"},
    {GLSLstd450FindILsb, call, "firstTrailingBit", Reads::Alike},
    {GLSLstd450FindSMsb, call, "firstLeadingBit", Reads::Signed},
    {GLSLstd450FindUMsb, call, "firstLeadingBit", Reads::Unsigned},
};

constexpr auto kByNumber = [] {
  std::array<const Builtin*, GLSLstd450Count> rows{};
  for (const Builtin& row : kBuiltins)
    rows[row.instruction] = &row;
  return rows;
}();

} // namespace

bool printGlsl(Printer& p, const Inst& inst) {
  const Builtin* row = inst[1] < kByNumber.size() ? kByNumber[inst[1]] : nullptr;
  if (row)
    row->print(p, inst, *row);
  return row != nullptr;
}

} // namespace weave::wgsl
