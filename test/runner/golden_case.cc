#include "golden_case.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>

#include <algorithm>
#include <fstream>
#include <sstream>

namespace weave::test {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kExpected = ".expected.";

/// Splits at spaces, with a shell's quoting and none of its expansions.
void appendWords(llvm::StringRef text, std::vector<std::string>& words) {
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char*> tokens;
  llvm::cl::TokenizeGNUCommandLine(text, saver, tokens);
  words.insert(words.end(), tokens.begin(), tokens.end());
}

} // namespace

GoldenCase GoldenCase::read(const fs::path& input) {
  GoldenCase test{.input = input};
  bool hasDescription = false;
  bool hasRun = false;
  std::ifstream file(input);
  for (std::string line; std::getline(file, line) && line.starts_with(';');) {
    llvm::StringRef text = llvm::StringRef(line).drop_front().trim();
    if (text.consume_front("RUN:")) {
      hasRun = true;
      appendWords(text, test.flags);
    } else if (text.consume_front("EXIT:")) {
      if (text.trim().getAsInteger(10, test.exitStatus))
        test.headerError = "`; EXIT:` needs a number";
    } else if (text.consume_front("INVALID:")) {
      test.validate = false;
      if (text.empty())
        test.headerError = "`; INVALID:` needs a reason";
    } else if (text.consume_front("VALIDATE:")) {
      test.validationEnv = text.trim().str();
    } else if (text.consume_front("SPIRV-TOOLS:")) {
      if (text.trim().getAsInteger(10, test.spirvToolsYear))
        test.headerError = "`; SPIRV-TOOLS:` needs a year";
    } else if (!hasRun && !text.empty()) {
      hasDescription = true;
    }
  }
  if (!hasRun || !hasDescription)
    test.headerError = "the file must open with a comment that says what it shows, then `; RUN: FLAGS`";
  return test;
}

fs::path GoldenCase::expectation(std::string_view suffix) const {
  return input.parent_path() / input.stem().concat(kExpected).concat(suffix);
}

std::vector<std::string> GoldenCase::expectedSuffixes() const {
  const std::string prefix = expectation("").filename().string();
  std::vector<std::string> suffixes;
  for (const fs::directory_entry& entry : fs::directory_iterator(input.parent_path())) {
    const std::string name = entry.path().filename().string();
    if (name.starts_with(prefix))
      suffixes.push_back(name.substr(prefix.size()));
  }
  return suffixes;
}

bool GoldenCase::hasFlag(std::string_view name) const {
  return std::find(flags.begin(), flags.end(), name) != flags.end();
}

std::optional<std::string> GoldenCase::flagValue(std::string_view name) const {
  for (size_t i = 0; i < flags.size(); ++i) {
    if (flags[i] == name && i + 1 < flags.size())
      return flags[i + 1];
    if (flags[i].starts_with(std::string(name) + "="))
      return flags[i].substr(name.size() + 1);
  }
  return std::nullopt;
}

std::vector<fs::path> findGoldenInputs(const fs::path& root) {
  std::vector<fs::path> inputs;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root, ignored)) {
    const fs::path& path = entry.path();
    if (path.extension() == ".spvasm" && path.filename().string().find(kExpected) == std::string::npos)
      inputs.push_back(path);
  }
  std::sort(inputs.begin(), inputs.end());
  return inputs;
}

std::string readFile(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

} // namespace weave::test
