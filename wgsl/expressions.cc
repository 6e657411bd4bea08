// Values, places, and the instructions that only move values around.
#include "ir/constants.h"
#include "ir/types.h"
#include "target/barriers.h"
#include "target/ray_queries.h"
#include "wgsl/calls.h"
#include "wgsl/constants.h"
#include "wgsl/declarations.h"
#include "wgsl/globals.h"
#include "wgsl/instructions.h"
#include "wgsl/values.h"

namespace weave::wgsl {
namespace {

constexpr std::string_view kComponents = "xyzw";

void printFolded(Printer& p, const Inst& inst) {
  const ir::Loc outer = p.text.loc;
  const bool moves = inst.loc != ir::Loc::None && inst.loc != outer;
  if (moves)
    p.mark(p.text.loc = inst.loc);
  printInstruction(p, inst);
  if (moves)
    p.mark(p.text.loc = outer);
}

/// Prints one step into a composite, and returns the type that it leads to.
Id printMember(Printer& p, Id type, uint32_t index) {
  const Inst& inst = p.module.def(type);
  if (inst.is(Op::OpTypeStruct))
    p << '.' << p.memberName(type, index);
  else if (inst.is(Op::OpTypeVector))
    p << '.' << kComponents[index & 3];
  else
    p << '[' << index << ']';
  return ir::elementType(p.module, type, index);
}

Id printStep(Printer& p, Id type, Id index) {
  const Inst& inst = p.module.def(type);
  const uint32_t count = inst.is(Op::OpTypeRuntimeArray) ? INT32_MAX : ir::elementCount(p.module, type).value_or(1);
  if (const std::optional<uint64_t> known = ir::constantValue(p.module, index); known && *known < count)
    return printMember(p, type, *known);
  // WGSL rejects a constant index that is out of bounds, even where it never runs.
  const bool hides = !p.isConstant(index) && mayBeKnown(p, index, [&](uint64_t bits) { return bits >= count; });
  const bool wide = ir::bitWidth(p.module, p.module.typeOf(index)) == 64;
  p << (wide ? "[u32(" : "[");
  if (hides)
    openRuntime(p, p.typeName({p.module.typeOf(index)}));
  p << Value{index}.atRunTime() << (hides ? ")" : "") << (wide ? ")]" : "]");
  return inst[0];
}

void printShuffle(Printer& p, const Inst& inst) {
  const uint32_t count = ir::componentCount(p.module, p.module.typeOf(inst[0]));
  const bool both = shuffleReads(p.module, inst, 0) && shuffleReads(p.module, inst, 1);
  if (both)
    p << Type{inst.type} << '(';
  std::optional<bool> current;
  for (const uint32_t selector : inst.operands(2)) {
    const uint32_t index = selector == UINT32_MAX ? 0 : selector;
    const bool second = index >= count;
    if (current != second)
      p << (current ? ", " : "") << Value{inst[second]}.operand() << '.';
    current = second;
    p << kComponents[(second ? index - count : index) & 3];
  }
  if (both)
    p << ')';
}

void printArguments(Printer& p, ir::Words arguments) {
  p << '(';
  bool first = true;
  for (const Id argument : arguments) {
    if (!std::exchange(first, false))
      p << ", ";
    p << Value{.id = argument, .primary = arguments.size() > 1 && ir::isBool(p.module, p.module.typeOf(argument))};
  }
  p << ')';
}

void printConstruct(Printer& p, const Inst& inst) {
  const bool splat = ir::isVector(p.module, inst.type) && inst.size() == ir::componentCount(p.module, inst.type) &&
                     llvm::count(inst.operands(), inst[0]) == inst.size();
  p << Type{inst.type};
  printArguments(p, splat ? inst.operands().take_front() : inst.operands());
}

void printExtraction(Printer& p, const Inst& inst) {
  const Inst& whole = p.module.def(inst[0]);
  // WGSL has no value of an array whose length is an override, and need not have one of a very long array.
  if ((whole.is(Op::OpUndef) || whole.is(Op::OpConstantNull)) && ir::isArray(p.module, whole.type)) {
    p << Type{inst.type} << "()";
    return;
  }
  p << Value{whole.id}.operand();
  printPath(p, whole.type, inst.operands(1));
}

/// The variable or parameter under `pointer`, and the access chains that lead from it, last first.
const Inst& findRoot(const ir::Module& module, Id pointer, llvm::SmallVectorImpl<const Inst*>& chains) {
  const Inst* at = &module.def(pointer);
  for (; ir::isAccessChain(at->op) || at->is(Op::OpCopyObject); at = &module.def((*at)[0]))
    if (at->size() > 1)
      chains.push_back(at);
  return *at;
}

void printAddress(Printer& p, Id pointer) {
  llvm::SmallVector<const Inst*, 4> chains;
  if (const Inst& root = findRoot(p.module, pointer, chains); chains.empty() && root.is(Op::OpFunctionParameter))
    p << Name{root.id};
  else
    p << '&' << Reference{pointer};
}

void printHandle(Printer& p, const Inst& value) {
  const Inst* at = &value;
  while (at->is(Op::OpCopyObject) || at->is(Op::OpImage) || at->is(Op::OpSampledImage))
    at = &p.module.def((*at)[0]);
  if (at->is(Op::OpLoad))
    p << Reference{(*at)[0]};
  else
    p.fail(ir::error(*at, "WGSL cannot choose a texture or a sampler at run time"));
}

bool printFamily(Printer& p, const Inst& inst) {
  if (ir::isBetween(inst.op, Op::OpConvertFToU, Op::OpFwidthCoarse))
    return printOperator(p, inst);
  if (inst.is(Op::OpExtInst))
    return p.module.extSet(inst) == ir::ExtSet::Glsl && printGlsl(p, inst);
  if (ir::isAtomic(inst.op))
    return p.module.def(inst[0]).is(Op::OpImageTexelPointer) ? printImage(p, inst) : printAtomic(p, inst);
  if (ir::isBetween(inst.op, Op::OpImageSampleImplicitLod, Op::OpImageQuerySamples))
    return printImage(p, inst);
  if (ir::isBetween(inst.op, Op::OpGroupNonUniformElect, Op::OpGroupNonUniformQuadSwap))
    return printSubgroup(p, inst);
  if (target::isRayQueryOperation(inst.op))
    return printRayQuery(p, inst);
  return printOperator(p, inst);
}

void reportUnknown(Printer& p, const Inst& inst) {
  std::string what(ir::opName(inst.op));
  if (inst.is(Op::OpExtInst))
    what = "instruction " + std::to_string(inst[1]) + " of " + std::string(p.module.def(inst[0]).string(0));
  p.fail(ir::error(inst, "WGSL has nothing like " + what));
}

} // namespace

void printPath(Printer& p, Id type, ir::Words indices) {
  for (const uint32_t index : indices)
    type = printMember(p, type, index);
}

void printIndex(Printer& p, Id type, Id index) { printStep(p, type, index); }

Printer& Printer::operator<<(Reference reference) {
  llvm::SmallVector<const Inst*, 4> chains;
  const Inst& root = findRoot(module, reference.pointer, chains);
  if (root.is(Op::OpVariable)) {
    *this << Name{root.id};
  } else if (root.is(Op::OpFunctionParameter)) {
    if (!chains.empty())
      text.primaryAt = text.size();
    const Parentheses parentheses(*this);
    *this << '*' << Name{root.id};
  } else {
    fail(ir::error(root, "WGSL has no pointer like the result of " + std::string(ir::opName(root.op))));
  }
  Id type = ir::pointee(module, root.type);
  bool isWrapper = globals().unwrappedBuffers.contains(root.id);
  for (const Inst* chain : llvm::reverse(chains))
    for (const Id index : chain->operands(1))
      type = std::exchange(isWrapper, false) ? module.def(type)[0] : printStep(*this, type, index);
  return *this;
}

Printer& Printer::operator<<(Value value) {
  const Inst& inst = module.def(value.id);
  if (value.primary)
    text.primaryAt = text.size();
  const Form form = values()[value.id].form;
  if (value.sign == Sign::Keep && (form == Form::Named || form == Form::Hoisted) && !inst.is(Op::OpVariable))
    return *this << Name{value.id};
  if (ir::isConstant(inst.op) || inst.is(Op::OpUndef) || inst.is(Op::OpSpecConstantComposite)) {
    printConstant(*this, inst, value);
    return *this;
  }
  std::optional<SignCast> cast;
  if (value.sign != Sign::Keep)
    cast.emplace(*this, Type{inst.type, value.sign}, signOf(module, inst.type));
  if (form == Form::Folded)
    printFolded(*this, inst);
  else if (ir::isPointer(module, inst.type))
    printAddress(*this, value.id);
  else if (form == Form::Place)
    printHandle(*this, inst);
  else if (inst.is(Op::OpSpecConstantOp))
    *this << overrideName(*this, value.id);
  else
    *this << Name{values().variableOf(value.id)};
  return *this;
}

void printInstruction(Printer& p, const Inst& inst) {
  switch (inst.op) {
  case Op::OpLoad:
    if (target::isUniformLoad(p.module, inst))
      p << "workgroupUniformLoad(&" << Reference{inst[0]} << ')';
    else
      p << Reference{inst[0]};
    return;
  case Op::OpCopyObject:
  case Op::OpCopyLogical: p << Value{inst[0]}; return;
  case Op::OpCompositeConstruct: return printConstruct(p, inst);
  case Op::OpVectorShuffle: return printShuffle(p, inst);
  case Op::OpCompositeExtract: return printExtraction(p, inst);
  case Op::OpVectorExtractDynamic:
    p << Value{inst[0]}.operand();
    return printIndex(p, p.module.typeOf(inst[0]), inst[1]);
  case Op::OpFunctionCall: p << Name{inst[0]}; return printArguments(p, inst.operands(1));
  case Op::OpArrayLength: {
    const SignCast cast(p, {inst.type}, Sign::Unsigned);
    const Id type = ir::pointee(p.module, p.module.typeOf(inst[0]));
    p << "arrayLength(&" << Reference{inst[0]};
    if (!p.globals().unwrappedBuffers.contains(inst[0]))
      printMember(p, type, inst[1]);
    p << ')';
    return;
  }
  default:
    if (!printFamily(p, inst))
      reportUnknown(p, inst);
  }
}

} // namespace weave::wgsl
