#include "wgsl/statements.h"

#include "ir/constants.h"
#include "ir/kept_use.h"
#include "ir/operands.h"
#include "ir/types.h"
#include "wgsl/copies.h"
#include "wgsl/instructions.h"
#include "wgsl/loop_forms.h"
#include "wgsl/placement.h"
#include "wgsl/roles.h"
#include "wgsl/values.h"

#include <llvm/ADT/DenseMap.h>

namespace weave::wgsl {
namespace {

using ir::Loc;
using Kind = Step::Kind;

/// Pairs of integer comparisons, each the other's negation.
constexpr std::pair<Op, Op> kOpposites[] = {
    {Op::OpIEqual, Op::OpINotEqual},
    {Op::OpULessThan, Op::OpUGreaterThanEqual},
    {Op::OpUGreaterThan, Op::OpULessThanEqual},
    {Op::OpSLessThan, Op::OpSGreaterThanEqual},
    {Op::OpSGreaterThan, Op::OpSLessThanEqual},
};

Op opposite(Op op) {
  for (const auto& [one, other] : kOpposites)
    if (op == one || op == other)
      return op == one ? other : one;
  return Op::OpNop;
}

class StatementPrinter {
public:
  StatementPrinter(Printer& p, const ir::Function& function, std::span<const Step> steps, std::string_view result)
      : p(p), module_(p.module), values_(p.values()), function_(function), steps_(steps), result_(result) {}

  void run() {
    const auto placements = placeVariables(module_, function_, values_, steps_);
    undeclared_ = placements;
    for (index_ = 0; index_ < steps_.size(); ++index_) {
      declarePlaced(nullptr);
      print(steps_[index_]);
    }
  }

private:
  /// A location may have a scope and no line, and a source map has no use for that.
  Loc either(Loc first, Loc second) const {
    const bool prefersSecond = first == Loc::None || (!hasLine(first) && hasLine(second));
    return prefersSecond ? second : first;
  }

  bool hasLine(Loc loc) const { return module_.locations[loc].span.line != 0; }

  /// Starts a statement. One that has no location belongs with the statement before it.
  Printer& line(Loc loc) { return p.line(either(loc, p.text.loc)); }

  Loc locationOf(const Inst& inst) const { return either(inst.loc, values_[inst.id].firstUse); }

  /// A terminator takes the location of its operand.
  Loc branchLocation(const Step& step) const {
    const Inst& last = step.block->terminator();
    const Inst& operand = module_.def(last[0]);
    return either(last.loc, operand.block() ? operand.loc : Loc::None);
  }

  Form formOf(Id id) const { return values_[id].form; }

  void print(const Step& step) {
    switch (step.kind) {
    case Kind::Declare:
      for (const Inst* phi = step.block->first(); phi->is(Op::OpPhi); phi = phi->next())
        if (formOf(phi->id) == Form::Named)
          declareVariable(*phi);
      return;
    case Kind::Code:
      for (const Inst* inst = step.block->first(); inst->next(); inst = inst->next())
        if (!declarePlaced(inst))
          printCode(*inst);
      return;
    case Kind::Copies: return printCopies(step, copyInLoopHead(step));
    case Kind::If:
      if (const uint32_t next = skipSilent(index_ + 1);
          (steps_[next].kind == Kind::Else ? skipSilent(next + 1) : next) == step.end) {
        index_ = step.end;
        return;
      }
      line(branchLocation(step));
      return printIf(step);
    case Kind::Else: return printElse(step);
    case Kind::Loop: return printLoop(step);
    case Kind::Continuing: return printContinuing();
    case Kind::Switch: line(branchLocation(step)) << "switch " << Value{step.block->terminator()[0]}; return p.open();
    case Kind::Case: return printCase(step);
    case Kind::End: return printEnd();
    case Kind::Break: line(step.block->terminator().loc) << "break;"; return;
    case Kind::Continue: line(step.block->terminator().loc) << "continue;"; return;
    case Kind::BreakIf: return printBreakIf(step);
    case Kind::Leave: return printLeave(step);
    case Kind::NeverBreak: line(Loc::None) << "if false { break; }"; return;
    case Kind::NeverReturn: return printReturn(Loc::None);
    }
  }

  /// Declares the variables that are placed before `inst`, or before the current step if that is null. Returns whether
  /// `inst` was a store that became the initializer of one.
  bool declarePlaced(const Inst* inst) {
    const Inst* initialized = nullptr;
    for (; !undeclared_.empty() && undeclared_[0].step == index_ && undeclared_[0].before == inst;
         undeclared_ = undeclared_.drop_front()) {
      const Inst& variable = *undeclared_[0].variable;
      if (!variable.is(Op::OpVariable))
        declareVariable(variable);
      else if (inst && inst->is(Op::OpStore) && (*inst)[0] == variable.id)
        initialized = &variable;
      else
        printVariable(variable);
    }
    if (initialized)
      assign(*initialized, "var ", either(inst->loc, locationOf(*initialized))) << Value{(*inst)[1]} << ';';
    return initialized != nullptr;
  }

