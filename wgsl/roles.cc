#include "wgsl/roles.h"

#include "ir/analysis/variable_uses.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/types.h"
#include "wgsl/globals.h"
#include "wgsl/let_names.h"
#include "wgsl/names.h"
#include "wgsl/values.h"

namespace weave::wgsl {
namespace {

/// A longer name hides the expressions that it stands in, and a number reads better.
constexpr size_t kMaxRoleLength = 32;
/// Bounds the walk from a value back to a name.
constexpr uint32_t kMaxSteps = 4;

/// Describes a value by what it was read from. An empty spelling means that nothing on the way had a name.
class RoleFinder {
public:
  explicit RoleFinder(Printer& p) : p_(p), module_(p.module) {}

  Spelling roleOf(const Inst& inst) {
    switch (inst.op) {
    case Op::OpLoad:
    case Op::OpAtomicLoad:
      return module_.def(inst[0]).is(Op::OpVariable) ? with(describe(inst[0]), "value") : describe(inst[0]);
    case Op::OpCompositeExtract: return describeDefinition(inst);
    case Op::OpArrayLength:
      return with(part(describe(inst[0]), ir::pointee(module_, module_.typeOf(inst[0])), inst[1]), "len");
    case Op::OpConvertFToU:
    case Op::OpConvertFToS:
    case Op::OpConvertSToF:
    case Op::OpConvertUToF: return with(describe(inst[0]), p_.typeName({ir::scalarOf(module_, inst.type).id}));
    case Op::OpImageQuerySize:
    case Op::OpImageQuerySizeLod: return with(describeImage(inst[0]), "size");
    default:
      if (ir::isBetween(inst.op, Op::OpImageSampleImplicitLod, Op::OpImageRead))
        return with(describeImage(inst[0]), "texel");
      return ir::isAtomic(inst.op) ? with(describe(inst[0]), "old") : Spelling();
    }
  }

private:
  static Spelling with(Spelling stem, std::string_view suffix) {
    if (!stem.empty())
      stem.append({stem.back() == '_' ? "" : "_", suffix});
    return stem;
  }

  Spelling part(Spelling whole, Id type, std::optional<uint64_t> index) const {
    const Inst& inst = module_.def(type);
    if (inst.is(Op::OpTypeStruct)) {
      Spelling name = toIdentifier(p_.names().sourceMemberName(type, index.value_or(0)));
      if (!name.empty())
        return name;
      return inst.size() == 1 ? whole : with(std::move(whole), std::to_string(index.value_or(0)));
    }
    if (inst.is(Op::OpTypeVector) && index)
      return with(std::move(whole), std::string_view("xyzw").substr(*index & 3, 1));
    return whole.ends_with("_item") ? whole : with(std::move(whole), inst.is(Op::OpTypeMatrix) ? "column" : "item");
  }

  Spelling describeImage(Id image) {
    const Inst* variable = p_.variableUses().root(image);
    return variable ? describe(variable->id) : Spelling();
  }

  Spelling describe(Id id) {
    if (const Names::Chosen& chosen = p_.names().find(p_.values().variableOf(id)); !chosen.text.empty())
      return chosen.isNumbered ? Spelling() : Spelling(chosen.text);
    return ++steps_ > kMaxSteps ? Spelling() : describeDefinition(module_.def(id));
  }

  Spelling describeDefinition(const Inst& inst) {
    if (inst.is(Op::OpLoad) || inst.is(Op::OpCopyObject))
      return describe(inst[0]);
    const bool isChain = ir::isAccessChain(inst.op);
    if (!isChain && !inst.is(Op::OpCompositeExtract))
      return {};
    Spelling name = describe(inst[0]);
    Id type = isChain ? ir::pointee(module_, module_.typeOf(inst[0])) : module_.typeOf(inst[0]);
    for (const uint32_t operand : inst.operands(1)) {
      const std::optional<uint64_t> index = isChain ? ir::constantValue(module_, operand) : operand;
      name = part(std::move(name), type, index);
      type = ir::elementType(module_, type, index.value_or(0));
    }
    return name;
  }

  Printer& p_;
  const ir::Module& module_;
  uint32_t steps_ = 0;
};

/// Whether `phi` heads a loop that moves it by a constant each time round.
bool isCounter(const ir::Module& module, const Inst& phi) {
  const Inst* merge = phi.block()->merge();
  if (!merge || !merge->is(Op::OpLoopMerge))
    return false;
  for (uint32_t at = 0; at < phi.size(); at += 2)
    if (const Inst& next = module.def(phi[at]);
        (next.is(Op::OpIAdd) || next.is(Op::OpISub)) && next[0] == phi.id && ir::constantValue(module, next[1]))
      return true;
  return false;
}

} // namespace

void nameLocal(Printer& p, Id id, bool countsLoop) {
  Names& names = p.names();
  if (names.declareFromSource(id))
    return;
  const Inst& inst = p.module.def(id);
  // The length and the test of a bounds check have the location of the element.
  if (inst.type && !inst.is(Op::OpArrayLength) && !ir::isBetween(inst.op, Op::OpUGreaterThan, Op::OpSLessThanEqual)) {
    Spelling name = toIdentifier(findLetName(p.module, p.globals().frames, inst, p.values()[id].firstUse));
    if (!name.empty() && name.size() <= kMaxRoleLength)
      return names.declare(id, name);
  }
  if (countsLoop ? ir::isInt(p.module, inst.type) : inst.is(Op::OpPhi) && isCounter(p.module, inst))
    return names.declareCounter(id);
  if (Spelling role = RoleFinder(p).roleOf(inst); !role.empty() && role.size() <= kMaxRoleLength)
    return names.declare(id, role);
  names.declareNumbered(id);
}

} // namespace weave::wgsl
