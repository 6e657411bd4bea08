#include "passes/rust_gpu/panic_text.h"

#include "ir/debug/records.h"

#include <llvm/ADT/StringExtras.h>

namespace weave::passes {
namespace {

using namespace ir;
using llvm::StringRef;

std::string replaced(StringRef text, StringRef from, StringRef to) {
  llvm::SmallVector<StringRef, 4> parts;
  text.split(parts, from);
  return llvm::join(parts, to);
}

std::string literal(std::string_view text) { return replaced(text, "%", "%%"); }

std::string place(const Module& module, const Span& span) {
  return literal(module.locations[span.file].name) + ":" + std::to_string(span.line) + ":" +
         std::to_string(span.column);
}

/// Reads `FILE:LINE:COLUMN` into `frame`, which stays as it is if `text` is something else.
void readPlace(StringRef text, host::LogFrame& frame) {
  const auto [fileAndLine, columnText] = text.rsplit(':');
  const auto [file, lineText] = fileAndLine.rsplit(':');
  uint32_t line = 0;
  uint32_t column = 0;
  if (!lineText.getAsInteger(10, line) && !columnText.getAsInteger(10, column))
    frame = {frame.function, replaced(file, "%%", "%"), line, column};
}

} // namespace

std::string panicText(const Module& module, Frames& frames, const Inst& abort, std::string_view entryPoint) {
  const std::string_view kind = stringArgument(module, abort, 0).value_or("panic");
  Frame frame = frames.innermost(abort.loc);
  // "aborten" is rust-gpu's spelling, which filters on its logs expect.
  std::string text = "\n[Rust " + (kind == "panic" ? "panicked" : literal(kind) + "en");
  if (frame.span.line)
    text += " at " + place(module, frame.span);
  text += "]\n " + replaced(stringArgument(module, abort, 1).value_or(""), "\n", "\n ");

  std::string_view link = "in ";
  Loc call = module.locations[abort.loc].inlinedAt;
  for (size_t depth = 0; call != Loc::None && depth < kMaxPanicFrames; ++depth) {
    text.append("\n      ").append(link).append(literal(frame.function));
    frame = frames.innermost(call);
    if (frame.span.line)
      text += "\n        called at " + place(module, frame.span);
    link = frame.span.line ? "by " : "called by ";
    call = module.locations[call].inlinedAt;
  }
  if (call != Loc::None)
    text += "\n      ...";
  return text.append("\n      ").append(link).append(literal(entryPoint)).append("()\n");
}

std::optional<ParsedPanic> parsePanicText(std::string_view text) {
  StringRef rest = text;
  if (!rest.consume_front("\n[Rust ") || !rest.consume_back(")\n"))
    return std::nullopt;
  const auto [heading, body] = rest.split("]\n ");
  // The last, since a line of the message may look the same.
  const size_t backtraceStart = body.rfind("\n      in ");
  if (backtraceStart == StringRef::npos)
    return std::nullopt;
  const auto [verb, place] = heading.split(" at ");
  ParsedPanic panic{verb == "panicked", replaced(body.take_front(backtraceStart), "\n ", "\n"), {{}}};
  readPlace(place, panic.frames.back());
  for (StringRef line : llvm::split(body.drop_front(backtraceStart + 1), '\n')) {
    line = line.ltrim(' ');
    if (line.consume_front("called at "))
      readPlace(line, panic.frames.emplace_back());
    else if (line.consume_front("called by "))
      panic.frames.push_back({.function = replaced(line, "%%", "%")});
    else if (line.consume_front("in ") || line.consume_front("by "))
      panic.frames.back().function = replaced(line, "%%", "%");
  }
  std::string& entryPoint = panic.frames.back().function;
  entryPoint = entryPoint.substr(0, entryPoint.find('('));
  return panic;
}

} // namespace weave::passes
