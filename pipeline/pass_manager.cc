#include "pipeline/pass_manager.h"

#include "ir/binary_writer.h"
#include "ir/decorations.h"
#include "ir/spirv_tools.h"
#include "ir/tidy.h"
#include "pipeline/pass_table.h"

#include <utility>

namespace weave::pipeline {

llvm::Error PassManager::flattenGroupsOnce() {
  return std::exchange(flattened_, true) ? llvm::Error::success() : ir::flattenDecorationGroups(module_);
}

llvm::Error PassManager::runPass(const PassInfo& pass, std::string_view argument) {
  if (llvm::Error failure = flattenGroupsOnce())
    return failure;
  if (options_.printAll && trace_) {
    auto words = ir::writeBinary(module_);
    auto text = words ? ir::disassemble(*words) : words.takeError();
    if (!text)
      return text.takeError();
    trace_("; IR before pass " + std::string(pass.name) + "\n" + *text + "\n");
  }
  if (llvm::Error failure = pass.run({module_, context_, argument}))
    return failure;
  ir::tidy(module_);
  return llvm::Error::success();
}

llvm::Error PassManager::runSteps() {
  for (const Step& step : options_.steps)
    if (llvm::Error failure = runPass(*step.pass, step.argument))
      return failure;
  return llvm::Error::success();
}

llvm::Error PassManager::runWgslRecipe() {
  if (llvm::Error failure = flattenGroupsOnce())
    return failure;
  std::optional<ir::Features> features;
  bool leftDeadCode = false;
  for (const PassInfo& pass : passTable()) {
    if (pass.stage == Stage::None)
      continue;
    if (pass.needed) {
      if (!features)
        features.emplace(module_);
      if (!pass.needed({module_, context_, *features}))
        continue;
    }
    if (llvm::Error failure = runPass(pass, {}))
      return failure;
    features.reset();
    leftDeadCode = pass.stage > Stage::Cleanup;
  }
  return leftDeadCode ? runPass(*findPass("remove-dead-code"), {}) : llvm::Error::success();
}

} // namespace weave::pipeline
