/// The one table of our passes. It feeds the flags, `--help` and the WGSL recipe.
#pragma once

#include "ir/features.h"
#include "passes/control/control_summary.h"
#include "pipeline/context.h"

namespace weave::pipeline {

/// What a pass's row is called with.
struct Invocation {
  ir::Module& module;
  Context& context;
  /// What followed `=` in the flag. Empty in a recipe.
  std::string_view argument;
};

/// What stays true of the module across a pass, and so need not be looked for again.
struct Keeps {
  /// It adds and changes no terminator and no merge instruction.
  bool controlFlow = false;
  /// It adds no feature that a later row of the recipe asks about.
  bool features = false;
  /// What it leaves unused is values and types, which the writer skips, so dead code need not be removed again.
  bool liveness = false;
};

/// What a recipe knows when it decides whether a pass is needed. Each part is found on demand.
class Survey {
public:
  Survey(const ir::Module& module, const Context& context) : module(module), context(context) {}

  const ir::Module& module;
  const Context& context;

  const ir::Features& features() const { return features_ ? *features_ : features_.emplace(module); }
  const passes::ControlSummary& control() const { return control_ ? *control_ : control_.emplace(module); }

  /// Call after a pass has changed the module.
  void forgetAllBut(Keeps kept) {
    if (!kept.features)
      features_.reset();
    if (!kept.controlFlow)
      control_.reset();
    assert(!control_ || control_->covers(passes::ControlSummary(module)));
  }

private:
  mutable std::optional<ir::Features> features_;
  mutable std::optional<passes::ControlSummary> control_;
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
  Keeps keeps;
  /// It leaves the code as it is, and so may run on a dump from before rust-gpu's linker has made that legal.
  bool touchesOnlyDebugInfo = false;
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
