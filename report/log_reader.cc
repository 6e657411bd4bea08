#include "report/log_reader.h"

#include "ir/io/input.h"
#include "report/compilation_info.h"
#include "report/text.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <optional>

namespace weave::report {
namespace {

using llvm::StringRef;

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

/// naga draws with box characters or with ASCII. On the way to a log, a wrong code page may make each box character
/// three others, or a question mark.
bool isStroke(char c) { return !llvm::isASCII(c) || c == '|' || c == '/' || c == '\\' || c == '?'; }

/// Reads the lines below naga's heading, which quote the WGSL and label parts of it:
///
///     │
///   7 │ ╭ fn f() {
///   8 │ │   let a = b + c;
///     │ │           ^^^^^ naga::ir::Expression [3]
///     │ ╰─^ naga::ir::Function [0]
///     = Expression [3] is invalid
class SnippetReader {
public:
  explicit SnippetReader(LogMessage& message) : message_(message) {}

  /// Takes the next line of the log. False for the first line that is not part of the snippet.
  bool read(StringRef line) {
    if (border_.empty())
      return readBorder(line.rtrim());
    StringRef note = line.ltrim();
    if (note.consume_front("= ")) {
      message_.notes.push_back(note.trim().str());
      return true;
    }
    for (size_t skipped = 0; skipped < bordersInPrefix_; ++skipped)
      line = line.split(border_).second;
    const auto [gutter, body] = line.split(border_);
    // Where lines are left out, a dot stands in place of the border.
    if (gutter.size() == line.size())
      return !line.trim().empty() && (line.rtrim().back() == '.' || isStroke(line.rtrim().back()));
    const StringRef number = gutter.rtrim().substr(gutter.rtrim().find_last_not_of("0123456789") + 1);
    // The time in a log's prefix may end in digits too, but further from the border.
    if (gutter.size() - gutter.rtrim().size() == 1 && llvm::to_integer(number, quotedLine_, 10))
      readQuote(body);
    else
      readLabels(body);
    return true;
  }

  /// The heading has the position of the first label. If that one spans a whole function or block, another says more.
  void finish() {
    if (headingIsBroad_)
      std::ranges::rotate(message_.positions, message_.positions.begin() + 1);
  }

private:
  /// The first line holds the border alone, and so shows how this log draws it.
  bool readBorder(StringRef line) {
    const StringRef border = line.substr(line.rfind(' ') + 1);
    if (border.empty() || !llvm::all_of(border, isStroke))
      return false;
    border_ = border;
    bordersInPrefix_ = line.count(border) - 1;
    return true;
  }

  /// How many cells naga gave to spaces and strokes.
  size_t cells(StringRef drawing) const {
    const size_t spaces = drawing.count(' ');
    return spaces + (characterCount(drawing) - spaces) / characterCount(border_);
  }

  bool isOnHeadingLine() const { return quotedLine_ == message_.positions.front().line; }

  /// Measures the margin before a quoted line of code, in which the labels that span lines are drawn.
  void readQuote(StringRef body) {
    const StringRef drawing = body.split("//").first.take_while([](char c) { return c == ' ' || isStroke(c); }).rtrim();
    if (drawing.empty())
      return;
    margin_ = std::max(margin_, cells(drawing) + 1);
    headingIsBroad_ |= isOnHeadingLine();
  }

  void readLabels(StringRef body) {
    const StringRef label =
        body.drop_while([](char c) { return isStroke(c) || StringRef(" ^-'").contains(c); }).rtrim();
    const bool namesHandle = label.contains("naga::");
    if (!label.empty() && !namesHandle)
      message_.notes.push_back(label.str());
    const StringRef drawing = body.take_until([](char c) { return c == '^'; });
    if (drawing.empty() || drawing.size() == body.size() || !quotedLine_)
      return;
    // A label that spans lines is joined to the margin by a stroke.
    if (drawing.back() != ' ') {
      headingIsBroad_ |= isOnHeadingLine();
      margin_ = std::max<size_t>(margin_, 3);
    } else if (namesHandle && label.contains("::Function ")) {
      headingIsBroad_ |= isOnHeadingLine();
    } else {
      const size_t column = std::max(cells(drawing), margin_) - margin_ + 1;
      message_.positions.push_back({quotedLine_, static_cast<uint32_t>(column)});
    }
  }

