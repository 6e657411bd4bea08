#include "ir/spirv_tools.h"

#include <spirv-tools/libspirv.hpp>

namespace weave::ir {

llvm::Expected<std::vector<uint32_t>> assemble(std::string_view text) {
  spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
  std::string problem;
  tools.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t& at, const char* message) {
    problem = "line " + std::to_string(at.line + 1) + ": " + message;
  });
  std::vector<uint32_t> words;
  if (!tools.Assemble(text.data(), text.size(), &words, SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS))
    return error("the input is neither a SPIR-V binary nor valid SPIR-V assembly").note(problem);
  constexpr std::string_view kVersion = "; Version: 1.";
  const size_t at = text.find(kVersion);
  words[1] = version(1, at < text.size() - kVersion.size() ? text[at + kVersion.size()] - '0' : 3);
  return words;
}

llvm::Expected<std::string> disassemble(Words words) {
  spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
  std::string problem;
  tools.SetMessageConsumer(
      [&](spv_message_level_t, const char*, const spv_position_t&, const char* message) { problem = message; });
  std::string text;
  if (!tools.Disassemble(words.data(), words.size(), &text,
                         SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES | SPV_BINARY_TO_TEXT_OPTION_INDENT))
    return error("the module cannot be disassembled").note(problem);
  return text;
}

} // namespace weave::ir
