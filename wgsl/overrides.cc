/// Overrides, and the sizes that are computed from them.
///
/// WGSL refuses to create a pipeline if an override-expression divides by zero or shifts bits out, where SPIR-V goes
/// on. So each operation on the way to a size is an override of its own, of type `u32` or `bool`, in a form that cannot
/// fail.
#include "target/overrides.h"

#include "ir/analysis/fold.h"
#include "ir/analysis/workgroup_size.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/types.h"
#include "wgsl/declarations.h"

#include <llvm/ADT/DenseMap.h>

namespace weave::wgsl {
namespace {

/// `$N` is operand N as a `u32` or a `bool`. `#` is operand 1 as an `i32` that operand 0 can be divided by.
constexpr std::pair<Op, std::string_view> kForms[] = {
    {Op::OpBitcast, "$0"},
    {Op::OpUConvert, "$0"},
    {Op::OpSConvert, "$0"},
    {Op::OpSNegate, "0u - $0"},
    {Op::OpNot, "~$0"},
    {Op::OpIAdd, "$0 + $1"},
    {Op::OpISub, "$0 - $1"},
    {Op::OpIMul, "$0 * $1"},
    {Op::OpUDiv, "$0 / max($1, 1u)"},
    {Op::OpUMod, "$0 % max($1, 1u)"},
    {Op::OpSDiv, "u32(i32($0) / #)"},
    {Op::OpSRem, "u32(i32($0) % #)"},
    {Op::OpSMod, "u32(i32($0) % #) + $1 * u32((i32($0) % # != 0i) && (($0 ^ $1) >= 0x80000000u))"},
    {Op::OpShiftLeftLogical, "($0 & (0xffffffffu >> ($1 & 31u))) << ($1 & 31u)"},
    {Op::OpShiftRightLogical, "$0 >> ($1 & 31u)"},
    {Op::OpShiftRightArithmetic, "u32(i32($0) >> ($1 & 31u))"},
    {Op::OpBitwiseOr, "$0 | $1"},
    {Op::OpBitwiseXor, "$0 ^ $1"},
    {Op::OpBitwiseAnd, "$0 & $1"},
    {Op::OpLogicalEqual, "$0 == $1"},
    {Op::OpLogicalNotEqual, "$0 != $1"},
    {Op::OpLogicalOr, "$0 || $1"},
    {Op::OpLogicalAnd, "$0 && $1"},
    {Op::OpLogicalNot, "!$0"},
    {Op::OpSelect, "select($2, $1, $0)"},
    {Op::OpIEqual, "$0 == $1"},
    {Op::OpINotEqual, "$0 != $1"},
    {Op::OpULessThan, "$0 < $1"},
    {Op::OpULessThanEqual, "$0 <= $1"},
    {Op::OpUGreaterThan, "$0 > $1"},
    {Op::OpUGreaterThanEqual, "$0 >= $1"},
    {Op::OpSLessThan, "i32($0) < i32($1)"},
    {Op::OpSLessThanEqual, "i32($0) <= i32($1)"},
    {Op::OpSGreaterThan, "i32($0) > i32($1)"},
    {Op::OpSGreaterThanEqual, "i32($0) >= i32($1)"},
};

constexpr std::string_view kDivisor = "select(i32($1), 1i, ($1 == 0u) || (($0 == 0x80000000u) && ($1 == 0xffffffffu)))";

bool isOverride(const Inst& inst) { return ir::isBetween(inst.op, Op::OpSpecConstantTrue, Op::OpSpecConstant); }

/// Prints a scalar constant of any kind as a `u32` or a `bool`.
void printUnsigned(Printer& p, Id constant) {
  const Inst& inst = p.module.def(constant);
  if (!ir::isSpecConstant(inst.op)) {
    const uint32_t value = ir::constantValue(p.module, constant).value_or(0);
    if (ir::isBool(p.module, inst.type))
      p << (value ? "true" : "false");
    else
      p << value << 'u';
  } else if (isOverride(inst) && ir::isSigned(p.module, inst.type)) {
    p << "u32(" << p.globalName(constant) << ')';
  } else {
    p << p.globalName(constant);
  }
}

void printForm(Printer& p, const Inst& inst, std::string_view form) {
  for (size_t at = 0; at < form.size(); ++at) {
    if (form[at] == '$')
      printUnsigned(p, inst[1 + form[++at] - '0']);
    else if (form[at] == '#')
      printForm(p, inst, kDivisor);
    else
      p << form[at];
  }
}

void printOperation(Printer& p, const Inst& inst) {
  const auto* form = llvm::find_if(kForms, [&](const auto& row) { return row.first == inst.as<Op>(0); });
  if (form == std::end(kForms) || !ir::isScalar(p.module, inst.type) || ir::isFloat(p.module, inst.type))
    return p.fail(ir::error(inst, "WGSL cannot compute a size with " + llvm::Twine(ir::opName(inst.as<Op>(0)))));
  p << "override ";
  p.mark(inst.loc, inst.id);
  p << p.globalName(inst.id) << (ir::isBool(p.module, inst.type) ? ": bool = " : ": u32 = ");
  printForm(p, inst, form->second);
  p << ';';
}

/// Unless it is set, a high word extends the low word, so that a value of 32 bits needs only one override.
void printHighWordDefault(Printer& p, const Inst& high, const Inst& low) {
  const uint32_t lowBits = ir::defaultValue(p.module, low.id).value_or(0);
  const uint32_t highBits = ir::defaultValue(p.module, high.id).value_or(0);
  const bool isSigned = ir::isSigned(p.module, high.type);
  const bool defaultFits = highBits == (isSigned && lowBits > INT32_MAX ? UINT32_MAX : 0);
  p << (defaultFits ? "" : "select(");
  if (isSigned)
    p << "i32(" << p.globalName(low.id) << ") >> 31u";
  else
    p << "0u";
  if (defaultFits)
    return;
  (p << ", ").literal({high.type}, highBits);
  (p << ", " << p.globalName(low.id) << " == ").literal({low.type}, lowBits);
  p << ')';
}

/// `earlier` has the overrides that were printed, by SpecId.
void printOverride(Printer& p, const Inst& inst, llvm::DenseMap<uint64_t, const Inst*>& earlier, Output& output) {
  const Inst* low = nullptr;
  if (const auto specId = ir::decorationValue(p.module, inst.id, spv::Decoration::SpecId)) {
    p << "@id(" << target::overrideId(*specId) << ") ";
    earlier[*specId] = &inst;
    if (const auto lowId = target::lowWordOf(*specId))
      low = earlier.lookup(*lowId);
  }
  p << "override ";
  p.mark(inst.loc, inst.id);
  p << p.globalName(inst.id) << ": " << Type{inst.type} << " = ";
  if (low)
    printHighWordDefault(p, inst, *low);
  else
    p.literal({inst.type}, ir::defaultValue(p.module, inst.id).value_or(0));
  p << ';';
  output.globals.emplace_back(inst.id, p.globalName(inst.id));
}

} // namespace

void printOverrides(Printer& p, Output& output) {
  // The only operations that the passes leave are those that sizes need.
  bool isFirst = true;
  llvm::DenseMap<uint64_t, const Inst*> printed;
  for (const Inst& inst : p.module.globals) {
    if (!isOverride(inst) && !inst.is(Op::OpSpecConstantOp))
      continue;
    const ir::Loc loc = inst.loc == ir::Loc::None ? p.firstUse(inst.id) : inst.loc;
    if (std::exchange(isFirst, false))
      p.paragraph(loc);
    else
      p.line(loc);
    if (isOverride(inst))
      printOverride(p, inst, printed, output);
    else
      printOperation(p, inst);
  }
}

std::string_view overrideName(Printer& p, Id constant) { return p.globalName(constant); }

void printWorkgroupSize(Printer& p, const ir::WorkgroupSizes& sizes, Id function) {
  const std::array<ir::Extent, 3> size = sizes.of(function);
  const auto isOverridable = [&](const ir::Extent& extent) { return ir::isSpecConstant(p.module.def(extent.id).op); };
  size_t count = size.size();
  while (count > 1 && size[count - 1].value == 1 && !isOverridable(size[count - 1]))
    --count;
  p << "@workgroup_size(";
  for (size_t axis = 0; axis < count; ++axis) {
    p << (axis ? ", " : "");
    if (isOverridable(size[axis]))
      printUnsigned(p, size[axis].id);
    else
      p << size[axis].value;
  }
  p << ')';
  if (llvm::any_of(size, [&](const ir::Extent& extent) { return extent.value == 0 && !isOverridable(extent); }))
    p.fail(ir::error(p.module.def(function), "this compute entry point has no workgroup size, or one of zero")
               .help("give it a LocalSize of at least 1 in each dimension"));
}

} // namespace weave::wgsl
