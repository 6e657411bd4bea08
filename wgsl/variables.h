/// The variables at module scope that the host never sees: Private and Workgroup ones.
#pragma once

#include "wgsl/printer.h"

namespace weave::wgsl {

void printVariables(Printer& p);

/// Whether `variable` has an initializer that WGSL cannot evaluate early, such as an infinity or an override.
bool hasLateInitializer(Printer& p, const Inst& variable);
/// Prints the statements with which an entry point sets those variables.
void printLateInitializers(Printer& p);

} // namespace weave::wgsl