  void declareVariable(const Inst& value) {
    nameLocal(p, value.id);
    line(locationOf(value)) << "var " << Name{value.id};
    if (const Id initial = values_[value.id].initial)
      p << " = " << Value{initial} << ';';
    else
      p << ": " << Type{value.type} << ';';
  }

  /// Starts the statement that gives `value` its first or next value.
  Printer& assign(const Inst& value, std::string_view keyword, Loc loc) {
    line(loc);
    if (formOf(value.id) == Form::Named) {
      nameLocal(p, value.id);
      p << keyword;
    }
    return p << Name{value.id} << " = ";
  }

  /// Whether the WGSL for `inst` gives a value. An atomic on a texel has a result in SPIR-V, but none in WGSL.
  bool hasResult(const Inst& inst) const {
    return inst.id && !module_.def(inst.type).is(Op::OpTypeVoid) && !module_.def(inst[0]).is(Op::OpImageTexelPointer);
  }

  void printCode(const Inst& inst) {
    if (!values_.printsStatement(inst) || (!loops_.empty() && &inst == loops_.back().form.store))
      return;
    const Loc loc = locationOf(inst);
    switch (inst.op) {
    case Op::OpVariable: return;
    case Op::OpStore: line(loc) << Reference{inst[0]} << " = " << Value{inst[1]} << ';'; return;
    case Op::OpCopyMemory: line(loc) << Reference{inst[0]} << " = " << Reference{inst[1]} << ';'; return;
    case Op::OpCompositeInsert:
    case Op::OpVectorInsertDynamic: return printInsertion(inst);
    case Op::OpControlBarrier:
    case Op::OpMemoryBarrier: return printBarrier(p, inst);
    case Op::OpDemoteToHelperInvocation: line(loc) << "discard;"; return;
    case Op::OpExtInst:
      if (const std::optional<ir::VariableUse> kept = ir::keptUseOf(module_, module_.def(inst.id)))
        return printKeptUse(*kept->variable, loc);
      break;
    case Op::OpAtomicCompareExchange:
    case Op::OpAtomicCompareExchangeWeak:
      if (module_.def(inst[0]).is(Op::OpImageTexelPointer))
        break;
      if (formOf(inst.id) == Form::Named)
        declareVariable(inst);
      p.text.loc = either(loc, p.text.loc);
      return printCompareExchange(p, inst);
    default: break;
    }
    if (inst.id && formOf(inst.id) != Form::Effect)
      assign(inst, "let ", loc);
    else
      line(loc) << (hasResult(inst) ? "_ = " : "");
    printInstruction(p, inst);
    p << ';';
  }

  /// A texture or a sampler has no address, and a buffer may have no value.
  void printKeptUse(const Inst& variable, Loc loc) {
    const bool isHandle = variable.as<spv::StorageClass>(0) == spv::StorageClass::UniformConstant;
    const bool isArray = ir::isArray(module_, ir::pointee(module_, variable.type));
    line(loc) << (isHandle ? "_ = " : "_ = &") << Name{variable.id} << (isArray ? "[0];" : ";");
  }

  void printVariable(const Inst& inst) {
    nameLocal(p, inst.id);
    line(locationOf(inst)) << "var " << Name{inst.id} << ": " << Type{ir::pointee(module_, inst.type)};
    if (const Inst& initial = module_.def(inst[1]); initial.id && !initial.is(Op::OpConstantNull))
      p << " = " << Value{initial.id};
    p << ';';
  }

  void printInsertion(const Inst& inst) {
    const bool dynamic = inst.is(Op::OpVectorInsertDynamic);
    const Id source = inst[dynamic ? 0 : 1];
    const Inst& variable = formOf(inst.id) == Form::Shared ? module_.def(values_[inst.id].root) : inst;
    const Loc loc = locationOf(inst);
    if (formOf(source) != Form::Shared || module_.def(source).is(Op::OpPhi))
      assign(variable, "var ", loc) << Value{source} << ';';
    line(loc) << Name{variable.id};
    dynamic ? printIndex(p, inst.type, inst[2]) : printPath(p, inst.type, inst.operands(2));
    p << " = " << Value{inst[dynamic ? 1 : 0]} << ';';
  }

  Loc locationOf(const Copy& copy) const {
    const Inst& value = module_.def(copy.value);
    return either(copy.phi->loc, either(value.block() ? value.loc : Loc::None, values_[copy.phi->id].firstUse));
  }

