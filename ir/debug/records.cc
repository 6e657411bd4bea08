#include "ir/debug/records.h"

#include "ir/constants.h"
#include "ir/types.h"

#include <llvm/ADT/SmallVector.h>

namespace weave::ir {
namespace {

/// Longer strings are source texts, which are not worth hashing.
constexpr size_t kLongestPooled = 4096;

Inst* findImport(const Module& module, bool (*matches)(const Inst&)) {
  for (Inst& import : module.imports)
    if (matches(import))
      return &import;
  return nullptr;
}

} // namespace

std::optional<uint32_t> numberArgument(const Module& module, const Inst& inst, uint32_t index) {
  const Inst& constant = module.def(argument(inst, index));
  return constant.is(Op::OpConstant) || constant.is(Op::OpConstantNull) ? std::optional(constant[0]) : std::nullopt;
}

std::optional<std::string_view> stringArgument(const Module& module, const Inst& inst, uint32_t index) {
  const Inst& string = module.def(argument(inst, index));
  return string.is(Op::OpString) ? std::optional(string.string(0)) : std::nullopt;
}

bool isDebugInfoImport(const Inst& import) { return isDebugInfoSet(import.string(0)); }
bool isDebugInfoSet(std::string_view name) { return name.starts_with("NonSemantic.Shader.DebugInfo."); }

bool isOpenClDebugImport(const Inst& import) { return isOpenClDebugSet(import.string(0)); }
bool isOpenClDebugSet(std::string_view name) { return name == "OpenCL.DebugInfo.100" || name == "DebugInfo"; }

bool isNonSemanticImport(const Inst& import) {
  return import.string(0).starts_with("NonSemantic.") && !isRustGpuImport(import);
}

bool isDispensableImport(const Inst& import) { return isNonSemanticImport(import) || isOpenClDebugImport(import); }

bool isRustGpuImport(const Inst& import) { return isRustGpuSet(import.string(0)); }

bool isRustGpuSet(std::string_view name) {
  return name.starts_with("Rust.rustc_codegen_spirv.") || name.starts_with("NonSemantic.Rust.rustc_codegen_spirv.");
}

Inst* findDebugInfoImport(const Module& module) { return findImport(module, isDebugInfoImport); }
Inst* findRustGpuImport(const Module& module) { return findImport(module, isRustGpuImport); }

std::string_view importName(DebugForm form) {
  return form == DebugForm::DebugInfo200 ? "NonSemantic.Shader.DebugInfo.200" : "NonSemantic.Shader.DebugInfo.100";
}

DebugForm formOfImport(const Inst& import) {
  return import.string(0) == importName(DebugForm::DebugInfo200) ? DebugForm::DebugInfo200 : DebugForm::DebugInfo100;
}

Inst* findAbort(const Module& module) {
  if (!findRustGpuImport(module))
    return nullptr;
  Inst* found = nullptr;
  module.forEachBodyInst([&](Inst& inst) {
    if (!found && rustOp(module, inst) == RustOp::Abort)
      found = &inst;
  });
  return found;
}

Id importNonSemantic(Module& module, std::string_view name) {
  if (module.version < version(1, 6))
    module.addExtension(kNonSemanticExtension);
  return module.import(name);
}

StringPool::StringPool(Module& module) : module_(module) {
  for (const Inst& inst : module.sources)
    if (inst.is(Op::OpString) && inst.size() <= kLongestPooled / 4 + 1)
      ids_.try_emplace(inst.string(0), inst.id);
}

Id StringPool::operator()(std::string_view text) {
  Id unpooled = 0;
  Id& id = text.size() <= kLongestPooled ? ids_[text] : unpooled;
  if (!id) {
    std::vector<uint32_t> words;
    appendString(words, text);
    Inst& inst = module_.create(Op::OpString, 0, words);
    module_.sources.append(inst);
    id = inst.id;
  }
  return id;
}

Id RecordBuilder::number(uint32_t value) { return u32Constant(module, value); }

Id RecordBuilder::none() {
  if (!none_)
    none_ = add(DebugOp::InfoNone, {});
  return none_;
}

Inst& RecordBuilder::create(uint32_t instruction, Words arguments, Loc loc) {
  llvm::SmallVector<uint32_t, 12> operands = {set_, instruction};
  operands.append(arguments.begin(), arguments.end());
  return module.create(Op::OpExtInst, voidType(module), operands, loc);
}

Id RecordBuilder::add(DebugOp op, Words arguments) {
  Inst& inst = create(word(op), arguments);
  module.globals.append(inst);
  return inst.id;
}

} // namespace weave::ir
