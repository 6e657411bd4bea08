/// Decides whether a loop is spelled as `loop`, `while` or `for`.
#pragma once

#include "wgsl/values.h"

namespace weave::wgsl {

/// Indices are those of steps, and 0 means that there is none.
struct LoopForm {
  /// The `if` that opens the body and only breaks. It becomes the condition of a `while` or a `for`.
  uint32_t test = 0;
  /// The continuing statement can be left out, or be the end of the body.
  bool omitsContinuing = false;
  /// The update of a `for` is one of these two.
  const Copy* increment = nullptr;
  const ir::Inst* store = nullptr;
  /// The copy before the loop that declares the counter, if the `for` can do that.
  const Copy* initializer = nullptr;
  /// What the counter is compared with, if it should be a `let` before the loop. Tint proves no loop finite whose test
  /// reads memory.
  const ir::Inst* bound = nullptr;
};

/// `loop` is the index of a Loop step.
LoopForm chooseLoopForm(const ir::Module& module, const Values& values, std::span<const Step> steps, uint32_t loop);

/// Whether nothing is printed for `step`.
bool isSilent(const Values& values, const Step& step);

} // namespace weave::wgsl