  LogMessage& message_;
  StringRef border_;
  size_t bordersInPrefix_ = 0;
  uint32_t quotedLine_ = 0;
  /// How many cells lie between the border and the quoted code.
  size_t margin_ = 1;
  bool headingIsBroad_ = false;
};

/// `title` is such as "Shader 'blur' parsing error: expected `;`". False if it names no severity.
bool readTitle(StringRef title, LogMessage& message) {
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
  return first != StringRef::npos;
}

/// What naga draws before the name of a shader: `┌─`, `-->`, or what is left of them.
bool isPointer(StringRef word) { return word == "-->" || (word.size() > 1 && llvm::all_of(word, isStroke)); }

/// Reads naga's `┌─ NAME:LINE:COLUMN`, whose message is on the line before. A console that has joined the lines has the
/// message before it and the snippet after it.
std::optional<LogMessage> readHeading(StringRef title, StringRef line) {
  llvm::SmallVector<StringRef, 8> words;
  line.split(words, ' ', -1, false);
  const StringRef* pointer = nullptr;
  for (const StringRef& word : words) {
    StringRef name = word.rtrim();
    const std::optional<WgslPosition> position = takePosition(name);
    if (isPointer(word))
      pointer = &word;
    if (!position || (!pointer && &word != &words.back()))
      continue;
    if (pointer)
      name = StringRef(pointer->end(), name.end() - pointer->end()).trim();
    LogMessage message{.shader = name.str(), .positions = {*position}};
    const StringRef before = line.take_front((pointer ? pointer : &word)->begin() - line.begin());
    const bool titled = readTitle(before.contains("error:") ? before : title, message);
    // rustc draws the same arrow, and without one, only the name can show that the place is in WGSL.
    const bool boxed = pointer && *pointer != "-->" && !llvm::isASCII(pointer->front());
    if (boxed || (titled && mayBeWgsl(name) && (pointer || words.size() == 1)))
      return message;
    if (!name.take_back(5).equals_insensitive(".wgsl"))
      return std::nullopt;
    if (!titled)
      message = {.severity = Severity::Note, .shader = name.str(), .positions = {*position}};
    return message;
  }
  return std::nullopt;
}

std::vector<StringRef> splitLines(StringRef text) {
  std::vector<StringRef> lines;
  for (const StringRef line : llvm::split(text, '\n')) {
    // A panic in `unwrap` and a JSON log print a whole message as one quoted string.
    if (line.contains("\\n "))
      llvm::append_range(lines, llvm::split(line, "\\n"));
    else
      lines.push_back(line);
  }
  return lines;
}

void readPlainText(StringRef text, std::vector<LogMessage>& messages) {
  const std::vector<StringRef> lines = splitLines(text);
  StringRef title;
  for (llvm::ArrayRef<StringRef> rest = lines; !rest.empty();) {
    const StringRef line = rest.front();
    rest = rest.drop_front();
    std::optional<LogMessage> message = readTintMessage(line);
    if (!message && (message = readHeading(title, line))) {
      SnippetReader snippet(*message);
      rest = rest.drop_while([&](StringRef below) { return snippet.read(below); });
      snippet.finish();
    }
    if (!line.trim().empty())
      title = message ? "" : line;
    if (message)
      messages.push_back(std::move(*message));
  }
}

} // namespace

std::vector<LogMessage> readLog(std::string_view bytes) {
  const std::string text = withoutColor(ir::decodeText(bytes));
  std::vector<LogMessage> messages;
  std::string_view rest = text;
  while (std::optional<CompilationMessage> found = findCompilationMessage(rest)) {
    readPlainText(found->before, messages);
    rest = found->after;
    // Firefox's text is naga's whole report, which says more than its line and column.
    const size_t count = messages.size();
    readPlainText(found->message.text, messages);
    if (messages.size() == count)
      messages.push_back(std::move(found->message));
  }
  readPlainText(rest, messages);
  for (LogMessage& message : messages)
    if (message.text.empty())
      message.text = "the log names this place, with no message";
  return messages;
}

} // namespace weave::report
