#include "report/log_reader.h"

#include "ir/io/input.h"
#include "report/text.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <optional>

namespace weave::report {
namespace {

using llvm::StringRef;

constexpr llvm::StringLiteral kCorner = "┌─";
constexpr llvm::StringLiteral kBar = "│";

constexpr std::pair<llvm::StringLiteral, Severity> kSeverities[] = {
    {"error:", Severity::Error}, {"warning:", Severity::Warning}, {"note:", Severity::Note}, {"info:", Severity::Note}};

/// Removes the control sequences that colour text.
std::string withoutColor(StringRef text) {
  std::string plain;
  while (!text.empty()) {
    const auto [before, after] = text.split("\x1b[");
    plain += before;
    text = after.drop_while([](char c) { return c >= ' ' && c < '@'; }).substr(1);
  }
  return plain;
}

std::vector<StringRef> splitLines(StringRef text) {
  std::vector<StringRef> lines;
  for (const StringRef line : llvm::split(text, '\n')) {
    // A panic in `unwrap` and a JSON log print a whole message as one quoted string.
    if (line.contains(kCorner))
      llvm::append_range(lines, llvm::split(line, "\\n"));
    else
      lines.push_back(line);
  }
  return lines;
}

/// Removes `:LINE:COLUMN` from the end of `text`.
std::optional<WgslPosition> takePosition(StringRef& text) {
  WgslPosition position;
  for (uint32_t* field : {&position.column, &position.line}) {
    const StringRef rest = text.rtrim("0123456789");
    if (text.substr(rest.size()).getAsInteger(10, *field) || rest.take_back() != ":")
      return std::nullopt;
    text = rest.drop_back();
  }
  return position.line ? std::optional(position) : std::nullopt;
}

/// A log may also hold the messages of a compiler for another language, and times such as `2025-01-02T12:30:45`.
bool mayBeWgsl(StringRef name) {
  if (!name.empty() && name.ltrim("[0123456789-T").empty())
    return false;
  const StringRef extension = name.rsplit('.').second;
  return extension.empty() || extension.equals_insensitive("wgsl") || !llvm::all_of(extension, llvm::isAlpha);
}

std::optional<LogMessage> readTintMessage(StringRef line) {
  for (size_t space = line.find(' '); space != StringRef::npos; space = line.find(' ', space + 1)) {
    for (const auto& [label, severity] : kSeverities) {
      StringRef text = line.substr(space + 1);
      StringRef before = line.take_front(space);
      if (!text.consume_front(label))
        continue;
      before.consume_back(":");
      const std::optional<WgslPosition> position = takePosition(before);
      if (!position)
        continue;
      const StringRef name = before.substr(before.find_last_of(" \"'") + 1);
      if (!mayBeWgsl(name))
        return std::nullopt;
      return LogMessage{severity, text.trim().str(), {}, name.str(), {*position}};
    }
  }
  return std::nullopt;
}

/// Reads the lines below naga's `┌─`, which quote the WGSL and label parts of it:
///
///   7 │ ╭ fn f() {
///   8 │ │   let a = b + c;
///     │ │           ^^^^^ naga::ir::Expression [3]
///     │ ╰─^ naga::ir::Function [0]
///     = Expression [3] is invalid
class SnippetReader {
public:
  explicit SnippetReader(LogMessage& message) : message_(message) {}

  /// False for the first line that is not part of the snippet.
  bool read(StringRef line) {
    StringRef note = line.ltrim();
    if (note.consume_front("= ")) {
      message_.notes.push_back(note.trim().str());
      return true;
    }
    const size_t bar = line.find(kBar);
    if (bar == StringRef::npos)
      return line.contains("·");
    const StringRef margin = line.take_front(bar).rtrim();
    const StringRef body = line.substr(bar + kBar.size());
    if (margin.substr(margin.rtrim("0123456789").size()).getAsInteger(10, number_))
      readLabels(body);
    else
      readQuote(body);
    return true;
  }

