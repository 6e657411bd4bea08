#pragma once

#include "wgsl/printer.h"

namespace weave::wgsl {

/// Prints a constant or an OpUndef, as `value` asks.
void printConstant(Printer& p, const Inst& constant, Value value);

/// Starts a call of the identity function for `type`, whose result is never a const-expression.
void openRuntime(Printer& p, std::string_view type);

/// Whether `printConstant` gives a const-expression. WGSL has none for an infinity or a NaN.
bool isConstExpression(Printer& p, Id constant);

} // namespace weave::wgsl
