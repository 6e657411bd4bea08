#include "ir/kept_use.h"

#include "ir/types.h"

namespace weave::ir {
namespace {

constexpr std::string_view kSet = "NonSemantic.SpirvWeave.KeptUse";

// The number of the instruction is a set of these.
constexpr uint32_t kRead = 1;
constexpr uint32_t kWrite = 2;
constexpr uint32_t kAtomic = 4;
constexpr uint32_t kCompares = 8;
constexpr uint32_t kSamples = 16;

uint32_t waysOf(const VariableUse& use) {
  return (use.read ? kRead : 0) | (use.firstWrite ? kWrite : 0) | (use.atomic ? kAtomic : 0) |
         (use.compares ? kCompares : 0) | (use.samples ? kSamples : 0);
}

} // namespace

Inst& createKeptUse(Module& module, const VariableUse& use) {
  if (module.version < version(1, 6))
    module.addExtension("SPV_KHR_non_semantic_info");
  const Id set = module.import(kSet);
  return module.create(Op::OpExtInst, voidType(module), {set, waysOf(use), use.variable->id});
}

std::optional<VariableUse> keptUseOf(const Module& module, Inst& inst) {
  if (module.extSet(inst) != ExtSet::OtherNonSemantic || module.def(inst[0]).string(0) != kSet)
    return std::nullopt;
  const auto has = [&](uint32_t way) { return (inst[1] & way) != 0; };
  return VariableUse{.variable = &module.def(inst[2]),
                     .first = &inst,
                     .firstWrite = has(kWrite) ? &inst : nullptr,
                     .read = has(kRead),
                     .atomic = has(kAtomic),
                     .compares = has(kCompares),
                     .samples = has(kSamples)};
}

bool covers(const VariableUse& use, const VariableUse& other) { return (waysOf(other) & ~waysOf(use)) == 0; }

} // namespace weave::ir
