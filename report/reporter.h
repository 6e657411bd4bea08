#pragma once

#include "report/sources.h"
#include "weave/diagnostic.hpp"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringSet.h>

#include <map>

namespace weave::report {

/// A diagnostic that is about no place in a module.
Diagnostic withoutPlace(ir::Diagnostic diagnostic);

/// Collects the diagnostics of one run, in terms of the source. Each is kept once for each line of the user's.
class Reporter {
public:
  Reporter(ir::Module& module, const Sources& sources) : module_(module), sources_(sources) {}

  /// Takes the module's warnings and the errors of one step, before a later step changes what they refer to. True if
  /// the step succeeded.
  ///
  /// After a step has failed, later ones meet what it should have removed. Their errors are dropped as consequences if
  /// they are about an instruction that was already refused, or have no advice, as a last resort has none.
  bool add(llvm::Error outcome);
  void takeWarnings() { add(llvm::Error::success()); }

  /// Adds advice that is about no place.
  void note(std::string message, std::string help) {
    diagnostics_.push_back({.severity = Severity::Note, .message = std::move(message), .help = std::move(help)});
  }

  bool failed() const { return failed_; }

  /// Says that locations in `file` are not the module's own, and do not count.
  void ignore(ir::FileId file) { ignored_.push_back(file); }
  /// Says that ids are no longer those of the input.
  void forgetIds() { keepsIds_ = false; }
  bool keepsIds() const { return keepsIds_; }
  /// Says that the ids above `offset`, up to those of the next such call, are those of the linked input `name`.
  void addInput(ir::Id offset, std::string name) { inputs_[offset] = std::move(name); }

  /// Leaves out all but the first `most` errors and the first `most` warnings, and says so.
  std::vector<Diagnostic> take(size_t most);

private:
  class Locator;

  ir::Module& module_;
  const Sources& sources_;
  llvm::SmallVector<ir::FileId, 1> ignored_;
  const ir::Id inputBound_ = module_.bound();
  bool keepsIds_ = true;
  /// The names of the linked inputs, keyed by the offset that was added to their ids. Empty unless the module was
  /// linked.
  std::map<ir::Id, std::string> inputs_;
  bool failed_ = false;
  std::vector<Diagnostic> diagnostics_;
  /// Each message that was kept, alone and with its line.
  llvm::StringSet<> seen_;
  /// The instructions that an error has named: by id, or by location for one that has no id.
  llvm::DenseSet<std::pair<ir::Id, uint32_t>> refused_;
};

} // namespace weave::report
