// LLVM's handlers for signals and crashes would bring most of Support along. We install none, so these have no work.
#include <llvm/Support/Signals.h>

void llvm::sys::RunInterruptHandlers() {}