  /// The heading has the position of the first label. If that one spans a whole function or block, another says more.
  void finish() {
    if (headingIsBroad_)
      std::ranges::rotate(message_.positions, message_.positions.begin() + 1);
  }

private:
  void readQuote(StringRef body) {
    quotedLine_ = number_;
    // WGSL is ASCII, so what precedes it is the margin of the labels that span lines.
    const size_t code = asciiTailStart(body);
    if (code > 0)
      margin_ = std::max(margin_, characterCount(body.take_front(code)) + 1);
    headingIsBroad_ |= quotedLine_ == message_.positions.front().line && body.contains("╭");
  }

  static size_t asciiTailStart(StringRef text) {
    size_t end = text.size();
    while (end > 0 && llvm::isASCII(text[end - 1]))
      --end;
    return end;
  }

  void readLabels(StringRef body) {
    const bool onHeadingLine = quotedLine_ == message_.positions.front().line;
    const size_t caret = body.find('^');
    const StringRef label = body.substr(asciiTailStart(body)).ltrim(" ^-'").rtrim();
    const bool namesHandle = label.contains("naga::");
    if (!label.empty() && !namesHandle)
      message_.notes.push_back(label.str());
    if (body.contains("╭") || body.contains("╰")) {
      headingIsBroad_ |= onHeadingLine && body.contains("╭");
      margin_ = std::max<size_t>(margin_, 3);
    } else if (namesHandle && label.contains("::Function ")) {
      headingIsBroad_ |= onHeadingLine;
    } else if (caret != StringRef::npos && quotedLine_) {
      const size_t cells = characterCount(body.take_front(caret));
      message_.positions.push_back({quotedLine_, static_cast<uint32_t>(std::max(cells, margin_) - margin_ + 1)});
    }
  }

  LogMessage& message_;
  uint32_t number_ = 0;
  uint32_t quotedLine_ = 0;
  /// How many characters lie between the bar and the quoted code.
  size_t margin_ = 1;
  bool headingIsBroad_ = false;
};

/// `title` is the line before the corner, such as "Shader 'blur' parsing error: expected `;`".
void readNagaTitle(StringRef title, LogMessage& message) {
  size_t first = StringRef::npos;
  message.text = title.trim().str();
  for (const auto& [label, severity] : kSeverities) {
    if (const size_t at = title.find(label); at < first) {
      first = at;
      message.severity = severity;
      if (const StringRef text = title.substr(at + label.size()).trim(); !text.empty())
        message.text = text.str();
    }
  }
}

/// Removes the message from the start of `lines`, whose first has the corner.
std::optional<LogMessage> takeNagaMessage(StringRef title, llvm::ArrayRef<StringRef>& lines) {
  auto [before, place] = lines.front().split(kCorner);
  lines = lines.drop_front();
  place = place.split(kBar).first.trim();
  const std::optional<WgslPosition> position = takePosition(place);
  if (!position)
    return std::nullopt;
  LogMessage message{.shader = place.str(), .positions = {*position}};
  readNagaTitle(before.contains("error:") ? before : title, message);
  SnippetReader snippet(message);
  while (!lines.empty() && !lines.front().contains(kCorner) && snippet.read(lines.front()))
    lines = lines.drop_front();
  snippet.finish();
  return message;
}

} // namespace

std::vector<LogMessage> readLog(std::string_view bytes) {
  const std::string text = withoutColor(ir::decodeText(bytes));
  const std::vector<StringRef> lines = splitLines(text);
  std::vector<LogMessage> messages;
  StringRef title;
  for (llvm::ArrayRef<StringRef> rest = lines; !rest.empty();) {
    const StringRef line = rest.front();
    std::optional<LogMessage> message;
    if (line.contains(kCorner)) {
      message = takeNagaMessage(title, rest);
    } else {
      message = readTintMessage(line);
      rest = rest.drop_front();
    }
    if (message) {
      if (message->text.empty())
        message->text = "the log has a message for this place, without text";
      messages.push_back(std::move(*message));
    }
    if (!line.trim().empty())
      title = message ? "" : line;
  }
  return messages;
}

} // namespace weave::report
