#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace weave::test {

/// One golden input, and what its opening comment asks for. docs/dev/testing.md describes the header.
struct GoldenCase {
  std::filesystem::path input;
  std::vector<std::string> flags;
  int exitStatus = 0;
  /// False if the header gives a reason why the SPIR-V output cannot pass spirv-val.
  bool validate = true;
  /// The environment named by `; VALIDATE:`, or empty.
  std::string validationEnv;
  /// A SPIRV-Tools from before this year, which `; SPIRV-TOOLS:` names, lacks an instruction or gives other text.
  int spirvToolsYear = 0;
  /// What is wrong with the header, or empty.
  std::string headerError;

  static GoldenCase read(const std::filesystem::path& input);

  /// The path of NAME.expected.`suffix`.
  std::filesystem::path expectation(std::string_view suffix) const;
  /// The suffixes of the expectation files that exist.
  std::vector<std::string> expectedSuffixes() const;
  bool hasFlag(std::string_view name) const;
  /// The value of `name=V` or `name V` among the flags.
  std::optional<std::string> flagValue(std::string_view name) const;
};

/// Every golden input below `root`, sorted.
std::vector<std::filesystem::path> findGoldenInputs(const std::filesystem::path& root);

/// The file's bytes, or nothing if it cannot be read.
std::string readFile(const std::filesystem::path& path);

} // namespace weave::test
