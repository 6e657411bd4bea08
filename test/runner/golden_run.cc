#include "golden_run.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>
#include <spirv-tools/libspirv.hpp>

#include <cstring>
#include <stdexcept>

namespace weave::test {
namespace {

namespace fs = std::filesystem;

constexpr unsigned kTimeoutSeconds = 120;

class TemporaryFolder {
public:
  TemporaryFolder() {
    llvm::SmallString<128> name;
    if (const std::error_code error = llvm::sys::fs::createUniqueDirectory("weave-golden", name))
      throw std::runtime_error("cannot create a temporary folder: " + error.message());
    path_ = name.str().str();
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  const fs::path& path() const { return path_; }

private:
  fs::path path_;
};

struct Invocation {
  int status = 0;
  std::string errors;
  /// The files written, by what follows the input's stem in their names.
  std::map<std::string, std::string> files;
};

void eraseAll(std::string& text, const std::string& part) {
  for (size_t at = text.find(part); at != std::string::npos; at = text.find(part, at))
    text.erase(at, part.size());
}

Invocation invoke(const std::string& command, const GoldenCase& test, const std::string& format) {
  const TemporaryFolder folder;
  const fs::path outputs = folder.path() / "out";
  fs::create_directory(outputs);
  const std::string prefix = test.input.stem().string() + ".";
  const std::string log = (folder.path() / "errors").string();

  std::vector<std::string> arguments{command};
  for (size_t i = 0; i < test.flags.size(); ++i) {
    // The output's extension picks the format.
    if (test.flags[i] == "--format")
      ++i;
    else if (!test.flags[i].starts_with("--format="))
      arguments.push_back(test.flags[i]);
  }
  // A test of another pass is to show what that pass does, and most are so small that the optimizer would leave
  // nothing.
  if (format == "wgsl" && test.input.parent_path().filename() != "wgsl-optimized")
    arguments.emplace_back("--no-optimize");
  arguments.insert(arguments.end(), {test.input.filename().string(), "-o", (outputs / (prefix + format)).string()});

  const std::vector<llvm::StringRef> words(arguments.begin(), arguments.end());
  const llvm::StringRef nowhere = "";
  std::string failure;
  Invocation result;
  result.status = llvm::sys::ExecuteAndWait(command, words, {}, {nowhere, nowhere, llvm::StringRef(log)},
                                            kTimeoutSeconds, 0, &failure);
  result.errors = readFile(log) + failure;
  eraseAll(result.errors, (outputs / "").string());
  for (const fs::directory_entry& entry : fs::directory_iterator(outputs)) {
    const std::string name = entry.path().filename().string();
    result.files[name.starts_with(prefix) ? name.substr(prefix.size()) : name] = readFile(entry.path());
  }
  return result;
}

/// The lowest Vulkan that takes a module with this version word.
const char* vulkanFor(uint32_t version) {
  switch ((version >> 8) & 0xff) {
  case 0: return "vulkan1.0";
  case 1:
  case 2:
  case 3: return "vulkan1.1";
  case 4: return "vulkan1.1spv1.4";
  case 5: return "vulkan1.2";
  default: return "vulkan1.3";
  }
}

/// spirv-val's complaint, or nothing.
std::string validate(const GoldenCase& test, const std::string& bytes) {
  std::vector<uint32_t> words(bytes.size() / sizeof(uint32_t));
  if (words.size() < 2)
    return "the command wrote no binary";
  std::memcpy(words.data(), bytes.data(), words.size() * sizeof(uint32_t));

  const std::string envName =
      test.validationEnv.empty() ? test.flagValue("--target-env").value_or(vulkanFor(words[1])) : test.validationEnv;
  spv_target_env env = SPV_ENV_UNIVERSAL_1_0;
  if (!spvParseTargetEnv(envName.c_str(), &env))
    return "unknown environment " + envName;

  std::string complaint;
  spvtools::SpirvTools tools(env);
  tools.SetMessageConsumer(
      [&](spv_message_level_t, const char*, const spv_position_t&, const char* message) { complaint += message; });
  spvtools::ValidatorOptions options;
  options.SetScalarBlockLayout(test.hasFlag("--scalar-block-layout"));
  return tools.Validate(words.data(), words.size(), options) ? "" : "for " + envName + ": " + complaint;
}

} // namespace

GoldenResult runGolden(const std::string& command, const GoldenCase& test, const std::vector<std::string>& formats) {
  fs::current_path(test.input.parent_path());
  GoldenResult result;
  std::string errors;
  for (const std::string& format : formats) {
    Invocation run = invoke(command, test, format);
    if (run.status != test.exitStatus) {
      result.faults.push_back("exit status " + std::to_string(run.status) + ", expected " +
                              std::to_string(test.exitStatus) + "\n" + run.errors);
      continue;
    }
    // A warning that both formats give is recorded once.
    if (run.errors != errors)
      errors += run.errors;
    result.outputs.merge(run.files);

    if (format == "spvasm" && run.status == 0 && test.validate) {
      const std::string complaint = validate(test, invoke(command, test, "spv").files["spv"]);
      if (!complaint.empty())
        result.faults.push_back("the output fails spirv-val " + complaint);
    }
  }
  if (!errors.empty())
    result.outputs["txt"] = errors;
  return result;
}

} // namespace weave::test
