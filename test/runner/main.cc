// Registers a GoogleTest test, FOLDER.NAME, for each test/golden/FOLDER/NAME.spvasm. With --update, the tests that
// --gtest_filter selects rewrite their expectations in place of comparing with them.

#include "golden_case.h"
#include "golden_run.h"

#include <gtest/gtest.h>
#include <llvm/ADT/StringRef.h>
#include <spirv-tools/libspirv.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iostream>

namespace weave::test {
namespace {

namespace fs = std::filesystem;

struct Settings {
  std::string command;
  fs::path root;
  bool update = false;
};

/// Whether the linked SPIRV-Tools, whose version reads "v2023.1" or "2026.2", is known to be from before `year`.
bool spirvToolsPredates(int year) {
  int linked = 0;
  return !llvm::StringRef(spvSoftwareVersionString()).ltrim('v').split('.').first.getAsInteger(10, linked) &&
         linked < year;
}

class GoldenTest : public testing::Test {
public:
  GoldenTest(Settings settings, fs::path relative) : settings_(std::move(settings)), relative_(std::move(relative)) {}

  void TestBody() override {
    const GoldenCase test = GoldenCase::read(settings_.root / relative_);
    ASSERT_TRUE(test.headerError.empty()) << test.input.string() << ": " << test.headerError;

    if (spirvToolsPredates(test.spirvToolsYear))
      GTEST_SKIP() << "SPIRV-Tools " << spvSoftwareVersionString() << " is too old for this test";
    const GoldenResult result = runGolden(settings_.command, test, formats(test));
    for (const std::string& fault : result.faults)
      ADD_FAILURE_AT(test.input.c_str(), 1) << fault;
    if (HasFailure())
      return;
    if (settings_.update)
      rewrite(test, result);
    else
      compare(test, result);
  }

private:
  /// The formats that have an expectation. A test with none takes its --format flag, or else its folder's habit.
  std::vector<std::string> formats(const GoldenCase& test) const {
    std::vector<std::string> found;
    for (const char* format : {"spvasm", "wgsl"})
      if (fs::exists(test.expectation(format)))
        found.emplace_back(format);
    if (found.empty()) {
      const std::string folder = relative_.begin()->string();
      const bool wgsl = folder.starts_with("wgsl") || folder == "diagnostics";
      found.push_back(test.flagValue("--format").value_or(wgsl ? "wgsl" : "spvasm"));
    }
    return found;
  }

  static void compare(const GoldenCase& test, const GoldenResult& result) {
    for (const std::string& suffix : test.expectedSuffixes())
      EXPECT_TRUE(result.outputs.contains(suffix)) << "nothing was written to match " << test.expectation(suffix);
    for (const auto& [suffix, actual] : result.outputs) {
      const std::string expected = readFile(test.expectation(suffix));
      EXPECT_EQ(expected, actual) << test.expectation(suffix) << " differs; --update rewrites it";
    }
  }

  static void rewrite(const GoldenCase& test, const GoldenResult& result) {
    for (const std::string& suffix : test.expectedSuffixes()) {
      if (!result.outputs.contains(suffix) && fs::remove(test.expectation(suffix)))
        std::cout << "removed " << test.expectation(suffix).string() << "\n";
    }
    for (const auto& [suffix, actual] : result.outputs) {
      const fs::path path = test.expectation(suffix);
      if (fs::exists(path) && readFile(path) == actual)
        continue;
      EXPECT_TRUE(std::ofstream(path, std::ios::binary) << actual << std::flush) << "cannot write " << path;
      std::cout << "wrote " << path.string() << "\n";
    }
  }

  Settings settings_;
  fs::path relative_;
};

/// In a GoogleTest filter, '-' starts the exclusions.
std::string testName(std::string text) {
  std::replace(text.begin(), text.end(), '-', '_');
  return text;
}

void registerTests(const Settings& settings) {
  for (const fs::path& input : findGoldenInputs(settings.root)) {
    const fs::path relative = input.lexically_relative(settings.root);
    const fs::path folder = *relative.begin();
    const std::string name = testName(relative.lexically_relative(folder).replace_extension().string());
    testing::RegisterTest(testName(folder.string()).c_str(), name.c_str(), nullptr, nullptr, input.c_str(), 1,
                          [=]() -> GoldenTest* { return new GoldenTest(settings, relative); });
  }
}

} // namespace
} // namespace weave::test

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const char* command = std::getenv("SPIRV_WEAVE");
  weave::test::Settings settings{.command = std::filesystem::absolute(command ? command : WEAVE_COMMAND).string(),
                                 .root = WEAVE_GOLDEN_DIR};
  for (const std::string_view argument : std::vector<std::string_view>(argv + 1, argv + argc)) {
    if (argument == "--update") {
      settings.update = true;
    } else if (argument.starts_with("--root=")) {
      settings.root = std::filesystem::absolute(argument.substr(argument.find('=') + 1));
    } else {
      std::cerr << "usage: weave-golden [--update] [--root=DIR] [--gtest_filter=FOLDER.NAME]\n";
      return 2;
    }
  }
  weave::test::registerTests(settings);
  return RUN_ALL_TESTS();
}
