/// The variables at module scope that the host never sees: Private and Workgroup ones.
#pragma once

#include "wgsl/printer.h"

namespace weave::wgsl {

void printVariables(Printer& p);

/// Prints the statements with which an entry point sets the variables whose initializer WGSL cannot evaluate early.
void printLateInitializers(Printer& p);

} // namespace weave::wgsl
