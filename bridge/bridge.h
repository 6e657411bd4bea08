/// The one way into SPIRV-Tools.
///
/// Loading SPIRV-Tools as shared libraries takes longer than translating most shaders, and a translation from a binary
/// to WGSL needs nothing of them. So `run` comes in two forms, and a program links one: `linked/` calls SPIRV-Tools,
/// and `loaded/` opens a module that holds `linked/`, on the first call. That module may have a C++ runtime of its own,
/// so only data crosses: no stream, no callback and no exception.
#pragma once

#include <spirv-tools/libspirv.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace weave::bridge {

/// The flags that we share with spirv-opt and that are not passes.
struct Switches {
  bool skipValidation = false;
  bool beforeHlslLegalization = false;
  bool relaxBlockLayout = false;
  bool relaxLogicalPointer = false;
  bool relaxStructStore = false;
  bool scalarBlockLayout = false;
  bool skipBlockLayout = false;
  bool uniformBufferStandardLayout = false;
  bool workgroupScalarBlockLayout = false;
  bool preserveBindings = false;
  bool preserveInterface = false;
  bool preserveSpecConstants = false;
};

enum class Task : uint8_t {
  /// From `text` to `words`.
  Assemble,
  /// From `words` to `text`.
  Disassemble,
  /// Runs spirv-val on `words`.
  Validate,
  /// Runs spirv-opt's `flags`, from `words` to `words`. What `printAll` prints is the `text`.
  Optimize,
  /// Whether spirv-opt takes the flag `text`.
  CheckFlag,
  /// From a `text` such as "vulkan1.2" to an `env`.
  ParseEnv,
};

struct Job {
  Task task;
  spv_target_env env = SPV_ENV_UNIVERSAL_1_6;
  std::string_view text;
  std::span<const uint32_t> words;
  Switches switches;
  std::span<const std::string> flags;
  bool validateAfterAll = false;
  bool printAll = false;
};

enum class Outcome : uint8_t { Done, Failed, OutOfMemory, NotLoaded };

struct Reply {
  Outcome outcome = Outcome::Failed;
  spv_target_env env = SPV_ENV_UNIVERSAL_1_6;
  std::string text;
  std::vector<uint32_t> words;
  /// The first error, which may be empty even after a failure.
  std::string problem;
  spv_position_t position{};
  std::vector<std::string> warnings;

  bool done() const { return outcome == Outcome::Done; }
};

/// `reply` must be new.
void run(const Job& job, Reply& reply) noexcept;

} // namespace weave::bridge
