/// The vocabulary of NonSemantic.Shader.DebugInfo and of rust-gpu's custom set, and the means to read and make their
/// instructions. A record is a DebugInfo instruction that stays in the IR. A marker is one that is lifted into
/// locations.
#pragma once

#include "ir/module.h"

#include <llvm/ADT/StringMap.h>

namespace weave::ir {

enum class DebugOp : uint32_t {
  InfoNone = 0,
  CompilationUnit = 1,
  TypeBasic = 2,
  TypePointer = 3,
  TypeArray = 5,
  TypeVector = 6,
  TypeFunction = 8,
  TypeComposite = 10,
  TypeMember = 11,
  GlobalVariable = 18,
  Function = 20,
  LexicalBlock = 21,
  LexicalBlockDiscriminator = 22,
  Scope = 23,
  NoScope = 24,
  InlinedAt = 25,
  Declare = 28,
  Value = 29,
  Operation = 30,
  Source = 35,
  FunctionDefinition = 101,
  SourceContinued = 102,
  Line = 103,
  NoLine = 104,
  EntryPoint = 107,
  TypeMatrix = 108,
  // The rest are in .200 alone.
  Module = 200,
  TypeSubrange = 201,
  TypeArrayDynamic = 202,
  /// Not an instruction of the set.
  None = UINT32_MAX,
};

enum class RustOp : uint32_t { SetLocation, ClearLocation, PushFrame, PopFrame, Abort, None = UINT32_MAX };

/// The index of an OpExtInst's first argument, after the set and the instruction's number.
constexpr uint32_t kFirstArgument = 2;

constexpr std::string_view kNonSemanticExtension = "SPV_KHR_non_semantic_info";
/// Rust in core SPIR-V and in .100, and in .200.
constexpr uint32_t kLanguageRust = 13;
constexpr uint32_t kLanguageRust200 = 202;

inline DebugOp debugOp(const Module& module, const Inst& inst) {
  return module.isDebugRecord(inst) ? inst.as<DebugOp>(1) : DebugOp::None;
}
inline RustOp rustOp(const Module& module, const Inst& inst) {
  return inst.is(Op::OpExtInst) && module.extSet(inst) == ExtSet::RustGpu ? inst.as<RustOp>(1) : RustOp::None;
}

/// An argument of an OpExtInst, or 0 past the last.
inline Id argument(const Inst& inst, uint32_t index) { return inst[kFirstArgument + index]; }
inline uint32_t argumentCount(const Inst& inst) { return inst.size() - kFirstArgument; }
/// The value of the constant that an argument names. None if it is something else.
std::optional<uint32_t> numberArgument(const Module& module, const Inst& inst, uint32_t index);
/// The text of the OpString that an argument names. None if it is something else.
std::optional<std::string_view> stringArgument(const Module& module, const Inst& inst, uint32_t index);

/// The first OpExtInstImport of `ExtSet::DebugInfo` or `ExtSet::RustGpu`, or null.
Inst* findDebugInfoImport(const Module& module);
Inst* findRustGpuImport(const Module& module);
bool isDebugInfoImport(const Inst& import);
bool isDebugInfoSet(std::string_view name);
/// DebugInfo's two forerunners, which are not NonSemantic. We read nothing from them, and can only remove them.
bool isOpenClDebugImport(const Inst& import);
bool isOpenClDebugSet(std::string_view name);
/// rust-gpu's set is semantic under any name.
bool isNonSemanticImport(const Inst& import);
/// A NonSemantic set or one of those forerunners: a shader computes the same without it.
bool isDispensableImport(const Inst& import);
bool isRustGpuImport(const Inst& import);
bool isRustGpuSet(std::string_view name);
/// For an import of DebugInfo: which of its two layouts the records have.
DebugForm formOfImport(const Inst& import);
std::string_view importName(DebugForm form);

/// The first of rust-gpu's Aborts, or null.
Inst* findAbort(const Module& module);

/// Imports a NonSemantic set, with the extension if the module's version needs it.
Id importNonSemantic(Module& module, std::string_view name);

/// Visits the globals, the function bodies and the trailer: wherever a record may stand.
template <class Visit>
void forEachCodeInst(const Module& module, Visit&& visit) {
  for (Inst& inst : module.globals)
    visit(inst);
  module.forEachBodyInst(visit);
  for (Inst& inst : module.trailer)
    visit(inst);
}

/// Visits whatever may have a location: all that `forEachCodeInst` visits, and each OpFunction with its parameters.
template <class Visit>
void forEachLocatedInst(const Module& module, Visit&& visit) {
  forEachCodeInst(module, visit);
  for (const Function* function : module.functions)
    for (Inst& inst : function->header)
      visit(inst);
}

/// Finds the OpString with a text, or adds it.
class StringPool {
public:
  explicit StringPool(Module& module);

  Id operator()(std::string_view text);

private:
  Module& module_;
  llvm::StringMap<Id> ids_;
};

/// Makes instructions of one extended set whose arguments are all ids. New globals go last.
class RecordBuilder {
public:
  RecordBuilder(Module& module, Id set) : module(module), string(module), set_(set) {}

  Module& module;
  StringPool string;

  Id number(uint32_t value);
  /// A DebugInfoNone.
  Id none();
  /// An instruction that is in no list yet.
  Inst& create(uint32_t instruction, Words arguments, Loc loc = Loc::None);
  /// A global record.
  Id add(DebugOp op, Words arguments);

private:
  Id set_;
  Id none_ = 0;
};

} // namespace weave::ir
