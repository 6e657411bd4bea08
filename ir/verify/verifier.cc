// The rules for the module as a whole. Those for functions and for types are in verify/.
#include "ir/verify/verifier.h"

#include "ir/analysis/entry_points.h"
#include "ir/debug/records.h"
#include "ir/decorations.h"
#include "ir/extension_ops.h"
#include "ir/operands.h"
#include "ir/verify/early_dump.h"
#include "ir/verify/function_rules.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SmallVector.h>

namespace weave::ir {
namespace {

class ModuleVerifier {
public:
  explicit ModuleVerifier(const Module& module) : module_(module), rules_(module), seen_(module.bound()) {}

  llvm::Error run() {
    for (const Inst& inst : module_.sources)
      seen_[inst.id] = inst.id ? Seen::Text : Seen::No;
    for (const Inst& inst : module_.globals) {
      if (module_.isDebugRecord(inst) && rules_.isType(inst.type))
        continue;
      if (const char* problem = checkGlobal(inst))
        return invalid(module_, inst, problem);
      if (!isVoidVariable(module_, inst))
        define(inst);
    }
    for (Function* function : module_.functions) {
      const uint32_t firstCall = calls_.size();
      if (llvm::Error failure = verifyFunction(module_, rules_, seen_, *function, calls_))
        return failure;
      if (calls_.size() != firstCall)
        callers_[function->id()] = {firstCall, static_cast<uint32_t>(calls_.size())};
    }
    if (llvm::Error failure = checkEntryPoints())
      return failure;
    if (llvm::Error failure = checkUsesOfDebugResults())
      return failure;
    return checkRecursion();
  }

private:
  /// The calls of one function that are still to be followed.
  struct Caller {
    uint32_t next;
    uint32_t end;
    bool open = false;
  };

  void define(const Inst& inst) { seen_[inst.id] = inst.id ? Seen::Global : Seen::No; }
  bool isGlobal(Id id) const { return id < seen_.size() && seen_[id] == Seen::Global; }
  bool isText(Id id) const { return id < seen_.size() && seen_[id] == Seen::Text; }

  /// A pointer that may close a cycle of types. Passes never look through those.
  bool isForwardPointer(Id id) const {
    const Inst& type = module_.def(id);
    const auto storage = type.as<spv::StorageClass>(0);
    return type.is(Op::OpTypePointer) && !type.function() &&
           (storage == spv::StorageClass::PhysicalStorageBuffer || storage == spv::StorageClass::Generic);
  }

  const char* checkGlobal(const Inst& inst) {
    if (inst.is(Op::OpTypeForwardPointer))
      return module_.def(inst[0]).is(Op::OpTypePointer) ? nullptr : "names what is no pointer type";
    if (inst.type && !rules_.isType(inst.type))
      return "has a result type that is not declared before it";
    if (inst.is(Op::OpExtInst))
      return module_.def(inst[0]).is(Op::OpExtInstImport) && module_.extSet(inst) != ExtSet::Glsl
                 ? nullptr
                 : "cannot be outside a function";
    const bool isType = isTypeDeclaration(inst.op);
    const bool takesText = inst.op > Op::OpNoLine;
    bool declared = true;
    forEachId(module_, inst, [&](Id id) {
      declared &= isGlobal(id) || (takesText && isText(id)) || (isType && id != inst.id && isForwardPointer(id));
    });
    if (!declared)
      return "has an operand that is not declared before it";
    if (isType)
      return rules_.declare(inst);
    if (inst.is(Op::OpVariable))
      return inst.as<spv::StorageClass>(0) == spv::StorageClass::Function ? "cannot be outside a function"
                                                                          : checkVariable(module_, rules_, inst);
    if (isConstant(inst.op) || isSpecConstant(inst.op))
      return rules_.checkConstant(inst);
    const bool isExtensionGlobal = inst.op > Op::OpPtrDiff && inst.id &&
                                   (opName(inst.op).find("Constant") != std::string_view::npos ||
                                    opName(inst.op).find("Variable") != std::string_view::npos);
    return inst.is(Op::OpUndef) || inst.is(kOpPoison) || isExtensionGlobal ? nullptr : "cannot be outside a function";
  }

