/// What the fuzzers run, and what the tests replay their findings through.
#pragma once

#include <span>
#include <string_view>

namespace weave::fuzz {

/// A target returns if the input was handled well, whether it was accepted or refused, and otherwise aborts.
struct Target {
  std::string_view name;
  /// One run, in a configuration that the input selects.
  void (*run)(std::string_view input);
  /// A run in every configuration, so that a finding stays a test when passes are added.
  void (*replay)(std::string_view input);
};

std::span<const Target> targets();

/// Null if there is none.
const Target* findTarget(std::string_view name);

/// A binary selects its configuration with this word of its header, which SPIR-V reserves.
constexpr size_t kSelectorWord = 4;

} // namespace weave::fuzz
