#include "passes/rust_gpu/panic_text.h"

#include "ir/debug/records.h"

namespace weave::passes {
namespace {

using namespace ir;

/// Of a longer backtrace, the innermost frames are printed.
constexpr size_t kMaxFrames = 100;

std::string replaced(std::string_view text, char from, std::string_view to) {
  std::string result;
  for (const char character : text)
    result += character == from ? to : std::string_view(&character, 1);
  return result;
}

std::string literal(std::string_view text) { return replaced(text, '%', "%%"); }

std::string place(const Module& module, const Span& span) {
  return literal(module.locations[span.file].name) + ":" + std::to_string(span.line) + ":" +
         std::to_string(span.column);
}

} // namespace

std::string panicText(const Module& module, Frames& frames, const Inst& abort, std::string_view entryPoint) {
  const std::string_view kind = stringArgument(module, abort, 0).value_or("panic");
  Frame frame = frames.innermost(abort.loc);
  // "aborten" is rust-gpu's spelling, which filters on its logs expect.
  std::string text = "\n[Rust " + (kind == "panic" ? "panicked" : literal(kind) + "en");
  if (frame.span.line)
    text += " at " + place(module, frame.span);
  text += "]\n " + replaced(stringArgument(module, abort, 1).value_or(""), '\n', "\n ");

  std::string_view link = "in ";
  Loc call = module.locations[abort.loc].inlinedAt;
  for (size_t depth = 0; call != Loc::None && depth < kMaxFrames; ++depth) {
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

} // namespace weave::passes