  void printCopies(const Step& step, const Copy* omitted = nullptr) {
    llvm::SmallDenseMap<const Copy*, std::string_view, 2> saved;
    for (const auto [kind, copy] : orderCopies(module_, values_, step.copies, omitted)) {
      line(locationOf(*copy));
      if (kind == Move::Kind::Save)
        p << "let " << (saved[copy] = p.freshName("next")) << " = ";
      else
        printTarget(*copy, step.declares);
      (kind == Move::Kind::AssignSaved ? p << saved[copy] : p << Value{copy->value}) << ';';
    }
  }

  void printTarget(const Copy& copy, bool declares) {
    if (declares && formOf(copy.phi->id) == Form::Named) {
      nameLocal(p, copy.phi->id);
      p << "var ";
    }
    p << Name{values_.variableOf(copy.phi->id)} << " = ";
  }

  uint32_t skipSilent(uint32_t index) const {
    while (isSilent(values_, steps_[index]))
      ++index;
    return index;
  }

  /// The copy of `step` that a `for` prints as its initializer or its update, or null.
  const Copy* copyInLoopHead(const Step& step) const {
    if (!step.declares)
      return loops_.empty() ? nullptr : loops_.back().form.increment;
    uint32_t next = index_ + 1;
    while (next + 1 < steps_.size() && steps_[next].kind == Kind::Declare)
      ++next;
    const bool entersLoop = next < steps_.size() && steps_[next].kind == Kind::Loop;
    return entersLoop ? chooseLoopForm(module_, values_, steps_, next).initializer : nullptr;
  }

  void markPart(Loc loc) { p.mark(p.text.loc = either(loc, p.text.loc)); }

  void printLoop(const Step& step) {
    const LoopForm form = chooseLoopForm(module_, values_, steps_, index_);
    loops_.push_back({form, step.end});
    if (!form.test) {
      line(step.block->merge()->loc) << "loop";
      return p.open();
    }
    const Step& test = steps_[form.test];
    const bool isFor = form.increment || form.store;
    if (form.bound) {
      p.values().unfold(form.bound->id);
      printCode(*form.bound);
    }
    line(either(branchLocation(test), step.block->merge()->loc)) << (isFor ? "for (" : "while ");
    if (form.initializer) {
      const Id counter = form.initializer->phi->id;
      nameLocal(p, counter, /*countsLoop=*/true);
      p << "var " << Name{counter} << " = " << Value{form.initializer->value};
    }
    p << (isFor ? "; " : "");
    p.castsByBitcast = isFor;
    printCondition(test.block->terminator()[0], !test.negated);
    p.castsByBitcast = false;
    p << (isFor ? "; " : "");
    if (form.increment) {
      markPart(locationOf(*form.increment));
      printIncrement(*form.increment);
    } else if (form.store) {
      markPart(form.store->loc);
      p << Reference{(*form.store)[0]} << " = " << Value{(*form.store)[1]};
    }
    p << (isFor ? ")" : "");
    p.open();
    index_ = test.end;
  }

  void printEnd() {
    if (!sharedEnds_.empty() && sharedEnds_.back() == index_)
      sharedEnds_.pop_back();
    else
      p.close();
    if (loops_.empty() || loops_.back().end != index_)
      return;
    // A test that returned has become the condition of the loop.
    if (const uint32_t test = loops_.pop_back_val().form.test)
      if (const Step& exit = steps_[steps_[test].end - 1];
          exit.kind == Kind::Leave && steps_[index_ + 1].kind != Kind::NeverReturn)
        printLeave(exit);
  }

  void printIncrement(const Copy& copy) {
    const Id counter = values_.variableOf(copy.phi->id);
    const Inst& sum = module_.def(copy.value);
    const bool adds = sum.is(Op::OpIAdd) || sum.is(Op::OpFAdd);
    p << Name{counter};
    if ((!adds && !sum.is(Op::OpISub) && !sum.is(Op::OpFSub)) || formOf(sum.id) != Form::Folded ||
        values_.variableOf(sum[0]) != counter || module_.typeOf(sum[1]) != sum.type)
      p << " = " << Value{copy.value};
    else if (ir::isInt(module_, sum.type) && ir::constantValue(module_, sum[1]) == 1U)
      p << (adds ? "++" : "--");
    else
      p << (adds ? " += " : " -= ") << Value{sum[1]};
  }

  void printContinuing() {
    if (loops_.back().form.omitsContinuing) {
      sharedEnds_.push_back(loops_.back().end - 1);
    } else {
      line(Loc::None) << "continuing";
      p.open();
    }
  }

