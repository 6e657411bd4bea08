#include "wgsl/let_names.h"

#include <llvm/ADT/StringExtras.h>

namespace weave::wgsl {
namespace {

using ir::Loc;
using llvm::StringRef;

/// Bounds the work for each value where calls are inlined very deeply, or where a whole file is on one line.
constexpr uint32_t kMaxFrames = 16;
constexpr size_t kMaxLineLength = 512;

bool isInWord(char character) { return llvm::isAlnum(character) || character == '_'; }

/// The name in `let name =` or `let mut name: Type =`, if `text` is all of that.
StringRef boundName(StringRef text) {
  text = text.trim();
  if (!text.consume_front("let ") || !text.consume_back("=") || text.contains('='))
    return {};
  text.consume_front("mut ");
  const StringRef name = text.take_while(isInWord);
  const StringRef rest = text.drop_front(name.size()).ltrim();
  return rest.empty() || (rest.starts_with(":") && !rest.starts_with("::")) ? name : StringRef();
}

bool callsMethod(StringRef text) {
  for (size_t dot = text.find('.'); dot != StringRef::npos; dot = text.find('.', dot + 1))
    if (text.drop_front(dot + 1).drop_while(isInWord).starts_with("("))
      return true;
  return false;
}

/// The name of the `let` whose initializer is `span`, which is in bytes.
StringRef nameAt(ir::Frames& frames, const ir::Span& span, bool isArithmetic) {
  const StringRef line = frames.lineText(span.file, span.line).value_or("");
  if (span.column == 0 || line.size() > kMaxLineLength)
    return {};
  const StringRef name = boundName(line.take_front(span.column - 1));
  if (name.empty())
    return {};
  if (span.endLine && span.endColumn) {
    const StringRef last = frames.lineText(span.file, span.endLine).value_or("");
    return last.substr(span.endColumn - 1).starts_with(";") ? name : StringRef();
  }
  // A method's receiver starts where the call does, and only an end could tell the two apart. Arithmetic is a
  // receiver only in parentheses.
  const StringRef initializer = line.substr(span.column - 1);
  const bool mayBeReceiver = callsMethod(initializer) && (!isArithmetic || initializer.starts_with("("));
  return initializer.contains(';') && !mayBeReceiver ? name : StringRef();
}

/// Whether `loc`, or a call that it was inlined into, starts on the lines of `span`.
bool isWithin(const ir::Module& module, Loc loc, const ir::Span& span) {
  for (uint32_t depth = 0; loc != Loc::None; loc = module.locations[loc].inlinedAt) {
    const ir::Span& own = module.locations[loc].span;
    if (++depth > kMaxFrames ||
        (own.file == span.file && own.line >= span.line && own.line <= std::max(span.line, span.endLine)))
      return true;
  }
  return false;
}

} // namespace

std::string_view findLetName(const ir::Module& module, ir::Frames& frames, const ir::Inst& value, Loc used) {
  const bool isArithmetic = ir::isBetween(value.op, ir::Op::OpIAdd, ir::Op::OpFMod);
  Loc defined = value.loc;
  // What a call returns is also the value of the call, so the outermost `let` that the value leaves has the last word.
  std::string_view name;
  for (uint32_t depth = 0; defined != Loc::None && depth < kMaxFrames; ++depth) {
    const ir::Location location = module.locations[defined];
    if (isWithin(module, used, location.span))
      break;
    if (location.span.line && StringRef(module.locations[location.span.file].name).ends_with(".rs"))
      if (const StringRef found = nameAt(frames, frames.inBytes(location.span), isArithmetic && depth == 0);
          !found.empty())
        name = {found.data(), found.size()};
    defined = location.inlinedAt;
  }
  return name;
}

} // namespace weave::wgsl
