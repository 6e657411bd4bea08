/// What stands at module scope. Functions are printed first, so the rest may ask `Printer::isUsed`.
#pragma once

#include "ir/analysis/workgroup_size.h"
#include "wgsl/printer.h"

namespace weave::host {
struct StagePlan;
} // namespace weave::host

namespace weave::wgsl {

/// Prints an ordinary function.
void printFunction(Printer& p, const ir::Function& function);

/// What an entry point has that an ordinary function does not.
struct EntryParts {
  /// Prints from the stage attribute up to the ` {`, on a line that is already started. A parameter that has the
  /// `globalName` of an Input variable stands in for that variable in this function.
  llvm::function_ref<void()> signature;
  /// Prints the statements that come first, each starting with `line()`.
  llvm::function_ref<void()> prologue;
  /// The expression that every `return` gives, if any.
  std::string_view result;
};

/// Prints `function` as an entry point. It may be printed so more than once.
void printEntryFunction(Printer& p, const ir::Function& function, const EntryParts& parts);

/// Prints each entry point, with the structs of its interface. `names` has their WGSL names in module order.
void printEntryPoints(Printer& p, llvm::ArrayRef<std::string> names, const host::StagePlan& stages);

/// Declares the global variables other than Private and Workgroup ones, and adds the resources to `output.globals`.
void printResources(Printer& p, Output& output);

/// Declares the overrides, and adds them to `output.globals`. It is called last.
void printOverrides(Printer& p, Output& output);

/// An array length or one extent of a workgroup that depends on specialization constants, as the name of an override.
std::string_view overrideName(Printer& p, Id constant);

/// Prints `@workgroup_size(...)` for the entry point that runs `function`.
void printWorkgroupSize(Printer& p, const ir::WorkgroupSizes& sizes, Id function);

} // namespace weave::wgsl
