/// Errors and warnings, with the place in the source that they are about.
///
///   return ir::error(inst, "WGSL has no 64-bit floats").help("use f32");
///
/// Several errors travel as one through `llvm::joinErrors`. Warnings go to `Module::warnings`.
#pragma once

#include "ir/spirv.h"

#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace weave::ir {

class Inst;

enum class Severity : uint8_t { Error, Warning, Note };

struct Diagnostic {
  Severity severity = Severity::Error;
  std::string message;
  Loc loc = Loc::None;
  /// The instruction and its function, for saying where when there is no location.
  Id subject = 0;
  Id function = 0;
  std::vector<std::string> notes;
  /// What to do about it.
  std::string advice;

  Diagnostic&& note(const llvm::Twine& text) &&;
  Diagnostic&& help(const llvm::Twine& text) &&;

  operator llvm::Error() &&;
  template <class T>
  operator llvm::Expected<T>() && {
    return std::move(*this).operator llvm::Error();
  }
};

Diagnostic error(const llvm::Twine& message);
/// If `at` has no location, the diagnostic takes that of the nearest instruction of its block that has one.
Diagnostic error(const Inst& at, const llvm::Twine& message);
Diagnostic warning(const llvm::Twine& message);
Diagnostic warning(const Inst& at, const llvm::Twine& message);

/// Consumes `failure`. An error of another class becomes a diagnostic without a location.
std::vector<Diagnostic> takeDiagnostics(llvm::Error failure);

} // namespace weave::ir
