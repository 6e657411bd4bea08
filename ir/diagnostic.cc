#include "ir/diagnostic.h"

#include "ir/instruction.h"

namespace weave::ir {
namespace {

class DiagnosticError : public llvm::ErrorInfo<DiagnosticError> {
public:
  static inline char ID = 0;

  explicit DiagnosticError(Diagnostic diagnostic) : diagnostic(std::move(diagnostic)) {}
  void log(llvm::raw_ostream& out) const override { out << diagnostic.message; }
  std::error_code convertToErrorCode() const override { return llvm::inconvertibleErrorCode(); }

  Diagnostic diagnostic;
};

Loc nearestLocation(const Inst& at) {
  if (at.loc != Loc::None || !at.block())
    return at.loc;
  // Bounded, so that reporting every instruction of a long block stays linear.
  constexpr int kReach = 64;
  const Inst* before = &at;
  const Inst* after = &at;
  for (int distance = 0; distance < kReach && (before || after); ++distance) {
    before = before ? before->previous() : nullptr;
    after = after ? after->next() : nullptr;
    for (const Inst* inst : {before, after})
      if (inst && inst->loc != Loc::None)
        return inst->loc;
  }
  return Loc::None;
}

Diagnostic located(Severity severity, const Inst& at, const llvm::Twine& message) {
  const Function* function = at.function();
  return {severity, message.str(), nearestLocation(at), at.id, function ? function->id() : 0};
}

} // namespace

Diagnostic&& Diagnostic::note(const llvm::Twine& text) && {
  notes.push_back(text.str());
  return std::move(*this);
}

Diagnostic&& Diagnostic::help(const llvm::Twine& text) && {
  advice = text.str();
  return std::move(*this);
}

Diagnostic::operator llvm::Error() && { return llvm::make_error<DiagnosticError>(std::move(*this)); }

Diagnostic error(const llvm::Twine& message) { return {Severity::Error, message.str()}; }
Diagnostic error(const Inst& at, const llvm::Twine& message) { return located(Severity::Error, at, message); }
Diagnostic warning(const llvm::Twine& message) { return {Severity::Warning, message.str()}; }
Diagnostic warning(const Inst& at, const llvm::Twine& message) { return located(Severity::Warning, at, message); }

std::vector<Diagnostic> takeDiagnostics(llvm::Error failure) {
  std::vector<Diagnostic> diagnostics;
  llvm::handleAllErrors(
      std::move(failure), [&](DiagnosticError& e) { diagnostics.push_back(std::move(e.diagnostic)); },
      [&](const llvm::ErrorInfoBase& e) { diagnostics.push_back(error(e.message())); });
  return diagnostics;
}

} // namespace weave::ir
