#include "bridge/bridge.h"

#include <spirv-tools/optimizer.hpp>

#include <sstream>

namespace weave::bridge {
namespace {

spvtools::MessageConsumer recordIn(Reply& reply) {
  return [&reply](spv_message_level_t level, const char*, const spv_position_t& position, const char* message) {
    if (level == SPV_MSG_WARNING) {
      reply.warnings.emplace_back(message);
    } else if (level <= SPV_MSG_ERROR && reply.problem.empty()) {
      reply.problem = message;
      reply.line = position.line;
      reply.instruction = position.index;
    }
  };
}

/// SPIRV-Tools' class cannot be copied safely, so it is filled in place.
void configure(spvtools::ValidatorOptions& validator, const Switches& switches) {
  validator.SetBeforeHlslLegalization(switches.beforeHlslLegalization);
  validator.SetRelaxBlockLayout(switches.relaxBlockLayout);
  validator.SetRelaxLogicalPointer(switches.relaxLogicalPointer || switches.beforeHlslLegalization);
  validator.SetRelaxStructStore(switches.relaxStructStore);
  validator.SetScalarBlockLayout(switches.scalarBlockLayout);
  validator.SetSkipBlockLayout(switches.skipBlockLayout);
  validator.SetUniformBufferStandardLayout(switches.uniformBufferStandardLayout);
  validator.SetWorkgroupScalarBlockLayout(switches.workgroupScalarBlockLayout);
}

bool runCoreTool(const Job& job, spv_target_env env, Reply& reply) {
  spvtools::SpirvTools tools(env);
  tools.SetMessageConsumer(recordIn(reply));
  if (job.task == Task::Assemble)
    return tools.Assemble(job.text.data(), job.text.size(), &reply.words,
                          SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS);
  if (job.task == Task::Disassemble)
    return tools.Disassemble(job.words.data(), job.words.size(), &reply.text,
                             SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES | SPV_BINARY_TO_TEXT_OPTION_INDENT);
  spvtools::ValidatorOptions validator;
  configure(validator, job.switches);
  return tools.Validate(job.words.data(), job.words.size(), validator);
}

template <class Optimizer>
bool registerPasses(Optimizer& optimizer, const Job& job, Reply& reply) {
  const std::vector<std::string> flags(job.flags.begin(), job.flags.end());
  if constexpr (requires { optimizer.RegisterPassesFromFlags(flags, true); }) {
    return optimizer.RegisterPassesFromFlags(flags, job.switches.preserveInterface);
  } else {
    if (job.switches.preserveInterface)
      reply.problem = "the linked version lacks --preserve-interface";
    return !job.switches.preserveInterface && optimizer.RegisterPassesFromFlags(flags);
  }
}

// spirv-opt's time report is not used: it reads the name of a pass that it has freed (SPIRV-Tools 2026.2).
bool runOptimizer(const Job& job, spv_target_env env, Reply& reply) {
  spvtools::Optimizer optimizer(env);
  optimizer.SetMessageConsumer(recordIn(reply));
  if (job.task == Task::CheckFlag)
    return optimizer.RegisterPassFromFlag(std::string(job.text));
  if (!registerPasses(optimizer, job, reply))
    return false;
  std::ostringstream printed;
  optimizer.SetValidateAfterAll(job.validateAfterAll).SetPrintAll(job.printAll ? &printed : nullptr);

  spvtools::ValidatorOptions validator;
  configure(validator, job.switches);
  spvtools::OptimizerOptions options;
  options.set_run_validator(!job.switches.skipValidation);
  options.set_validator_options(validator);
  options.set_preserve_bindings(job.switches.preserveBindings);
  options.set_preserve_spec_constants(job.switches.preserveSpecConstants);
  const bool succeeded = optimizer.Run(job.words.data(), job.words.size(), &reply.words, options);
  reply.text = std::move(printed).str();
  return succeeded;
}

bool dispatch(const Job& job, Reply& reply) {
  spv_target_env env{};
  if (!spvParseTargetEnv(std::string(job.env).c_str(), &env))
    return false;
  switch (job.task) {
  case Task::CheckEnv: return true;
  case Task::Optimize:
  case Task::CheckFlag: return runOptimizer(job, env, reply);
  default: return runCoreTool(job, env, reply);
  }
}

} // namespace

void run(const Job& job, Reply& reply) noexcept {
  try {
    reply.outcome = dispatch(job, reply) ? Outcome::Done : Outcome::Failed;
  } catch (const std::bad_alloc&) {
    reply.outcome = Outcome::OutOfMemory;
  } catch (const std::exception&) {
    reply.outcome = Outcome::Failed;
  }
}

} // namespace weave::bridge
