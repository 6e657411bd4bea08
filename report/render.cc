#include "report/render.h"

#include "report/text.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/JSON.h>

#include <algorithm>

namespace weave::report {
namespace {

constexpr std::string_view kBold = "\x1b[1m";
constexpr std::string_view kBlue = "\x1b[1;34m";
constexpr std::string_view kReset = "\x1b[0m";

struct Level {
  const char* name;
  std::string_view color;
};

Level levelOf(Severity severity) {
  switch (severity) {
  case Severity::Error: return {"error", "\x1b[1;31m"};
  case Severity::Warning: return {"warning", "\x1b[1;33m"};
  default: return {"note", "\x1b[1;32m"};
  }
}

/// A column of `place.line` as rustc and editors count it: in characters.
size_t characterColumn(const Place& place, uint32_t column) {
  if (column == 0)
    return 0;
  const std::string_view before = std::string_view(place.text).substr(0, column - 1);
  return column - before.size() + characterCount(before);
}

std::string position(const Place& place) {
  std::string text = place.file;
  if (place.line)
    text += ":" + std::to_string(place.line);
  if (place.line && place.column)
    text += ":" + std::to_string(characterColumn(place, place.column));
  return text;
}

std::string inlinedInto(const Place& call) {
  std::string text = "inlined";
  if (!call.function.empty())
    text += " into `" + call.function + "`";
  return call.line ? text + " at " + position(call) : text;
}

const char* ownCodeTitle(const Diagnostic& diagnostic) {
  return diagnostic.ownCodeIsGuess ? "the nearest code of your own (a guess: no frame proves it)" : "in your own code";
}

/// A line of source, split around what is underlined.
struct Excerpt {
  std::string before, marked, after;
};

Excerpt excerpt(const Place& place) {
  constexpr size_t kContext = 100;
  const std::string_view line = place.text;
  const size_t start = std::min<size_t>(place.column ? place.column - 1 : line.find_first_not_of(" \t"), line.size());
  std::string_view after = line.substr(start);
  if (!place.column || place.endLine > place.line)
    after = line.substr(line.size());
  else if (place.endLine == place.line && place.endColumn > place.column)
    after = line.substr(std::min<size_t>(place.endColumn - 1, line.size()));
  else if (!after.empty())
    takeCharacter(after);

  const auto head = [](std::string_view text) {
    return text.size() <= kContext ? std::string(text)
                                   : std::string(text.substr(0, bytesOfUtf16(text, kContext - 3))) + "...";
  };
  std::string_view before = line.substr(0, start);
  const bool cut = before.size() > kContext;
  while (before.size() > kContext)
    takeCharacter(before);
  return {(cut ? "..." : "") + std::string(before), head(line.substr(start, line.size() - after.size() - start)),
          head(after)};
}

class Printer {
public:
  explicit Printer(bool color) : color_(color) {}

  std::string print(const Diagnostic& diagnostic) {
    const Place input{.file = diagnostic.input};
    const Place& place = diagnostic.frames.empty() ? input : diagnostic.frames.front();
    gutter_ = std::string(std::to_string(std::max(place.line, diagnostic.ownCode.line)).size(), ' ');

    title(levelOf(diagnostic.severity), diagnostic.message);
    snippet(levelOf(diagnostic.severity), place);
    for (size_t i = 1; i < diagnostic.frames.size(); ++i)
      footer("note", inlinedInto(diagnostic.frames[i]));
    for (const std::string& note : diagnostic.notes)
      footer("note", note);
    if (!diagnostic.help.empty())
      footer("help", diagnostic.help);
    if (diagnostic.ownCode.line) {
      title(levelOf(Severity::Note), ownCodeTitle(diagnostic));
      snippet(levelOf(Severity::Note), diagnostic.ownCode);
    }
    return std::move(out_);
  }

private:
  void write(std::string_view color, std::string_view text) {
    if (color_ && !color.empty())
      out_.append(color).append(text).append(kReset);
    else
      out_ += text;
  }

  /// Later lines are indented, so that none can pass for a diagnostic of its own.
  void paragraph(std::string_view color, llvm::StringRef text, size_t indent) {
    text = text.rtrim();
    for (size_t margin = 0; margin == 0 || !text.empty(); margin = indent) {
      const auto [line, rest] = text.split('\n');
      if (!line.rtrim().empty())
        write(color, std::string(margin, ' ') + printable(line.rtrim()));
      out_ += '\n';
      text = rest;
    }
  }

