// Atomics on memory, and barriers.
#include "ir/constants.h"
#include "ir/types.h"
#include "target/barriers.h"
#include "wgsl/instructions.h"
#include "wgsl/values.h"

namespace weave::wgsl {
namespace {

struct AtomicFunction {
  Op op;
  std::string_view name;
  /// The signedness that the place must have.
  Sign sign = Sign::Keep;
};

constexpr AtomicFunction kAtomics[] = {
    {Op::OpAtomicLoad, "atomicLoad"},
    {Op::OpAtomicStore, "atomicStore"},
    {Op::OpAtomicExchange, "atomicExchange"},
    {Op::OpAtomicIIncrement, "atomicAdd"},
    {Op::OpAtomicIDecrement, "atomicSub"},
    {Op::OpAtomicIAdd, "atomicAdd"},
    {Op::OpAtomicISub, "atomicSub"},
    {Op::OpAtomicSMin, "atomicMin", Sign::Signed},
    {Op::OpAtomicUMin, "atomicMin", Sign::Unsigned},
    {Op::OpAtomicSMax, "atomicMax", Sign::Signed},
    {Op::OpAtomicUMax, "atomicMax", Sign::Unsigned},
    {Op::OpAtomicAnd, "atomicAnd"},
    {Op::OpAtomicOr, "atomicOr"},
    {Op::OpAtomicXor, "atomicXor"},
};

using Semantics = spv::MemorySemanticsMask;

constexpr std::pair<Semantics, std::string_view> kBarriers[] = {
    {Semantics::UniformMemory, "storageBarrier();"},
    {Semantics::ImageMemory, "textureBarrier();"},
    {Semantics::WorkgroupMemory, "workgroupBarrier();"},
};

bool isBarrier(const Inst* inst) { return inst && target::isBarrier(inst->op); }

/// `workgroupUniformLoad` has a workgroup barrier on either side.
bool printsUniformLoad(Printer& p, const Inst* inst) {
  return inst && target::isUniformLoad(p.module, *inst) && p.values()[inst->id].form != Form::None;
}

} // namespace

bool printAtomic(Printer& p, const Inst& inst) {
  const auto* function = std::ranges::find(kAtomics, inst.op, &AtomicFunction::op);
  const Id type = ir::pointee(p.module, p.module.typeOf(inst[0]));
  const Sign sign = signOf(p.module, type);
  if (function == std::end(kAtomics) || sign == Sign::Keep || (function->sign != Sign::Keep && function->sign != sign))
    return false;
  const SignCast cast(p, {inst.type}, sign);
  p << function->name << "(&" << Reference{inst[0]};
  if (inst.is(Op::OpAtomicIIncrement) || inst.is(Op::OpAtomicIDecrement))
    (p << ", ").literal({type}, 1);
  else if (!inst.is(Op::OpAtomicLoad))
    p << ", " << Value{inst[3]}.as(sign);
  p << ')';
  return true;
}

// WGSL's compare-exchange may fail although the values are equal, and SPIR-V's may not.
void printCompareExchange(Printer& p, const Inst& inst) {
  const ir::Loc loc = p.text.loc;
  const std::string_view attempt = p.sharedName("attempt");
  p.line(loc) << "loop";
  p.open();
  p.line(loc) << "let " << attempt << " = atomicCompareExchangeWeak(&" << Reference{inst[0]} << ", " << Value{inst[5]}
              << ", " << Value{inst[4]} << ");";
  p.line(loc) << Name{inst.id} << " = " << attempt << ".old_value;";
  p.line(loc) << "if " << attempt << ".exchanged || " << Name{inst.id} << " != " << Value{inst[5]} << " { break; }";
  p.close();
}

// Each of WGSL's barriers both waits and orders one kind of memory, so neighbouring barriers are printed as one set.
void printBarrier(Printer& p, const Inst& inst) {
  if (isBarrier(inst.next()))
    return;
  uint64_t semantics = 0;
  bool waits = false;
  bool beyondSubgroup = false;
  const Inst* at = &inst;
  for (; isBarrier(at); at = at->previous()) {
    semantics |= ir::constantValue(p.module, at->operands().back())
                     .value_or(ir::word(Semantics::UniformMemory) | ir::word(Semantics::WorkgroupMemory));
    waits |= at->is(Op::OpControlBarrier);
    beyondSubgroup |= ir::constantValue(p.module, (*at)[0]) != ir::word(spv::Scope::Subgroup);
  }
  if (!beyondSubgroup && p.options.target.has(target::Capability::SubgroupBarrier)) {
    p.line(inst.loc) << "subgroupBarrier();";
    return;
  }
  bool printed = printsUniformLoad(p, at) || printsUniformLoad(p, inst.next());
  if (printed)
    semantics &= ~uint64_t{ir::word(Semantics::WorkgroupMemory)};
  for (const auto& [memory, call] : kBarriers) {
    if (semantics & ir::word(memory) || (memory == Semantics::WorkgroupMemory && waits && !printed)) {
      p.line(inst.loc) << call;
      printed = true;
    }
  }
}

} // namespace weave::wgsl
