/// The subgroup operations that WGSL has. `lowerSubgroupOperations` has expressed all others by them.
#include "ir/types.h"
#include "wgsl/calls.h"
#include "wgsl/instructions.h"

#include <llvm/ADT/STLExtras.h>

namespace weave::wgsl {
namespace {

/// What follows the scope.
enum class Operands : uint8_t { Value, ValueAndLane, OperationAndValue, ValueAndDirection };

struct Builtin {
  Op op;
  Operands operands;
  /// By group operation or by direction, if there is one.
  std::string_view names[3];
  Reads reads = Reads::Any;
};

constexpr Builtin kBuiltins[] = {
    {Op::OpGroupNonUniformAll, Operands::Value, {"subgroupAll"}},
    {Op::OpGroupNonUniformAny, Operands::Value, {"subgroupAny"}},
    {Op::OpGroupNonUniformBallot, Operands::Value, {"subgroupBallot"}, Reads::Unsigned},
    {Op::OpGroupNonUniformBroadcastFirst, Operands::Value, {"subgroupBroadcastFirst"}},
    {Op::OpGroupNonUniformBroadcast, Operands::ValueAndLane, {"subgroupBroadcast"}},
    {Op::OpGroupNonUniformShuffle, Operands::ValueAndLane, {"subgroupShuffle"}},
    {Op::OpGroupNonUniformShuffleXor, Operands::ValueAndLane, {"subgroupShuffleXor"}},
    {Op::OpGroupNonUniformShuffleUp, Operands::ValueAndLane, {"subgroupShuffleUp"}},
    {Op::OpGroupNonUniformShuffleDown, Operands::ValueAndLane, {"subgroupShuffleDown"}},
    {Op::OpGroupNonUniformQuadBroadcast, Operands::ValueAndLane, {"quadBroadcast"}},
    {Op::OpGroupNonUniformQuadSwap, Operands::ValueAndDirection, {"quadSwapX", "quadSwapY", "quadSwapDiagonal"}},
    {Op::OpGroupNonUniformIAdd,
     Operands::OperationAndValue,
     {"subgroupAdd", "subgroupInclusiveAdd", "subgroupExclusiveAdd"}},
    {Op::OpGroupNonUniformFAdd,
     Operands::OperationAndValue,
     {"subgroupAdd", "subgroupInclusiveAdd", "subgroupExclusiveAdd"}},
    {Op::OpGroupNonUniformIMul,
     Operands::OperationAndValue,
     {"subgroupMul", "subgroupInclusiveMul", "subgroupExclusiveMul"}},
    {Op::OpGroupNonUniformFMul,
     Operands::OperationAndValue,
     {"subgroupMul", "subgroupInclusiveMul", "subgroupExclusiveMul"}},
    {Op::OpGroupNonUniformSMin, Operands::OperationAndValue, {"subgroupMin"}, Reads::Signed},
    {Op::OpGroupNonUniformUMin, Operands::OperationAndValue, {"subgroupMin"}, Reads::Unsigned},
    {Op::OpGroupNonUniformFMin, Operands::OperationAndValue, {"subgroupMin"}},
    {Op::OpGroupNonUniformSMax, Operands::OperationAndValue, {"subgroupMax"}, Reads::Signed},
    {Op::OpGroupNonUniformUMax, Operands::OperationAndValue, {"subgroupMax"}, Reads::Unsigned},
    {Op::OpGroupNonUniformFMax, Operands::OperationAndValue, {"subgroupMax"}},
    {Op::OpGroupNonUniformBitwiseAnd, Operands::OperationAndValue, {"subgroupAnd"}},
    {Op::OpGroupNonUniformBitwiseOr, Operands::OperationAndValue, {"subgroupOr"}},
    {Op::OpGroupNonUniformBitwiseXor, Operands::OperationAndValue, {"subgroupXor"}},
};

/// WGSL rejects a constant invocation id from here on.
constexpr uint64_t kLargestSubgroup = 128;

std::string_view nameFor(const ir::Module& module, const Inst& inst, const Builtin& row) {
  uint64_t variant = 0;
  if (row.operands == Operands::OperationAndValue)
    variant = inst[1];
  else if (row.operands == Operands::ValueAndDirection)
    variant = constantComponent(module, inst[2], 0);
  return variant < std::size(row.names) ? row.names[variant] : std::string_view();
}

/// wgpu has the operations without the directive, and refuses the directive.
void enableSubgroups(Printer& p) {
  if (!p.options.target.has(target::Capability::SubgroupsDirective))
    return;
  p.enable("subgroups");
  p.turnOff("subgroup_uniformity");
}

void printElect(Printer& p) {
  enableSubgroups(p);
  p << (p.options.target.has(target::Capability::SubgroupElect) ? "subgroupElect()"
                                                                : "(subgroupExclusiveAdd(1u) == 0u)");
}

} // namespace

bool printSubgroup(Printer& p, const Inst& inst) {
  if (inst.is(Op::OpGroupNonUniformElect)) {
    printElect(p);
    return true;
  }
  const Builtin* row = llvm::find_if(kBuiltins, [&](const Builtin& builtin) { return inst.is(builtin.op); });
  const std::string_view name = row == std::end(kBuiltins) ? std::string_view() : nameFor(p.module, inst, *row);
  if (name.empty())
    return false;

  enableSubgroups(p);
  const Sign sign = operandSign(p.module, inst, row->reads);
  Arguments values{Value{inst[row->operands == Operands::OperationAndValue ? 2 : 1], sign}};
  if (row->operands == Operands::ValueAndLane) {
    const bool tooFar = hasConstantComponent(p, inst[2], [](uint64_t lane) { return lane >= kLargestSubgroup; });
    values.push_back(Value{inst[2], Sign::Unsigned}.atRunTime(tooFar));
  }
  const SignCast cast(p, Type{inst.type}, sign);
  printCall(p, name, values);
  return true;
}

} // namespace weave::wgsl