  void printCondition(Id condition, bool negated) {
    const Inst& inst = module_.def(condition);
    const bool folded = formOf(condition) == Form::Folded;
    if (!negated) {
      p << Value{condition};
    } else if (folded && inst.is(Op::OpLogicalNot)) {
      p << Value{inst[0]};
    } else if (folded && opposite(inst.op) != Op::OpNop) {
      Inst negation = inst;
      negation.op = opposite(inst.op);
      p.mark(p.text.loc = either(inst.loc, p.text.loc));
      printInstruction(p, negation);
    } else {
      p << '!' << Value{condition}.operand();
    }
  }

  void printIf(const Step& step) {
    // Where the first arm prints nothing, the second takes its place.
    const uint32_t first = skipSilent(index_ + 1);
    const bool swaps = steps_[first].kind == Kind::Else;
    p << "if ";
    printCondition(step.block->terminator()[0], step.negated != swaps);
    p.open();
    if (swaps)
      index_ = first;
  }

  void printElse(const Step& step) {
    const uint32_t next = skipSilent(index_ + 1);
    if (next == step.end)
      return;
    p.close();
    p << " else";
    if (steps_[next].kind != Kind::If || skipSilent(steps_[next].end + 1) != step.end)
      return p.open();
    index_ = next;
    sharedEnds_.push_back(step.end);
    p << ' ';
    markPart(branchLocation(steps_[next]));
    printIf(steps_[next]);
  }

  void printCase(const Step& step) {
    line(branchLocation(step)) << (step.selectors.empty() ? "" : "case ");
    const Id type = module_.typeOf(step.block->terminator()[0]);
    std::string_view separator;
    for (const uint32_t selector : step.selectors)
      (p << std::exchange(separator, ", ")).literal({type}, selector);
    if (step.isDefault)
      p << separator << "default";
    p << ':';
    p.open();
  }

  /// `break if` must come last, so the copies of the back edge precede it, and are guarded where the exit would see
  /// them.
  void printBreakIf(const Step& step) {
    const Id condition = step.block->terminator()[0];
    const Loc loc = branchLocation(step);
    const auto assigns = [&](const Copy& copy) { return !isIdle(values_, copy); };
    const bool guarded = llvm::any_of(step.copies, [&](const Copy& copy) {
      return assigns(copy) && values_[values_.variableOf(copy.phi->id)].lastUse > index_;
    });
    const bool stable = formOf(condition) != Form::Folded && !module_.def(condition).is(Op::OpPhi);
    const bool saved = llvm::any_of(step.copies, assigns) && !stable;
    const Name name{step.block->id};
    const auto printExit = [&](bool negated) {
      if (saved)
        p << (negated ? "!" : "") << name;
      else
        printCondition(condition, negated != step.negated);
    };
    if (saved) {
      nameLocal(p, name.id);
      line(loc) << "let " << name << " = ";
      printCondition(condition, step.negated);
      p << ';';
    }
    if (guarded) {
      line(loc) << "if ";
      printExit(true);
      p.open();
    }
    printCopies(step);
    if (guarded)
      p.close();
    line(loc) << "break if ";
    printExit(false);
    p << ';';
  }

  void printLeave(const Step& step) {
    const Inst& last = step.block->terminator();
    switch (last.op) {
    case Op::OpReturnValue: line(branchLocation(step)) << "return " << Value{last[0]} << ';'; return;
    case Op::OpKill:
    case Op::OpTerminateInvocation: line(last.loc) << "discard;"; [[fallthrough]];
    case Op::OpReturn:
    case Op::OpUnreachable: return printReturn(last.loc);
    default: p.fail(ir::error(last, "WGSL has nothing like " + std::string(ir::opName(last.op))));
    }
  }

  /// Where SPIR-V gives no value, any will do.
  void printReturn(Loc loc) {
    if (const Id type = function_.def().type; !module_.def(type).is(Op::OpTypeVoid))
      line(loc) << "return " << Type{type} << "();";
    else if (!result_.empty())
      line(loc) << "return " << result_ << ';';
    else if (index_ + 1 != steps_.size())
      line(loc) << "return;";
  }

  Printer& p;
  const ir::Module& module_;
  const Values& values_;
  const ir::Function& function_;
  std::span<const Step> steps_;
  std::string_view result_;
  uint32_t index_ = 0;
  llvm::ArrayRef<Placement> undeclared_;
  struct OpenLoop {
    LoopForm form;
    uint32_t end;
  };
  llvm::SmallVector<OpenLoop, 4> loops_;
  /// The Ends that have no brace of their own: of an `else if`, and of a continuing statement that was left out.
  llvm::SmallVector<uint32_t, 8> sharedEnds_;
};

} // namespace

void printStatements(Printer& p, const ir::Function& function, std::span<const Step> steps, std::string_view result) {
  StatementPrinter(p, function, steps, result).run();
}

} // namespace weave::wgsl
