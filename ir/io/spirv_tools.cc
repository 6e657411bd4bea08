#include "ir/io/spirv_tools.h"

#include "ir/instruction.h"
#include "ir/io/infer_version.h"
#include "ir/io/raw_words.h"

#include <llvm/ADT/StringRef.h>

#include <new>
#include <optional>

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

/// `binary`, with `to` in place of `from` at the start of each import's name.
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

/// The SPIR-V version that the comments at the top of the assembly name.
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

llvm::Expected<bridge::Reply> askSpirvTools(const bridge::Job& job) {
  bridge::Reply reply;
  bridge::run(job, reply);
  if (reply.outcome == bridge::Outcome::OutOfMemory)
    throw std::bad_alloc();
  if (reply.outcome == bridge::Outcome::NotLoaded)
    return error("cannot load SPIRV-Tools, which assembly, spirv-val and spirv-opt's passes need")
        .note(reply.problem)
        .help("keep the installation's `lib` folder beside the folder of the command");
  if (reply.outcome == bridge::Outcome::Absent)
    return error(job.task == bridge::Task::Assemble
                     ? "the input is not a SPIR-V binary, and SPIRV-Tools, which reads assembly, is absent from this "
                       "build"
                     : "SPIRV-Tools, which assembly, spirv-val and spirv-opt's passes need, is absent from this build")
        .help("run spirv-as, spirv-dis, spirv-val or spirv-opt yourself, or build spirv-weave from source");
  return reply;
}

llvm::Expected<std::vector<uint32_t>> assemble(std::string_view text) {
  constexpr size_t kLongestNote = 200;
  const std::string disguised = renameImports(llvm::StringRef(text), kRustGpuPrefix, disguisedPrefix());
  llvm::Expected<bridge::Reply> reply = askSpirvTools({.task = bridge::Task::Assemble, .text = disguised});
  if (!reply)
    return reply.takeError();
  if (!reply->done())
    return error("the input is neither a SPIR-V binary nor valid SPIR-V assembly")
        .note("line " + std::to_string(reply->line + 1) + ": " + reply->problem.substr(0, kLongestNote));
  const std::optional<uint32_t> declared = declaredVersion(text);
  reply->words[1] = declared ? *declared : inferVersion(reply->words);
  return renameImports(Words(reply->words), disguisedPrefix(), kRustGpuPrefix);
}

llvm::Expected<std::string> disassemble(Words words) {
  const std::vector<uint32_t> disguised = disguiseRustGpuImport(words);
  llvm::Expected<bridge::Reply> reply = askSpirvTools({.task = bridge::Task::Disassemble, .words = disguised});
  if (!reply)
    return reply.takeError();
  if (!reply->done())
    return error("the module cannot be disassembled").note(reply->problem);
  return renameImports(llvm::StringRef(reply->text), disguisedPrefix(), kRustGpuPrefix);
}

} // namespace weave::ir
