#include "wgsl/function_memory.h"

#include "ir/decorations.h"
#include "ir/types.h"
#include "target/differences.h"
#include "target/layout.h"
#include "target/shader_limits.h"
#include "wgsl/values.h"

#include <llvm/ADT/STLExtras.h>

namespace weave::wgsl {
namespace {

using namespace ir;
using namespace target;

struct FunctionMemory {
  Function* function = nullptr;
  uint64_t bytes = 0;
  const Inst* largest = nullptr;
  uint32_t largestSize = 0;
};

bool becomesVariable(const Inst& inst, Form form) {
  constexpr Op kAssigned[] = {Op::OpPhi, Op::OpCompositeInsert, Op::OpVectorInsertDynamic, Op::OpAtomicCompareExchange,
                              Op::OpAtomicCompareExchangeWeak};
  return form == Form::Hoisted || (inst.is(Op::OpVariable) && form != Form::None) ||
         (form == Form::Named && llvm::is_contained(kAssigned, inst.op));
}

class MemoryCounter {
public:
  explicit MemoryCounter(const Module& module) : module_(module), sizes_(module.bound()) {
    const Layouts layouts(module);
    for (const Inst& inst : module.globals) {
      if (isBetween(inst.op, Op::OpTypeBool, Op::OpTypeMatrix) || isBetween(inst.op, Op::OpTypeArray, Op::OpTypeStruct))
        sizes_[inst.id] = layouts.of(inst.id).size;
      else if (isSpecConstant(inst.op))
        overrideBytes_ += sizes_[inst.type];
    }
  }

  std::vector<FunctionMemory> findOversized() {
    std::vector<FunctionMemory> oversized;
    for (Function* function : module_.functions) {
      // Planning costs as much as in the writer, so it is left out where every value could be a variable and still fit.
      uint64_t all = overrideBytes_;
      function->forEachInst([&](const Inst& inst) { all += sizeOf(inst); });
      if (all <= kMaxFunctionBytes)
        continue;
      if (const FunctionMemory memory = count(*function); memory.bytes > kMaxFunctionBytes)
        oversized.push_back(memory);
    }
    return oversized;
  }

private:
  uint32_t sizeOf(const Inst& inst) const {
    return sizes_[inst.is(Op::OpVariable) ? pointee(module_, inst.type) : inst.type];
  }

  FunctionMemory count(Function& function) {
    FunctionMemory memory{&function, 0, &function.def()};
    StatementList statements;
    // The writer reports what it cannot spell.
    if (function.blocks.empty() || llvm::errorToBool(statements.build(module_, function)))
      return memory;
    if (!values_)
      values_.emplace(module_);
    values_->plan(function, statements.steps);
    for (const Id id : values_->overrides)
      memory.bytes += sizeOf(module_.def(id));
    function.forEachInst([&](const Inst& inst) {
      if (!becomesVariable(inst, (*values_)[inst.id].form))
        return;
      memory.bytes += sizeOf(inst);
      if (sizeOf(inst) > memory.largestSize) {
        memory.largest = &inst;
        memory.largestSize = sizeOf(inst);
      }
    });
    return memory;
  }

  const Module& module_;
  /// By type.
  std::vector<uint32_t> sizes_;
  /// A function copies each override that it uses into a variable.
  uint64_t overrideBytes_ = 0;
  std::optional<Values> values_;
};

} // namespace

std::vector<Function*> findOversizedFunctions(const Module& module) {
  std::vector<Function*> functions;
  for (const FunctionMemory& memory : MemoryCounter(module).findOversized())
    functions.push_back(memory.function);
  return functions;
}

llvm::Error checkFunctionMemory(const Module& module) {
  llvm::Error all = llvm::Error::success();
  for (const FunctionMemory& memory : MemoryCounter(module).findOversized()) {
    Diagnostic refusal =
        error(*memory.largest, "a function's variables take " + llvm::Twine(memory.bytes) +
                                   " bytes, and WGSL guarantees only " + llvm::Twine(kMaxFunctionBytes))
            .note(describeLargest(module, *memory.largest, memory.largestSize))
            .help("make them smaller or keep them in a buffer");
    all = llvm::joinErrors(std::move(all), withAllowHelp(std::move(refusal), Difference::LargeShader));
  }
  return all;
}

std::string describeLargest(const Module& module, const Inst& largest, uint32_t size) {
  const std::string_view name = nameOf(module, largest.id);
  return "the largest" + (name.empty() ? "" : ", `" + std::string(name) + "`,") + " takes " + std::to_string(size) +
         " bytes";
}

} // namespace weave::wgsl
