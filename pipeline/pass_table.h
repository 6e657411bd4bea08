/// The one table of our passes. It feeds the flags, `--help` and the WGSL recipe.
#pragma once

#include "ir/features.h"
#include "pipeline/context.h"

namespace weave::pipeline {

/// What a pass's row is called with.
struct Invocation {
  ir::Module& module;
  Context& context;
  /// What followed `=` in the flag. Empty in a recipe.
  std::string_view argument;
};

/// What a recipe knows when it decides whether a pass is needed.
struct Survey {
  const ir::Module& module;
  const Context& context;
  /// Made on demand, and kept until a pass changes the module.
  std::optional<ir::Features>& scan;

  const ir::Features& features() const { return scan ? *scan : scan.emplace(module); }
};

/// The parts of the WGSL recipe, in order.
enum class Stage : uint8_t {
  /// Not part of it.
  None,
  Bindings,
  Debug,
  Structure,
  Cleanup,
  Constants,
  Pointers,
  Interface,
  Memory,
  Arithmetic,
  Control,
};

struct PassInfo {
  /// Run as `--NAME` if it is promised, and otherwise as `--pass=NAME`.
  std::string_view name;
  bool promised = false;
  /// The values that may follow `=`, such as "opline|100|200". Empty if it takes none.
  std::string_view values;
  bool valueRequired = false;
  std::string_view help;
  llvm::Error (*run)(const Invocation&) = nullptr;
  Stage stage = Stage::None;
  /// Whether the WGSL recipe must run it. Null means always.
  bool (*needed)(const Survey&) = nullptr;
  /// It changes nothing. The recipe reports the errors of neighbouring such rows together.
  bool checksOnly = false;
  /// Whether it makes nothing unused, so that the recipe need not look for dead code again.
  bool leavesNoDeadCode = false;
};

/// Adapts a pass that needs only the module.
template <llvm::Error (*Pass)(ir::Module&)>
llvm::Error plain(const Invocation& call) {
  return Pass(call.module);
}

/// In the order of the WGSL recipe.
std::span<const PassInfo> passTable();

/// Null if there is none.
const PassInfo* findPass(std::string_view name);

} // namespace weave::pipeline
