#pragma once

#include "golden_case.h"

#include <map>

namespace weave::test {

/// What the command did with a golden input.
struct GoldenResult {
  /// File contents by expectation suffix: "spvasm", "wgsl", "wgsl.json" and so on, with standard error as "txt".
  std::map<std::string, std::string> outputs;
  /// Faults that no expectation may record: a wrong exit status, invalid SPIR-V.
  std::vector<std::string> faults;
};

/// Runs `command` once for each of `formats`, from the input's folder so that messages hold no absolute path.
GoldenResult runGolden(const std::string& command, const GoldenCase& test, const std::vector<std::string>& formats);

} // namespace weave::test
