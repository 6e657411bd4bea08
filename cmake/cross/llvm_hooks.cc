// What Support's sources refer to in those that we leave out.
#include <llvm/Support/Process.h>
#include <llvm/Support/Signals.h>

namespace llvm::sys {

// The handlers for signals and crashes would bring most of Support along, and we install none.
void RunInterruptHandlers() {}

#ifdef __wasi__
// Every raw_ostream could colour a terminal, and none of ours writes to one.
bool Process::ColorNeedsFlush() { return false; }
const char* Process::OutputBold(bool) { return nullptr; }
const char* Process::OutputColor(char, bool, bool) { return nullptr; }
const char* Process::OutputReverse() { return nullptr; }
const char* Process::ResetColor() { return nullptr; }
#endif

} // namespace llvm::sys
