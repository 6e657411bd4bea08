#include "wgsl/declarations.h"
#include "wgsl/names.h"
#include "wgsl/roles.h"
#include "wgsl/statements.h"
#include "wgsl/values.h"
#include "wgsl/variables.h"

namespace weave::wgsl {
namespace {

/// Its own, or else that of its first instruction that has one.
ir::Loc locationOf(const ir::Function& function) {
  if (function.def().loc != ir::Loc::None)
    return function.def().loc;
  for (const Inst& inst : function.entry())
    if (inst.loc != ir::Loc::None)
      return inst.loc;
  return ir::Loc::None;
}

void printSignature(Printer& p, const ir::Function& function) {
  p << "fn " << Name{function.id()} << '(';
  std::string_view separator;
  for (const Inst& parameter : function.parameters()) {
    nameLocal(p, parameter.id);
    p << std::exchange(separator, ", ") << Name{parameter.id} << ": " << Type{parameter.type};
  }
  p << ')';
  if (const Id result = function.def().type; !p.module.def(result).is(Op::OpTypeVoid))
    p << " -> " << Type{result};
}

void print(Printer& p, const ir::Function& function, const EntryParts* entry) {
  if (function.blocks.empty())
    return p.fail(ir::error(function.def(), "WGSL cannot import a function").help("link the module first"));
  StatementList statements;
  if (llvm::Error failure = statements.build(p.module, function))
    return llvm::append_range(p.errors, ir::takeDiagnostics(std::move(failure)));
  Values& values = p.values();
  values.plan(function, statements.steps);
  p.names().startFunction();

  const ir::Loc loc = locationOf(function);
  p.paragraph(loc);
  // Any other function may itself be called under a condition.
  if (entry ? values.hasConditionalDerivative : values.hasDerivative)
    (p << "@diagnostic(off, derivative_uniformity)").line(loc);
  entry ? entry->signature() : printSignature(p, function);
  p.open();
  if (entry) {
    if (entry->prologue)
      entry->prologue();
    printLateInitializers(p);
  }
  // An expression of overrides alone is evaluated, and may fail, when the pipeline is made. naga sees through a `let`.
  for (const Id id : llvm::reverse(values.overrides))
    p.line(p.firstUse(id)) << "var " << Name{id} << " = " << Name{id} << ';';
  p.text.loc = loc;
  printStatements(p, function, statements.steps, entry ? entry->result : "");
  p.close();
}

} // namespace

void printFunction(Printer& p, const ir::Function& function) { print(p, function, nullptr); }

void printEntryFunction(Printer& p, const ir::Function& function, const EntryParts& parts) {
  print(p, function, &parts);
}

} // namespace weave::wgsl
