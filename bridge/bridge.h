/// The one way into SPIRV-Tools.
///
/// Loading SPIRV-Tools as shared libraries takes longer than translating most shaders, and a translation from a binary
/// to WGSL needs nothing of them. So `run` comes in three forms, and a program links one: `linked/` calls SPIRV-Tools,
/// `absent/` is for a build without them, and `loaded/` opens a module that holds `linked/`, on the first call. That
/// module may have a C++ runtime of its own, so only data crosses: no stream, no callback and no exception.
#pragma once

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
  /// Whether there is such an `env`.
  CheckEnv,
};

constexpr std::string_view kUniversalEnv = "spv1.6";

struct Job {
  Task task;
  /// As `--target-env` names it.
  std::string_view env = kUniversalEnv;
  std::string_view text;
  std::span<const uint32_t> words;
  Switches switches;
  std::span<const std::string> flags;
  bool validateAfterAll = false;
  bool printAll = false;
};

enum class Outcome : uint8_t { Done, Failed, OutOfMemory, NotLoaded, Absent };

struct Reply {
  Outcome outcome = Outcome::Failed;
  std::string text;
  std::vector<uint32_t> words;
  /// The first error, which may be empty even after a failure.
  std::string problem;
  /// Where that is: the line of assembly from 0, or the instruction from 1.
  size_t line = 0;
  size_t instruction = 0;
  std::vector<std::string> warnings;

  bool done() const { return outcome == Outcome::Done; }
};

/// `reply` must be new.
void run(const Job& job, Reply& reply) noexcept;

} // namespace weave::bridge
