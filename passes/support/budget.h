#pragma once

#include "ir/diagnostic.h"
#include "ir/limits.h"

namespace weave::passes {

/// Counts what a pass adds to a module, so that a small input cannot make it run for ever.
class Budget {
public:
  /// `activity` is the subject of the error message, such as "inlining", and `advice` is its help.
  explicit Budget(const char* activity, const char* advice = "") : activity_(activity), advice_(advice) {}

  void spend(size_t instructions) { spent_ += instructions; }
  bool isSpent() const { return spent_ > ir::limits::kAddedInstructions; }

  llvm::Error check(const ir::Inst& at) const {
    if (!isSpent())
      return llvm::Error::success();
    return ir::error(at, llvm::Twine(activity_) + " would add more than " +
                             llvm::Twine(ir::limits::kAddedInstructions) + " instructions")
        .help(advice_);
  }

private:
  const char* activity_;
  const char* advice_;
  size_t spent_ = 0;
};

} // namespace weave::passes
