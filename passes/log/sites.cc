#include "passes/log/sites.h"

#include "ir/builder.h"
#include "ir/constants.h"
#include "ir/debug/records.h"
#include "ir/types.h"
#include "passes/log/format_string.h"
#include "passes/rust_gpu/lower_abort.h"
#include "passes/rust_gpu/panic_text.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace weave::passes {
namespace {

using namespace ir;
using host::LogFrame;
using host::LogSite;
using Kind = LogSite::Kind;

/// A site as its instruction gives it.
struct RawSite {
  Kind kind = Kind::Print;
  std::string format;
  std::vector<Id> arguments;
  std::vector<LogFrame> frames;
  /// It is rust-gpu's translation of a `panic!`, or one of its own aborts.
  bool isRusts = false;
};

std::vector<LogFrame> framesOf(const Module& module, Frames& frames, const Inst& inst) {
  std::vector<LogFrame> result;
  for (Loc loc = inst.loc; loc != Loc::None && result.size() < kMaxPanicFrames; loc = module.locations[loc].inlinedAt) {
    const auto [span, function] = frames.innermost(loc, inst.function()->id());
    // A Rust panic counts display cells as rust-gpu does, but from 1.
    const Span& given = module.locations[loc].span;
    const bool isInCells = span.line && module.locations[given.file].columns == ColumnUnit::Cells;
    result.push_back({std::string(function), module.locations[span.file].name, span.line,
                      isInCells ? given.column + 1 : span.column});
  }
  return result;
}

/// The text in a constant array of integers, whose bytes are in little-endian order.
std::optional<std::string> constantText(const Module& module, const Inst& array) {
  const Id element = isArray(module, array.type) ? elementType(module, array.type) : 0;
  if (!module.def(element).is(Op::OpTypeInt))
    return std::nullopt;
  if (array.is(kOpConstantDataKHR)) {
    std::vector<uint32_t> words(array.operands().begin(), array.operands().end());
    words.push_back(0);
    return reinterpret_cast<const char*>(words.data());
  }
  if (!array.is(Op::OpConstantComposite) && !array.is(Op::OpCompositeConstruct))
    return std::nullopt;
  std::string text;
  for (const Id constituent : array.operands()) {
    const std::optional<uint64_t> bits = constantValue(module, constituent);
    if (!bits)
      return std::nullopt;
    for (uint32_t shift = 0; shift < bitWidth(module, element); shift += 8)
      text += static_cast<char>(*bits >> shift);
  }
  return text.substr(0, text.find('\0'));
}

/// glslang and Slang pass a struct of a format and its arguments. Any other message is shown as a list of its numbers.
void readAbortMessage(Module& module, Inst& abort, RawSite& site) {
  const Inst* message = &module.def(abort[1]);
  while (message->is(Op::OpCopyObject) || message->is(Op::OpCopyLogical))
    message = &module.def((*message)[0]);
  const bool isSpelledOut = message->is(Op::OpCompositeConstruct) || message->is(Op::OpConstantComposite);
  const bool isStruct = module.def(message->type).is(Op::OpTypeStruct);
  if (const auto text = constantText(module, isStruct && isSpelledOut ? module.def((*message)[0]) : *message)) {
    site.format = *text;
    if (isStruct)
      llvm::append_range(site.arguments, message->operands(1));
    return;
  }
  const uint32_t count =
      isStruct || isArray(module, message->type) ? elementCount(module, message->type).value_or(0) : 0;
  std::vector<Id> parts = {message->id};
  if (count) {
    parts.clear();
    for (uint32_t index = 0; index < std::min(count, host::LogTable::kMaxArgumentWords + 1); ++index)
      parts.push_back(Builder(module, abort).extract(message->id, {index}));
  }
  for (const Id part : parts) {
    const std::string conversion = conversionFor(module, module.typeOf(part));
    site.format += (site.format.empty() ? "" : ", ") + (conversion.empty() ? ".." : conversion);
    if (!conversion.empty())
      site.arguments.push_back(part);
  }
}

llvm::Expected<RawSite> readSite(Module& module, Frames& frames, Inst& inst) {
  RawSite site{.frames = framesOf(module, frames, inst)};
  if (inst.is(kOpAbortKHR)) {
    site.kind = Kind::Abort;
    readAbortMessage(module, inst, site);
    return site;
  }
  site.isRusts = rustOp(module, inst) == RustOp::Abort;
  const uint32_t formatIndex = site.isRusts ? 1 : 0;
  const std::optional<std::string_view> format = stringArgument(module, inst, formatIndex);
  if (!format)
    return error(inst, "the module is malformed: the format of a DebugPrintf must be a string");
  site.format = *format;
  llvm::append_range(site.arguments, inst.operands(kFirstArgument + formatIndex + 1));
  if (site.isRusts) {
    site.kind = stringArgument(module, inst, 0) == "panic" ? Kind::Panic : Kind::Abort;
  } else if (std::optional<ParsedPanic> panic = parsePanicText(*format)) {
    site.isRusts = true;
    site.kind = panic->isPanic ? Kind::Panic : Kind::Abort;
    site.format = std::move(panic->format);
    site.frames = std::move(panic->frames);
  }
  return site;
}

} // namespace

bool isLogSite(const Module& module, const Inst& inst) {
  return isAbort(module, inst) || module.extSet(inst) == ExtSet::DebugPrintf;
}

llvm::Expected<DescribedSite> describeSite(Module& module, Frames& frames, Inst& inst) {
  llvm::Expected<RawSite> raw = readSite(module, frames, inst);
  if (!raw)
    return raw.takeError();
  llvm::Expected<FormattedMessage> formatted = matchFormat(module, inst, raw->format, raw->arguments);
  if (!formatted)
    return formatted.takeError();
  if (raw->isRusts) {
    // rust-gpu writes `%f` for a `{}` of a float.
    for (auto& piece : formatted->message)
      if (auto* value = std::get_if<host::LogValue>(&piece); value && value->conversion == 'f')
        value->conversion = 'r';
  } else if (formatted->ignored) {
    module.warnings.push_back(warning(inst, "the format takes " +
                                                llvm::Twine(raw->arguments.size() - formatted->ignored) + " of the " +
                                                llvm::Twine(raw->arguments.size()) + " arguments, and ignores the rest")
                                  .note("the format is `" + llvm::StringRef(raw->format).trim('\n') + "`"));
  }
  return DescribedSite{{.kind = raw->kind, .message = std::move(formatted->message), .frames = std::move(raw->frames)},
                       std::move(formatted->arguments)};
}

} // namespace weave::passes
