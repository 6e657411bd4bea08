#include "passes/stages/split_wide_stage_variables.h"

#include "ir/analysis/entry_points.h"
#include "ir/analysis/variable_uses.h"
#include "ir/decorations.h"
#include "ir/types.h"
#include "passes/support/emitter.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>

namespace weave::passes {
namespace {

using namespace ir;
using spv::StorageClass;

/// Far above the locations that any device has. A larger variable is refused later.
constexpr uint64_t kMaxParts = 1024;

/// Finds the 64-bit integers in types.
class WideTypes {
public:
  explicit WideTypes(const Module& module) : module_(module) {}

  bool holdsWide(Id type) { return contentsOf(type).isWide; }

  bool isWideStageVariable(const Inst& inst) {
    const auto storage = inst.as<StorageClass>(0);
    if (!inst.is(Op::OpVariable) || (storage != StorageClass::Input && storage != StorageClass::Output))
      return false;
    const Contents contents = contentsOf(pointee(module_, inst.type));
    return contents.isWide && contents.parts < kMaxParts && !hasDecoration(module_, inst.id, spv::Decoration::BuiltIn);
  }

private:
  struct Contents {
    bool isWide = false;
    uint64_t parts = 1;
  };

  Contents contentsOf(Id type) {
    if (const auto known = contents_.find(type); known != contents_.end())
      return known->second;
    Contents contents{.isWide = isInt(module_, type) && bitWidth(module_, type) == 64};
    const bool isList = isArray(module_, type);
    const uint64_t repeats = isList ? elementCount(module_, type).value_or(kMaxParts) : 1;
    if (isList || module_.def(type).is(Op::OpTypeStruct)) {
      for (const Id part : module_.def(type).operands().take_front(isList ? 1 : SIZE_MAX)) {
        const Contents inner = contentsOf(part);
        contents = {contents.isWide || inner.isWide, std::min(contents.parts + inner.parts * repeats, kMaxParts)};
      }
    }
    return contents_[type] = contents;
  }

  const Module& module_;
  llvm::DenseMap<Id, Contents> contents_;
};

class StageVariables {
public:
  explicit StageVariables(Module& module) : module_(module), uses_(module), types_(module), e_(module) {}

  void run() {
    for (Inst& inst : module_.globals)
      if (types_.isWideStageVariable(inst) && !uses_.of(inst.id).firstEscape)
        words_[inst.id] = 0;
    if (words_.empty())
      return;
    for (auto& [variable, words] : words_)
      words = takeOver(module_.def(variable));
    module_.forEachBodyInst([&](Inst& inst) {
      if (const Inst* root = uses_.root(inst.id); root && words_.count(root->id))
        makePrivate(inst);
    });
    for (Inst& inst : module_.entryPoints)
      connect(EntryPoint{inst});
    completeInterfaces(module_);
  }

private:
  Id wordVector(uint32_t integers) { return vectorType(module_, intType(module_), 2 * integers); }

  /// A location holds two integers, so a longer vector becomes a struct.
  Id wordsType(Id type) {
    if (!types_.holdsWide(type))
      return type;
    if (isInt(module_, type)) {
      const uint32_t count = componentCount(module_, type);
      return count <= 2 ? wordVector(count) : structType(module_, {wordVector(2), wordVector(count - 2)});
    }
    const Inst& old = module_.def(type);
    llvm::SmallVector<Id> operands(old.operands().begin(), old.operands().end());
    for (size_t index = 0; index < (old.is(Op::OpTypeStruct) ? operands.size() : 1); ++index)
      operands[index] = wordsType(operands[index]);
    const Id copy = addGlobal(module_, old.op, 0, operands).id;
    copyAttached(module_, type, copy);
    return copy;
  }

  /// Gives the new stage variable.
  Id takeOver(Inst& variable) {
    const Id type = wordsType(pointee(module_, variable.type));
    const Id words = addGlobalVariable(module_, variable.as<StorageClass>(0), type, variable.loc).id;
    copyAttached(module_, variable.id, words);
    module_.forEachAttached(variable.id, [&](Inst& attached) {
      if (!attached.is(Op::OpName))
        module_.erase(attached);
    });
    variable.set(0, word(StorageClass::Private));
    makePrivate(variable);
    return words;
  }

  void makePrivate(Inst& pointer) {
    pointer.type = pointerType(module_, StorageClass::Private, pointee(module_, pointer.type));
  }

  /// The bits of `value` as `type`: from 64-bit integers to pairs of words, or back.
  Expr repack(Expr value, Id type) {
    if (value.type() == type)
      return value;
    if (isInt(module_, value.type()) && isInt(module_, type))
      return bitcast(value, type);
    if (isInt(module_, type)) {
      const Id scalar = elementType(module_, type);
      return generate(module_, type, [&](uint32_t index) {
        const Expr location = value[index / 2];
        return bitcast(vector({location[index % 2 * 2], location[index % 2 * 2 + 1]}), scalar);
      });
    }
    return generate(module_, type, [&](uint32_t index) {
      const Id part = elementType(module_, type, index);
      if (!isInt(module_, value.type()))
        return repack(value[index], part);
      const bool isPair = 2 * index + 1 < value.count();
      return bitcast(isPair ? vector({value[2 * index], value[2 * index + 1]}) : value[2 * index], part);
    });
  }

  void copy(Inst& before, Loc loc, Id from, Id to) {
    e_.moveTo(before, loc);
    const Expr value = apply(Op::OpLoad, pointee(module_, module_.typeOf(from)), {e_.value(from)});
    e_.store(to, repack(value, pointee(module_, module_.typeOf(to))));
  }

  void connect(EntryPoint entry) {
    const Function& function = module_.function(entry.function());
    for (size_t at = entry.firstInterfaceIndex(); at < entry.inst.size(); ++at) {
      const Id variable = entry.inst[at];
      const Id words = words_.lookup(variable);
      if (!words)
        continue;
      entry.inst.set(at, words);
      if (!connected_.insert({function.id(), variable}).second)
        continue;
      const Inst* use = uses_.of(variable).first;
      if (module_.def(words).as<StorageClass>(0) == StorageClass::Output) {
        for (const Block* block : function.blocks)
          if (Inst& last = block->terminator(); last.is(Op::OpReturn))
            copy(last, last.loc, variable, words);
      } else if (use) {
        Inst& start = *function.entry().firstOrdinary();
        copy(start, use->function() == &function ? use->loc : start.loc, words, variable);
      }
    }
  }

  Module& module_;
  VariableUses uses_;
  WideTypes types_;
  Emitter e_;
  /// For each variable that becomes Private, the stage variable that takes its place.
  llvm::MapVector<Id, Id> words_;
  llvm::DenseSet<std::pair<Id, Id>> connected_;
};

} // namespace

bool hasWideStageVariables(const Module& module) {
  if (llvm::none_of(module.globals, [](const Inst& inst) { return inst.is(Op::OpTypeInt) && inst[0] == 64; }))
    return false;
  WideTypes types(module);
  return llvm::any_of(module.globals, [&](const Inst& inst) { return types.isWideStageVariable(inst); });
}

llvm::Error splitWideStageVariables(Module& module) {
  StageVariables(module).run();
  return llvm::Error::success();
}

} // namespace weave::passes
