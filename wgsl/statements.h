#pragma once

#include "wgsl/printer.h"
#include "wgsl/statement_list.h"

namespace weave::wgsl {

/// Prints the statements of a function whose values are planned. `result` is what a `return` without a value gives.
void printStatements(Printer& p, const ir::Function& function, std::span<const Step> steps, std::string_view result);

} // namespace weave::wgsl
