#include "report/compilation_info.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/JSON.h>

namespace weave::report {
namespace {

using llvm::StringRef;

/// Removes a string literal, in any of JavaScript's quotes, and returns its value.
std::optional<std::string> takeString(StringRef& text) {
  const char quote = text.front();
  std::string json = "\"";
  for (text = text.drop_front(); !text.empty() && text.front() != '\n'; text = text.drop_front()) {
    if (text.front() == quote) {
      text = text.drop_front();
      llvm::Expected<std::string> value = llvm::json::parse<std::string>(json + '"');
      return llvm::errorToBool(value.takeError()) ? json.substr(1) : std::move(*value);
    }
    const bool escaped = text.front() == '\\' && text.size() > 1;
    text = text.drop_front(escaped);
    if (text.front() == '"' || (escaped && text.front() != quote))
      json += '\\';
    json += text.front();
  }
  return std::nullopt;
}

/// Removes a key, or a value that is no object or array, with the white space around it.
std::optional<std::string> takeAtom(StringRef& text) {
  text = text.ltrim();
  std::optional<std::string> atom;
  if (!text.empty() && StringRef("\"'`").contains(text.front())) {
    atom = takeString(text);
  } else {
    atom = text.take_until([](char c) { return StringRef(":,{}[]\"'`\n").contains(c); }).rtrim().str();
    text = text.drop_front(atom->size());
  }
  text = text.ltrim();
  return atom;
}

/// Removes what follows a `{`: up to its `}`, or up to the first thing that an object of atoms cannot hold.
std::optional<LogMessage> takeMembers(StringRef& text) {
  LogMessage message{.positions = {WgslPosition()}};
  WgslPosition& position = message.positions.front();
  do {
    const std::optional<std::string> key = takeAtom(text);
    // A console ends a long object with an ellipsis.
    if (!key || !text.consume_front(":"))
      break;
    const std::optional<std::string> value = takeAtom(text);
    if (!value)
      return std::nullopt;
    if (*key == "lineNum")
      llvm::to_integer(*value, position.line, 10);
    else if (*key == "linePos")
      llvm::to_integer(*value, position.column, 10);
    else if (*key == "message")
      message.text = StringRef(*value).trim().str();
    else if (*key == "type")
      message.severity = *value == "warning" ? Severity::Warning : *value == "info" ? Severity::Note : Severity::Error;
  } while (text.consume_front(","));
  return text.consume_front("}") && position.line ? std::optional(std::move(message)) : std::nullopt;
}

} // namespace

std::optional<CompilationMessage> findCompilationMessage(std::string_view text) {
  StringRef rest = text;
  for (size_t brace = rest.find('{'); brace != StringRef::npos; brace = rest.find('{')) {
    const std::string_view before = text.substr(0, text.size() - rest.size() + brace);
    rest = rest.drop_front(brace + 1);
    if (std::optional<LogMessage> message = takeMembers(rest))
      return CompilationMessage{std::move(*message), before, rest};
  }
  return std::nullopt;
}

} // namespace weave::report
