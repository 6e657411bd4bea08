// What Support's sources refer to in those that we leave out.
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/CrashRecoveryContext.h>
#include <llvm/Support/Debug.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Signals.h>

namespace llvm::sys {

// The handlers for signals and crashes would bring most of Support along, and we install none.
void RunInterruptHandlers() {}
void CallOneShotPipeSignalHandler() {}

#ifdef __wasi__
// Every raw_ostream could colour a terminal, and none of ours writes to one.
bool Process::ColorNeedsFlush() { return false; }
const char* Process::OutputBold(bool) { return nullptr; }
const char* Process::OutputColor(char, bool, bool) { return nullptr; }
const char* Process::OutputReverse() { return nullptr; }
const char* Process::ResetColor() { return nullptr; }
#endif

} // namespace llvm::sys

#ifndef __wasi__
// Only functions that we never call refer to these, but not every linker drops those first.
namespace llvm {

bool sys::RemoveFileOnSignal(StringRef, std::string*) { std::abort(); }
void sys::DontRemoveFileOnSignal(StringRef) { std::abort(); }
CrashRecoveryContext* CrashRecoveryContext::GetCurrent() { return nullptr; }
void CrashRecoveryContext::HandleExit(int) { std::abort(); }
void cl::TokenizeWindowsCommandLineFull(StringRef, StringSaver&, SmallVectorImpl<const char*>&, bool) { std::abort(); }
raw_ostream& dbgs() { return errs(); }

} // namespace llvm
#endif