  llvm::Error checkEntryPoints() const {
    llvm::SmallDenseSet<Id, 8> functions;
    for (Inst& inst : module_.entryPoints) {
      const EntryPoint entry{inst};
      const Inst& def = module_.def(entry.function());
      const bool isKernel = entry.model() == spv::ExecutionModel::Kernel;
      if (!def.is(Op::OpFunction) || def.function()->blocks.empty() || (def.next() && !isKernel) ||
          !module_.def(def.type).is(Op::OpTypeVoid))
        return invalid(module_, inst, "must name a function with a body, no parameter and no result");
      if (entry.firstInterfaceIndex() > inst.size())
        return invalid(module_, inst, "has a name without an end");
      for (const Id id : entry.interface())
        if (!isGlobal(id) || opName(module_.def(id).op).find("Variable") == std::string_view::npos)
          return invalid(module_, inst, "lists what is no global variable");
      functions.insert(def.id);
    }
    for (const Inst* call : calls_)
      if (functions.contains((*call)[0]))
        return invalid(module_, *call, "calls an entry point");
    for (const Inst& mode : module_.executionModes) {
      // The newer modes may also name a type or a string.
      const bool isSize = mode[1] <= word(spv::ExecutionMode::LocalSizeHintId);
      bool fits = module_.def(mode[0]).is(Op::OpFunction);
      forEachIdIndex(module_, mode, [&](uint32_t index) {
        fits &= index == 0 || (isGlobal(mode[index]) && (module_.typeOf(mode[index]) || !isSize)) ||
                (!isSize && isText(mode[index]));
      });
      if (!fits)
        return invalid(module_, mode, "must name a function, and constants");
    }
    return llvm::Error::success();
  }

  /// Passes remove these instructions without looking for their users.
  llvm::Error checkUsesOfDebugResults() const {
    llvm::SmallDenseSet<Id> sets;
    for (const Inst& import : module_.imports)
      if (isDispensableImport(import) || isRustGpuImport(import))
        sets.insert(import.id);
    if (sets.empty())
      return llvm::Error::success();
    const Inst* user = nullptr;
    forEachCodeInst(module_, [&](const Inst& inst) {
      const bool computesNothing = (inst.is(Op::OpExtInst) && !inst.function()) || module_.isDebugRecord(inst) ||
                                   module_.extSet(inst) == ExtSet::OtherNonSemantic;
      if (user || computesNothing)
        return;
      forEachId(module_, inst, [&](Id id) {
        if (const Inst& def = module_.def(id);
            def.is(Op::OpExtInst) && def[0] < module_.bound() && sets.contains(def[0]))
          user = &inst;
      });
    });
    return user ? invalid(module_, *user, "uses the result of a debug or non-semantic instruction")
                : llvm::Error::success();
  }

  llvm::Error checkRecursion() {
    llvm::SmallVector<Caller*, 16> stack;
    const auto enter = [&](Id function) {
      const auto found = callers_.find(function);
      if (found == callers_.end())
        return true;
      stack.push_back(&found->second);
      return !std::exchange(found->second.open, true);
    };
    for (const Function* root : module_.functions) {
      enter(root->id());
      while (!stack.empty()) {
        if (Caller& caller = *stack.back(); caller.next == caller.end)
          stack.pop_back_val()->open = false;
        else if (const Inst& call = *calls_[caller.next++]; !enter(call[0]))
          return error(call, describe(module_, call[0]) + " calls itself, directly or not, and a shader may not")
              .help("use a loop");
      }
    }
    return llvm::Error::success();
  }

  const Module& module_;
  TypeRules rules_;
  std::vector<Seen> seen_;
  std::vector<const Inst*> calls_;
  llvm::SmallDenseMap<Id, Caller, 8> callers_;
};

} // namespace

llvm::Error invalid(const Module& module, const Inst& inst, const llvm::Twine& problem) {
  const std::string name = std::string(opName(inst.op)) + (inst.id ? " " + describe(module, inst.id) : "");
  return error(inst, "the module is invalid: " + name + " " + problem);
}

llvm::Error verify(Module& module) {
  return isEarlyDump(module) ? verifyEarlyDump(module) : ModuleVerifier(module).run();
}

} // namespace weave::ir
