#include "wgsl/constants.h"

#include "ir/constants.h"
#include "ir/types.h"
#include "wgsl/globals.h"
#include "wgsl/names.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MathExtras.h>

#include <bit>
#include <charconv>
#include <cmath>
#include <limits>

namespace weave::wgsl {
namespace {

double halfToDouble(uint64_t bits) {
  const int exponent = bits >> 10 & 31;
  const uint32_t fraction = bits & 1023;
  double magnitude = std::ldexp(exponent ? fraction + 1024 : fraction, std::max(exponent, 1) - 25);
  if (exponent == 31)
    magnitude = fraction ? std::numeric_limits<double>::quiet_NaN() : std::numeric_limits<double>::infinity();
  return std::copysign(magnitude, bits >> 15 & 1 ? -1 : 1);
}

double floatValue(uint32_t width, uint64_t bits) {
  if (width == 64)
    return std::bit_cast<double>(bits);
  return width == 16 ? halfToDouble(bits) : std::bit_cast<float>(llvm::Lo_32(bits));
}

/// WGSL has no literal for an infinity or a NaN, and Tint takes `-0.0` for `0.0`.
bool hasLiteral(double value) { return std::isfinite(value) && (value != 0 || !std::signbit(value)); }

void printFromBits(Printer& p, Id type, uint64_t bits) {
  const uint32_t width = ir::bitWidth(p.module, type);
  if (width != 32) {
    p << Type{type} << '(';
    bits = std::bit_cast<uint32_t>(static_cast<float>(floatValue(width, bits)));
  }
  p << "bitcast<f32>(";
  openRuntime(p, "u32");
  p << "0x" << llvm::utohexstr(bits, true) << (width == 32 ? "u))" : "u)))");
}

/// Compilers read a literal as a double and then narrow it, so the shortest digits of a float must survive both steps.
char* shortestDigits(char* start, char* end, uint32_t width, double value) {
  if (width == 32) {
    char* last = std::to_chars(start, end, static_cast<float>(value)).ptr;
    double read = 0;
    std::from_chars(start, last, read);
    if (std::abs(read) <= std::numeric_limits<float>::max() && static_cast<float>(read) == value)
      return last;
  }
  return std::to_chars(start, end, value).ptr;
}

void printFloat(Printer& p, Id type, uint64_t bits) {
  const uint32_t width = ir::bitWidth(p.module, type);
  const double value = floatValue(width, bits);
  if (!hasLiteral(value))
    return printFromBits(p, type, bits);
  std::optional<Parentheses> parentheses;
  if (std::signbit(value))
    parentheses.emplace(p);
  // Most are small whole numbers.
  if (const double magnitude = std::abs(value); width == 32 && magnitude < 1e4 && magnitude == std::trunc(magnitude)) {
    p << (std::signbit(value) ? "-" : "") << static_cast<uint32_t>(magnitude) << ".0f";
    return;
  }
  char buffer[32];
  const std::string_view digits(buffer, shortestDigits(buffer, std::end(buffer), width, value));
  p << digits << (digits.find_first_of(".e") == std::string_view::npos ? ".0" : "");
  p << (width == 16 ? "h" : width == 32 ? "f" : "lf");
}

void printInteger(Printer& p, Type type, uint64_t bits) {
  const Inst& inst = p.module.def(type.id);
  const bool wide = inst[0] == 64;
  const bool isSigned = type.sign == Sign::Keep ? inst[1] != 0 : type.sign == Sign::Signed;
  const int64_t value = wide ? static_cast<int64_t>(bits) : static_cast<int32_t>(bits);
  if (!isSigned || value >= 0) {
    wide ? p << std::to_string(bits) << 'l' : p << llvm::Lo_32(bits);
    p << (isSigned ? 'i' : 'u');
  } else if (value == (wide ? INT64_MIN : INT32_MIN)) {
    p << (wide ? "i64(-9223372036854775807 - 1)" : "i32(-2147483648)");
  } else {
    const Parentheses parentheses(p);
    p << std::to_string(value) << (wide ? "li" : "i");
  }
}

bool isComposite(const Inst& inst) { return inst.is(Op::OpConstantComposite) || inst.is(Op::OpSpecConstantComposite); }

void printConstructor(Printer& p, const Inst& constant, Sign sign) {
  const bool splat =
      ir::isVector(p.module, constant.type) && llvm::count(constant.operands(), constant[0]) == constant.size();
  p << Type{constant.type, sign} << '(';
  for (uint32_t at = 0; at < (splat ? 1 : constant.size()); ++at)
    p << (at ? ", " : "") << Value{constant[at]}.as(sign);
  p << ')';
}

/// Larger composites are declared once, since they can share parts and be used many times.
void printDeclared(Printer& p, const Inst& constant) {
  const bool isConst = isConstExpression(p, constant.id);
  const ir::Loc use = p.text.loc;
  auto& numbers = p.globals().compositeNumbers;
  const uint32_t number = numbers.try_emplace(constant.id, numbers.size() + 1).first->second;
  p << p.helper("composite" + std::to_string(number), [&](std::string_view name) {
    p.paragraph(use) << (isConst ? "const " : "fn ") << name;
    isConst ? p << " = " : p << "() -> " << Type{constant.type} << " { return ";
    printConstructor(p, constant, Sign::Keep);
    p << (isConst ? ";" : "; }");
  }) << (isConst ? "" : "()");
}

} // namespace

void Printer::literal(Type type, uint64_t bits) {
  const Inst& inst = module.def(type.id);
  // Naming an unusual type reports it, or adds its extension.
  if (inst[0] != 32)
    typeName(type);
  if (inst.is(Op::OpTypeInt))
    printInteger(*this, type, bits);
  else if (inst.is(Op::OpTypeFloat))
    printFloat(*this, type.id, bits);
  else
    *this << (bits ? "true" : "false");
}

bool Printer::isConstant(Id value) const {
  const Op op = module.def(value).op;
  return ir::isConstant(op) || op == Op::OpUndef;
}

bool isConstExpression(Printer& p, Id constant) {
  const Inst& inst = p.module.def(constant);
  if (inst.is(Op::OpConstant))
    return !ir::isFloat(p.module, inst.type) ||
           hasLiteral(floatValue(ir::bitWidth(p.module, inst.type), ir::literalBits(p.module, inst)));
  if (!inst.is(Op::OpConstantComposite))
    return p.isConstant(constant);
  auto& known = p.globals().constExpressions;
  if (const auto found = known.find(constant); found != known.end())
    return found->second;
  const bool result = llvm::all_of(inst.operands(), [&](Id part) { return isConstExpression(p, part); });
  known[constant] = result;
  return result;
}

void openRuntime(Printer& p, std::string_view type) {
  p << p.helper(("runtime_" + toIdentifier(type)).str(), [&](std::string_view name) {
    p.paragraph() << "fn " << name << "(value: " << type << ") -> " << type << " { return value; }";
  }) << '(';
}

void printConstant(Printer& p, const Inst& constant, Value value) {
  const Type type{constant.type, value.sign};
  const bool hide = value.runtime || constant.is(Op::OpSpecConstantComposite);
  if (hide)
    openRuntime(p, p.typeName(type));
  if (ir::isScalar(p.module, type.id))
    p.literal(type, ir::constantValue(p.module, constant.id).value_or(0));
  else if (!isComposite(constant) || constant.size() == 0)
    p << type << "()";
  else if (ir::isVector(p.module, type.id))
    printConstructor(p, constant, value.sign);
  else
    printDeclared(p, constant);
  if (hide)
    p << ')';
}

} // namespace weave::wgsl
