/// How long a divergent loop must go on, in a form that WGSL finds uniform.
///
/// A loop with a barrier must run for all invocations as long as any is in it. Mostly, those that are in it agree on
/// when it ends, and the loop is divergent only because others have returned. Then every invocation can count along:
///
///   if id >= n { return }                 if id >= n { resume_at = 9 }
///   for (i = 0; i < n; i += 64) {   ->    for (trip = 0; ; trip += 64) {
///     ... barrier ...                       if resume_at <= 1 { ... }  barrier  if resume_at <= 2 { ... }
///   }                                       if !(first_id < n && trip < n) { break }
///                                         }
#pragma once

#include "passes/control/trips/agreed_values.h"

namespace weave::passes::control {

class TripCounts {
public:
  /// Knows no loop.
  explicit TripCounts(ir::Module& module) : module_(module), formulas_(module) {}

  /// Looks at the divergent loops around `blocks`. `uniformity` must have analyzed `function` last.
  void analyze(const ir::Function& function, const ir::Constructs& constructs, const Divergence& divergence,
               Uniformity& uniformity, llvm::ArrayRef<const ir::Block*> blocks);

  /// The headers of all those loops, counted or not, the outer ones first.
  llvm::ArrayRef<const ir::Block*> headers() const { return headers_; }
  /// Whether the count may go on for long after all invocations have left the loop.
  bool mayOverrun(const ir::Block& header) const;
  bool isCounted(const ir::Block& header) const;

  /// All invocations are to run the code of `emitStart` once before the loop, and that of `emitStep` at the end of each
  /// iteration. Counters become Function variables. For a counted loop, `emitStep` returns whether there is to be
  /// another iteration.
  void emitStart(const ir::Block& header, ir::Builder& b);
  ir::Id emitStep(const ir::Block& header, ir::Builder& b);

private:
  struct Loop {
    /// `Varying` unless the loop is counted.
    Formula again = Formula::Varying;
    bool mayOverrun = true;
    /// The counters that this loop, or one inside it, needs.
    std::vector<Counter> counters;
    /// What `emitStart` has computed.
    llvm::DenseMap<Formula, ir::Id> invariants;

    std::vector<Formula> stepFormulas() const;
  };

  void keepCounters(const ir::Constructs& constructs, llvm::ArrayRef<Counter> counters);
  bool isShort(const Loop& loop, Origins& origins) const;
  void emit(ir::Builder& b, llvm::ArrayRef<Formula> formulas, llvm::DenseMap<Formula, ir::Id>& ids);

  ir::Module& module_;
  Formulas formulas_;
  std::vector<const ir::Block*> headers_;
  /// By the id of the header.
  std::map<ir::Id, Loop> loops_;
  llvm::DenseMap<Formula, ir::Id> variables_;
};

} // namespace weave::passes::control
