#pragma once

#include "wgsl/printer.h"

namespace weave::wgsl {

/// Prints a constant or an OpUndef, as `value` asks.
void printConstant(Printer& p, const Inst& constant, Value value);

/// Whether `printConstant` gives a const-expression. WGSL has none for an infinity or a NaN.
bool isConstExpression(Printer& p, Id constant);

} // namespace weave::wgsl
