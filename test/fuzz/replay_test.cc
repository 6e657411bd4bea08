// Runs the fuzzers' targets on what they once found, and checks the mutator. Neither needs libFuzzer.

#include "mutator.h"
#include "targets.h"
#include "weave/weave.hpp"

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>

namespace weave::fuzz {
namespace {

namespace fs = std::filesystem;

std::string readFile(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

std::vector<uint32_t> exampleModule() {
  const std::string text = readFile(WEAVE_SOURCE_DIR "/test/cases/control/switch_fallthrough.spvasm");
  return Translator().run(text, {.format = Format::Spirv}).words;
}

TEST(Fuzz, FindingsStayFixed) {
  const fs::path root = WEAVE_SOURCE_DIR "/test/fuzz/regressions";
  size_t count = 0;
  for (const fs::directory_entry& folder : fs::directory_iterator(root)) {
    const Target* target = findTarget(folder.path().filename().string());
    ASSERT_NE(target, nullptr) << folder.path() << " is not named after a target";
    for (const fs::directory_entry& file : fs::directory_iterator(folder)) {
      // A target that fails ends the process, so the name is printed first.
      std::cout << "replaying " << file.path().lexically_relative(root).string() << "\n" << std::flush;
      target->replay(readFile(file.path()));
      ++count;
    }
  }
  EXPECT_GT(count, 0u);
}

TEST(Fuzz, ManyMutantsGetPastTheVerifier) {
  constexpr uint32_t kMutants = 300;
  const std::vector<uint32_t> original = exampleModule();
  ASSERT_FALSE(original.empty());
  const Translator reader;
  uint32_t accepted = 0;
  for (uint32_t seed = 1; seed <= kMutants; ++seed) {
    const std::vector<uint32_t> mutant = mutateModule(original, seed);
    ASSERT_FALSE(mutant.empty());
    accepted += mutant != original && reader.run(mutant, {.format = Format::Spirv}).ok;
  }
  EXPECT_GT(accepted, kMutants / 10);
}

TEST(Fuzz, MutatorLeavesAloneWhatIsNotInstructions) {
  std::vector<uint32_t> module = exampleModule();
  module.push_back(0);
  EXPECT_TRUE(mutateModule(module, 1).empty());
  EXPECT_TRUE(mutateModule({}, 1).empty());
}

} // namespace
} // namespace weave::fuzz
