#include "wgsl/statements.h"

#include "ir/kept_use.h"
#include "ir/operands.h"
#include "ir/types.h"
#include "wgsl/instructions.h"
#include "wgsl/names.h"
#include "wgsl/values.h"

#include <llvm/ADT/DenseSet.h>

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

Loc either(Loc first, Loc second) { return first != Loc::None ? first : second; }

class StatementPrinter {
public:
  StatementPrinter(Printer& p, const ir::Function& function, std::span<const Step> steps, std::string_view result)
      : p(p), module_(p.module), values_(p.values()), function_(function), steps_(steps), result_(result) {}

  void run() {
    for (const Inst* value : llvm::reverse(values_.hoisted))
      declareVariable(*value);
    for (index_ = 0; index_ < steps_.size(); ++index_)
      print(steps_[index_]);
  }

private:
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
        printCode(*inst);
      return;
    case Kind::Copies: return printCopies(step);
    case Kind::If: line(branchLocation(step)); return printIf(step);
    case Kind::Else: return printElse(step);
    case Kind::Loop: line(step.block->merge()->loc) << "loop"; return p.open();
    case Kind::Continuing: line(Loc::None) << "continuing"; return p.open();
    case Kind::Switch: line(branchLocation(step)) << "switch " << Value{step.block->terminator()[0]}; return p.open();
    case Kind::Case: return printCase(step);
    case Kind::End:
      if (!sharedEnds_.empty() && sharedEnds_.back() == index_)
        sharedEnds_.pop_back();
      else
        p.close();
      return;
    case Kind::Break: line(step.block->terminator().loc) << "break;"; return;
    case Kind::Continue: line(step.block->terminator().loc) << "continue;"; return;
    case Kind::BreakIf: return printBreakIf(step);
    case Kind::Leave: return printLeave(step);
    case Kind::NeverBreak: line(Loc::None) << "if false { break; }"; return;
    case Kind::NeverReturn: return printReturn(Loc::None);
    }
  }

  void declareVariable(const Inst& value) {
    p.names().declareLocal(value.id);
    line(locationOf(value)) << "var " << Name{value.id} << ": " << Type{value.type} << ';';
  }

  /// Starts the statement that gives `value` its first or next value.
  Printer& assign(const Inst& value, std::string_view keyword, Loc loc) {
    line(loc);
    if (formOf(value.id) == Form::Named) {
      p.names().declareLocal(value.id);
      p << keyword;
    }
    return p << Name{value.id} << " = ";
  }

  bool printsStatement(const Inst& inst) const {
    if (!inst.id)
      return !ir::isMerge(inst.op);
    const Form form = formOf(inst.id);
    return form != Form::None && form != Form::Folded && form != Form::Place && !inst.is(Op::OpPhi);
  }

  /// In WGSL, where an atomic on a texel has none.
  bool hasResult(const Inst& inst) const {
    return inst.id && !module_.def(inst.type).is(Op::OpTypeVoid) && !module_.def(inst[0]).is(Op::OpImageTexelPointer);
  }

  void printCode(const Inst& inst) {
    if (!printsStatement(inst))
      return;
    const Loc loc = locationOf(inst);
    switch (inst.op) {
    case Op::OpVariable: return printVariable(inst);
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
    p.names().declareLocal(inst.id);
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
    if (formOf(source) != Form::Shared)
      assign(variable, "var ", loc) << Value{source} << ';';
    line(loc) << Name{variable.id};
    dynamic ? printIndex(p, inst.type, inst[2]) : printPath(p, inst.type, inst.operands(2));
    p << " = " << Value{inst[dynamic ? 1 : 0]} << ';';
  }

  /// Whether printing `value` reads one of `phis`.
  bool reads(Id value, const llvm::SmallDenseSet<Id, 8>& phis) const {
    llvm::SmallVector<Id, 8> work{value};
    while (!work.empty()) {
      const Id id = work.pop_back_val();
      if (phis.contains(id))
        return true;
      if (formOf(id) == Form::Folded || formOf(id) == Form::Place)
        ir::forEachId(module_, module_.def(id), [&](Id operand) { work.push_back(operand); });
    }
    return false;
  }

  Loc locationOf(const Copy& copy) const {
    const Inst& value = module_.def(copy.value);
    return either(copy.phi->loc, either(value.block() ? value.loc : Loc::None, values_[copy.phi->id].firstUse));
  }

  /// Phis take their values all at once, so what reads a phi that is set before it is saved first.
  void printCopies(const Step& step) {
    llvm::SmallVector<std::string_view, 8> saved;
    if (step.copies.size() > 1 && goesBack(step)) {
      llvm::SmallDenseSet<Id, 8> earlier;
      for (const Copy& copy : step.copies) {
        saved.emplace_back();
        if (reads(copy.value, earlier)) {
          saved.back() = p.freshName("next");
          line(locationOf(copy)) << "let " << saved.back() << " = " << Value{copy.value} << ';';
        }
        earlier.insert(copy.phi->id);
      }
    }
    for (size_t at = 0; at < step.copies.size(); ++at) {
      const Copy& copy = step.copies[at];
      if (step.declares && formOf(copy.phi->id) == Form::Named)
        assign(*copy.phi, "var ", locationOf(copy)) << Value{copy.value} << ';';
      else if (!saved.empty() && !saved[at].empty())
        line(locationOf(copy)) << Name{copy.phi->id} << " = " << saved[at] << ';';
      else
        line(locationOf(copy)) << Name{copy.phi->id} << " = " << Value{copy.value} << ';';
    }
  }

  static bool goesBack(const Step& step) {
    const Inst* merge = step.copies.front().phi->block()->merge();
    return merge && merge->is(Op::OpLoopMerge);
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
    p << "if ";
    printCondition(step.block->terminator()[0], step.negated);
    p.open();
  }

  void printElse(const Step& step) {
    p.close();
    p << " else";
    uint32_t next = index_ + 1;
    if (steps_[next].kind == Kind::Code &&
        llvm::none_of(*steps_[next].block, [&](const Inst& inst) { return inst.next() && printsStatement(inst); }))
      ++next;
    if (steps_[next].kind != Kind::If || steps_[next].end + 1 != step.end)
      return p.open();
    index_ = next;
    sharedEnds_.push_back(step.end);
    p << ' ';
    p.mark(p.text.loc = either(branchLocation(steps_[next]), p.text.loc));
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
    const bool guarded = llvm::any_of(step.copies, [&](const Copy& c) { return values_[c.phi->id].lastUse > index_; });
    const bool stable = formOf(condition) != Form::Folded && !module_.def(condition).is(Op::OpPhi);
    const bool saved = !step.copies.empty() && !stable;
    const Name name{step.block->id};
    const auto printExit = [&](bool negated) {
      if (saved)
        p << (negated ? "!" : "") << name;
      else
        printCondition(condition, negated != step.negated);
    };
    if (saved) {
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
  /// The Ends of the `else` arms that were printed as `else if`, and so have no brace of their own.
  llvm::SmallVector<uint32_t, 8> sharedEnds_;
};

} // namespace

void printStatements(Printer& p, const ir::Function& function, std::span<const Step> steps, std::string_view result) {
  StatementPrinter(p, function, steps, result).run();
}

} // namespace weave::wgsl
