#include "ir/debug/line_directives.h"

#include "ir/debug/sources.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringRef.h>

#include <map>
#include <optional>

namespace weave::ir {
namespace {

using llvm::StringRef;

/// How many lines the gaps between directives may add to a module's texts, all together.
constexpr uint64_t kMaxEmptyLines = 1 << 22;

struct Directive {
  /// The number that the directive gives to the line after it.
  uint32_t line = 0;
  /// The file that the directive names. Empty if the file stays the same.
  StringRef file;
};

std::optional<Directive> parseDirective(StringRef text) {
  const auto take = [&](StringRef token) { return (text = text.ltrim(" \t")).consume_front(token); };
  Directive directive;
  if (!take("#") || !take("line") || !take("") || text.consumeInteger(10, directive.line))
    return std::nullopt;
  if (take("\""))
    directive.file = text.split('"').first;
  return directive;
}

bool hasDirective(StringRef text) {
  for (size_t at = text.find('#'); at != StringRef::npos; at = text.find('#', at + 1))
    if (parseDirective(text.substr(at)))
      return true;
  return false;
}

class Renumberer {
public:
  explicit Renumberer(Locations& locations) : locations_(locations) {}

  void run() {
    std::vector<FileId> sources;
    for (uint32_t index = 1; index < locations_.fileCount(); ++index)
      if (const SourceFile& file = locations_[FileId{index}]; !isRustFile(file) && hasDirective(file.text))
        sources.push_back(FileId{index});
    if (sources.empty())
      return;
    for (uint32_t index = 1; index < locations_.fileCount(); ++index)
      if (const SourceFile& file = locations_[FileId{index}]; file.text.empty())
        withoutText_[file.name] = FileId{index};
    for (const FileId source : sources)
      sortLines(source);
    for (const auto& [file, lines] : lines_)
      locations_.setText(file, join(lines));
  }

private:
  using Lines = std::map<uint64_t, StringRef>;

  void sortLines(FileId source) {
    lines_.try_emplace(source);
    FileId file = source;
    uint64_t number = 1;
    StringRef text = locations_[source].text;
    text.consume_back("\n");
    for (const StringRef line : llvm::split(text, '\n')) {
      if (const std::optional<Directive> directive = parseDirective(line)) {
        number = directive->line;
        if (!directive->file.empty())
          file = directive->file == locations_[source].name ? source : withoutText_.lookup(directive->file);
      } else if (number++ != 0 && file != FileId::None) {
        lines_[file][number - 1] = line;
      }
    }
  }

  std::string join(const Lines& lines) {
    std::string text;
    uint64_t next = 1;
    for (const auto& [number, line] : lines) {
      if (number - next > emptyLinesLeft_)
        break;
      emptyLinesLeft_ -= number - next;
      text.append(number - next, '\n').append(line.begin(), line.end()) += '\n';
      next = number + 1;
    }
    return text;
  }

  Locations& locations_;
  llvm::StringMap<FileId> withoutText_;
  std::map<FileId, Lines> lines_;
  uint64_t emptyLinesLeft_ = kMaxEmptyLines;
};

} // namespace

void followLineDirectives(Locations& locations) { Renumberer(locations).run(); }

} // namespace weave::ir
