#include "ir/spirv_tools.h"

#include "ir/infer_version.h"
#include "ir/instruction.h"
#include "ir/raw_words.h"

#include <llvm/ADT/StringRef.h>
#include <spirv-tools/libspirv.hpp>

namespace weave::ir {
namespace {

constexpr std::string_view kRustGpuPrefix = "Rust.rustc_codegen_spirv.";
/// Goes before that name. It is not what a user would put there, so taking it off again is safe.
constexpr std::string_view kDisguise = "NonSemantic.weave.";

/// Replaces `from` by `to` at the start of each import's name in assembly.
std::string renameImports(llvm::StringRef text, std::string_view from, std::string_view to) {
  constexpr std::string_view kOpcode = "OpExtInstImport";
  std::string result;
  for (size_t at = text.find(kOpcode); at != llvm::StringRef::npos; at = text.find(kOpcode)) {
    llvm::StringRef name = text.drop_front(at + kOpcode.size()).ltrim();
    const bool quoted = name.consume_front("\"");
    result.append(text.begin(), name.begin());
    if (quoted && name.consume_front(from))
      result += to;
    text = name;
  }
  return result.append(text.begin(), text.end());
}

/// The same in a binary.
std::vector<uint32_t> renameImports(Words binary, std::string_view from, std::string_view to) {
  std::vector<uint32_t> result;
  const uint32_t* copied = binary.begin();
  forEachRawInst(binary, [&](Op op, Words words) {
    if (op != Op::OpExtInstImport || !rawString(words, 1).starts_with(from))
      return;
    const std::string name = std::string(to).append(rawString(words, 1).substr(from.size()));
    result.insert(result.end(), copied, words.begin() - 1);
    result.insert(result.end(), {static_cast<uint32_t>((2 + wordCount(name)) << 16 | word(op)), words[0]});
    appendString(result, name);
    copied = words.end();
  });
  result.insert(result.end(), copied, binary.end());
  return result;
}

std::string disguisedPrefix() { return std::string(kDisguise).append(kRustGpuPrefix); }

/// From the comments that the text opens with.
std::optional<uint32_t> declaredVersion(llvm::StringRef text) {
  for (text = text.ltrim(); text.consume_front(";"); text = text.split('\n').second.ltrim()) {
    llvm::StringRef line = text.split('\n').first.trim();
    if (uint8_t minor = 0; line.consume_front("Version: 1.") && !line.consumeInteger(10, minor))
      return version(1, minor);
  }
  return std::nullopt;
}

} // namespace

std::vector<uint32_t> disguiseRustGpuImport(Words words) {
  return renameImports(words, kRustGpuPrefix, disguisedPrefix());
}

llvm::Expected<std::vector<uint32_t>> assemble(std::string_view text) {
  spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
  std::string problem;
  tools.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t& at, const char* message) {
    constexpr size_t kLongest = 200;
    problem = "line " + std::to_string(at.line + 1) + ": " + std::string(message).substr(0, kLongest);
  });
  std::vector<uint32_t> words;
  if (!tools.Assemble(renameImports(llvm::StringRef(text), kRustGpuPrefix, disguisedPrefix()), &words,
                      SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS))
    return error("the input is neither a SPIR-V binary nor valid SPIR-V assembly").note(problem);
  const std::optional<uint32_t> declared = declaredVersion(text);
  words[1] = declared ? *declared : inferVersion(words);
  return renameImports(Words(words), disguisedPrefix(), kRustGpuPrefix);
}

llvm::Expected<std::string> disassemble(Words words) {
  spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
  std::string problem;
  tools.SetMessageConsumer(
      [&](spv_message_level_t, const char*, const spv_position_t&, const char* message) { problem = message; });
  std::string text;
  if (!tools.Disassemble(disguiseRustGpuImport(words), &text,
                         SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES | SPV_BINARY_TO_TEXT_OPTION_INDENT))
    return error("the module cannot be disassembled").note(problem);
  return renameImports(llvm::StringRef(text), disguisedPrefix(), kRustGpuPrefix);
}

} // namespace weave::ir