  void title(const Level& level, std::string_view message) {
    write(level.color, level.name);
    write(kBold, ": ");
    paragraph(kBold, message, std::string_view(level.name).size() + 2);
  }

  void snippet(const Level& level, const Place& place) {
    if (place.file.empty() && !place.line)
      return;
    write(kBlue, gutter_ + "--> ");
    out_ += printable(position(place)) + '\n';
    if (llvm::StringRef(place.text).trim().empty())
      return;
    const Excerpt parts = excerpt(place);
    const std::string number = std::to_string(place.line);
    write(kBlue, gutter_ + " |");
    out_ += '\n';
    write(kBlue, gutter_.substr(number.size()) + number + " | ");
    out_ += llvm::StringRef(printable(parts.before + parts.marked + parts.after)).rtrim();
    out_ += '\n';
    write(kBlue, gutter_ + " | ");
    out_.append(displayWidth(parts.before), ' ');
    write(level.color, std::string(std::max<size_t>(displayWidth(parts.marked), 1), '^'));
    out_ += '\n';
  }

  void footer(std::string_view label, std::string_view text) {
    write(kBlue, gutter_ + " = ");
    write(kBold, label);
    out_ += ": ";
    paragraph({}, text, gutter_.size() + label.size() + 5);
  }

  bool color_;
  std::string gutter_;
  std::string out_;
};

/// The keys are those of `rustc --error-format=json`, which editors already read.
class JsonPrinter {
public:
  explicit JsonPrinter(llvm::raw_ostream& out) : json_(out) {}

  void print(const Diagnostic& diagnostic) {
    json_.object([&] {
      json_.attribute("$message_type", "diagnostic");
      body(levelOf(diagnostic.severity).name, diagnostic.message,
           diagnostic.frames.empty() ? Place{} : diagnostic.frames.front());
      json_.attributeArray("children", [&] {
        for (size_t i = 1; i < diagnostic.frames.size(); ++i)
          child("note", inlinedInto(diagnostic.frames[i]), diagnostic.frames[i]);
        for (const std::string& note : diagnostic.notes)
          child("note", note, {});
        if (!diagnostic.help.empty())
          child("help", diagnostic.help, {});
        if (diagnostic.ownCode.line)
          child("note", ownCodeTitle(diagnostic), diagnostic.ownCode);
      });
      text("input", diagnostic.input);
      text("rendered", Printer(false).print(diagnostic));
    });
  }

private:
  void text(llvm::StringRef key, std::string_view value) {
    std::string quoted;
    appendJsonString(quoted, value);
    json_.attributeBegin(key);
    json_.rawValue(quoted);
    json_.attributeEnd();
  }

  void body(const char* level, std::string_view message, const Place& place) {
    text("message", message);
    json_.attribute("code", nullptr);
    json_.attribute("level", level);
    json_.attributeArray("spans", [&] {
      if (place.line)
        json_.object([&] { span(place); });
    });
  }

  void child(const char* level, std::string_view message, const Place& place) {
    json_.object([&] {
      body(level, message, place);
      json_.attributeArray("children", [] {});
    });
  }

  void span(const Place& place) {
    const int64_t start = std::max<size_t>(characterColumn(place, place.column), 1);
    const int64_t end = place.endLine > place.line    ? place.endColumn
                        : place.endLine == place.line ? characterColumn(place, place.endColumn)
                                                      : 0;
    text("file_name", place.file);
    json_.attribute("line_start", place.line);
    json_.attribute("line_end", std::max(place.line, place.endLine));
    json_.attribute("column_start", start);
    json_.attribute("column_end", end ? end : start);
    json_.attribute("is_primary", true);
    text("function", place.function);
    json_.attributeArray("text", [&] {
      if (!place.text.empty())
        json_.object([&] { text("text", place.text); });
    });
  }

  llvm::json::OStream json_;
};

} // namespace

std::string render(const Diagnostic& diagnostic, MessageStyle style) {
  if (style != MessageStyle::Json)
    return Printer(style == MessageStyle::Color).print(diagnostic);
  std::string line;
  llvm::raw_string_ostream out(line);
  JsonPrinter(out).print(diagnostic);
  return line + '\n';
}

} // namespace weave::report
