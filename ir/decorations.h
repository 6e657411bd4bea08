/// Names and decorations. Each look-up walks what is attached to one id, so for a whole struct use `members`.
#pragma once

#include "ir/module.h"

namespace weave::ir {

/// The OpDecorate (or OpDecorateId, OpDecorateString), or null. Its parameters start at operand 2.
Inst* findDecoration(const Module& module, Id target, spv::Decoration decoration);
inline bool hasDecoration(const Module& module, Id target, spv::Decoration decoration) {
  return findDecoration(module, target, decoration) != nullptr;
}
/// The first parameter of the decoration, if `target` has it.
std::optional<uint32_t> decorationValue(const Module& module, Id target, spv::Decoration decoration);

/// The OpMemberDecorate, or null. Its parameters start at operand 3.
Inst* findMemberDecoration(const Module& module, Id type, uint32_t member, spv::Decoration decoration);

/// `decorate` and `decorateMember` replace an earlier decoration of the same kind.
void decorate(Module& module, Id target, spv::Decoration decoration, Words parameters = {});
void decorateMember(Module& module, Id type, uint32_t member, spv::Decoration decoration, Words parameters = {});
void removeDecoration(Module& module, Id target, spv::Decoration decoration);

/// Gives `to` the names and decorations of `from`, those of its members too.
void copyAttached(Module& module, Id from, Id to);

/// The text of the target's OpName. Empty if it has none.
std::string_view nameOf(const Module& module, Id target);
void setName(Module& module, Id target, std::string_view name);
void setMemberName(Module& module, Id type, uint32_t member, std::string_view name);
/// How a message refers to `target`: "`name`", or else "%12".
std::string describe(const Module& module, Id target);

struct Member {
  Id type = 0;
  std::string_view name;
  std::optional<uint32_t> offset;
  /// The MatrixStride decoration, or 0.
  uint32_t matrixStride = 0;
  bool rowMajor = false;
};

/// The members of a struct type.
llvm::SmallVector<Member, 12> members(const Module& module, Id type);

} // namespace weave::ir
