#include "ir/decorations.h"

#include <llvm/ADT/SmallVector.h>

namespace weave::ir {
namespace {

bool isDecoration(Op op) { return op == Op::OpDecorate || op == Op::OpDecorateId || op == Op::OpDecorateString; }
bool isMemberDecoration(Op op) { return op == Op::OpMemberDecorate || op == Op::OpMemberDecorateString; }

template <class Matches>
Inst* findAttached(const Module& module, Id target, Matches matches) {
  Inst* found = nullptr;
  module.forEachAttached(target, [&](Inst& inst) {
    if (matches(inst))
      found = &inst;
  });
  return found;
}

void attach(Module& module, Op op, Words head, Words tail) {
  llvm::SmallVector<uint32_t, 8> operands(head.begin(), head.end());
  operands.append(tail.begin(), tail.end());
  module.attach(module.create(op, 0, operands));
}

llvm::SmallVector<Inst*, 8> attachedOldestFirst(const Module& module, Id target) {
  llvm::SmallVector<Inst*, 8> list;
  module.forEachAttached(target, [&](Inst& inst) { list.push_back(&inst); });
  std::reverse(list.begin(), list.end());
  return list;
}

} // namespace

Inst* findDecoration(const Module& module, Id target, spv::Decoration decoration) {
  return findAttached(module, target,
                      [&](const Inst& inst) { return inst[1] == word(decoration) && isDecoration(inst.op); });
}

std::optional<uint32_t> decorationValue(const Module& module, Id target, spv::Decoration decoration) {
  const Inst* inst = findDecoration(module, target, decoration);
  return inst ? std::optional((*inst)[2]) : std::nullopt;
}

Inst* findMemberDecoration(const Module& module, Id type, uint32_t member, spv::Decoration decoration) {
  return findAttached(module, type, [&](const Inst& inst) {
    return isMemberDecoration(inst.op) && inst[1] == member && inst[2] == word(decoration);
  });
}

void decorate(Module& module, Id target, spv::Decoration decoration, Words parameters) {
  removeDecoration(module, target, decoration);
  attach(module, Op::OpDecorate, {target, word(decoration)}, parameters);
}

void decorateMember(Module& module, Id type, uint32_t member, spv::Decoration decoration, Words parameters) {
  if (Inst* old = findMemberDecoration(module, type, member, decoration))
    module.erase(*old);
  attach(module, Op::OpMemberDecorate, {type, member, word(decoration)}, parameters);
}

void removeDecoration(Module& module, Id target, spv::Decoration decoration) {
  module.forEachAttached(target, [&](Inst& inst) {
    if (isDecoration(inst.op) && inst[1] == word(decoration))
      module.erase(inst);
  });
}

void copyAttached(Module& module, Id from, Id to) {
  for (const Inst* inst : attachedOldestFirst(module, from))
    attach(module, inst->op, {to}, inst->operands(1));
}

std::string_view nameOf(const Module& module, Id target) {
  const Inst* inst = findAttached(module, target, [](const Inst& inst) { return inst.is(Op::OpName); });
  return inst ? inst->string(1) : std::string_view();
}

void setName(Module& module, Id target, std::string_view name) {
  std::vector<uint32_t> text;
  appendString(text, name);
  module.forEachAttached(target, [&](Inst& inst) {
    if (inst.is(Op::OpName))
      module.erase(inst);
  });
  if (!name.empty())
    attach(module, Op::OpName, {target}, text);
}

void setMemberName(Module& module, Id type, uint32_t member, std::string_view name) {
  std::vector<uint32_t> text;
  appendString(text, name);
  module.forEachAttached(type, [&](Inst& inst) {
    if (inst.is(Op::OpMemberName) && inst[1] == member)
      module.erase(inst);
  });
  if (!name.empty())
    attach(module, Op::OpMemberName, {type, member}, text);
}

std::string describe(const Module& module, Id target) {
  const std::string_view name = nameOf(module, target);
  return name.empty() ? "%" + std::to_string(target) : "`" + std::string(name) + "`";
}

llvm::SmallVector<Member, 12> members(const Module& module, Id type) {
  llvm::SmallVector<Member, 12> list;
  list.reserve(module.def(type).size());
  for (const Id member : module.def(type).operands())
    list.push_back({.type = member});
  module.forEachAttached(type, [&](const Inst& inst) {
    if (inst[1] >= list.size())
      return;
    Member& member = list[inst[1]];
    if (inst.is(Op::OpMemberName))
      member.name = inst.string(2);
    if (!inst.is(Op::OpMemberDecorate))
      return;
    switch (inst.as<spv::Decoration>(2)) {
    case spv::Decoration::Offset: member.offset = inst[3]; break;
    case spv::Decoration::MatrixStride: member.matrixStride = inst[3]; break;
    case spv::Decoration::RowMajor: member.rowMajor = true; break;
    default: break;
    }
  });
  return list;
}

} // namespace weave::ir
