#include "report/json.h"

#include "ir/io/input.h"

namespace weave::report {
namespace {

bool nestsTooDeeply(std::string_view text) {
  constexpr int kMaxDepth = 64;
  int depth = 0;
  bool inString = false;
  for (size_t i = 0; i < text.size() && depth <= kMaxDepth; ++i) {
    const char c = text[i];
    if (c == '"')
      inString = !inString;
    else if (inString)
      i += c == '\\' ? 1 : 0;
    else
      depth += c == '[' || c == '{' ? 1 : c == ']' || c == '}' ? -1 : 0;
  }
  return depth > kMaxDepth;
}

} // namespace

llvm::Expected<llvm::json::Value> parseJson(std::string_view bytes,
                                            ir::Diagnostic (&refuse)(const llvm::Twine& reason)) {
  const std::string text = ir::decodeText(bytes);
  if (nestsTooDeeply(text))
    return refuse("it nests too deeply");
  llvm::Expected<llvm::json::Value> parsed = llvm::json::parse(text);
  if (!parsed)
    return refuse("it is not JSON").note(llvm::toString(parsed.takeError()));
  return parsed;
}

} // namespace weave::report
