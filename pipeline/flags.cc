#include "pipeline/flags.h"

#include "pipeline/pass_table.h"

namespace weave::pipeline {

llvm::Error parseFlags(llvm::ArrayRef<std::string> flags, Options& options) {
  for (llvm::StringRef flag : flags) {
    if (flag == "--wgsl-target=wgpu") {
      options.wgsl.target = ir::WgslTarget::Wgpu;
      continue;
    }
    if (flag == "--print-all") {
      options.printAll = true;
      continue;
    }
    llvm::StringRef rest = flag;
    if (!rest.consume_front("--pass="))
      rest.consume_front("--");
    const auto [name, value] = rest.split('=');
    const PassInfo* pass = findPass(name);
    if (!pass)
      return ir::error("unknown flag `" + flag + "`");
    options.steps.push_back({pass, value.str()});
  }
  return llvm::Error::success();
}

bool takesValue(std::string_view flag) { return flag == "-o" || flag == "--format" || flag == "--out-dir" || flag == "-j"; }

std::string describeFlags() { return {}; }

} // namespace weave::pipeline
