#include "ir/debug/frames.h"

#include "ir/analysis/entry_points.h"
#include "ir/decorations.h"

#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Unicode.h>

#include <algorithm>

namespace weave::ir {
namespace {

/// How many cells rustc gives a character.
uint32_t cellsOf(std::string_view character) {
  constexpr uint32_t kTabCells = 4;
  if (character.size() == 1)
    return character[0] == '\t' ? kTabCells : 1;
  // LLVM's table of wide characters leaves out the emoji, U+1F300 to U+1FAFF.
  if (character >= "\xf0\x9f\x8c\x80" && character <= "\xf0\x9f\xab\xbf")
    return 2;
  const int width = llvm::sys::unicode::columnWidthUTF8(character);
  return width < 0 ? 1 : width;
}

} // namespace

ScopeId enclosingFunction(const Locations& locations, ScopeId scope) {
  while (locations[scope].kind == Scope::Kind::Block)
    scope = locations[scope].parent;
  return scope;
}

llvm::SmallVector<Frame, 4> Frames::of(Loc loc, Id function) {
  llvm::SmallVector<Frame, 4> frames;
  for (; loc != Loc::None; loc = module_.locations[loc].inlinedAt)
    frames.push_back(innermost(loc, function));
  return frames;
}

Frame Frames::innermost(Loc loc, Id function) {
  const Location& location = module_.locations[loc];
  Frame frame{.span = inBytes(location.span)};
  if (const ScopeId scope = enclosingFunction(module_.locations, location.scope); scope != ScopeId::None)
    frame.function = module_.locations[scope].name;
  else if (function && location.inlinedAt == Loc::None)
    frame.function = functionName(function);
  return frame;
}

Span Frames::inBytes(Span span) {
  if (module_.locations[span.file].columns == ColumnUnit::Bytes)
    return span;
  span.column = byteColumn(span.file, span.line, span.column);
  if (span.endLine)
    span.endColumn = byteColumn(span.file, span.endLine, span.endColumn);
  return span;
}

Frames::Column Frames::next(std::string_view line, Column at) {
  const auto* start = reinterpret_cast<const llvm::UTF8*>(line.data()) + at.bytes;
  if (*start >= ' ' && *start < 0x80)
    return {at.bytes + 1, at.cells + 1, at.utf16 + 1};
  // A byte that is not UTF-8 is one U+FFFD.
  const bool isLegal = llvm::isLegalUTF8Sequence(start, start + (line.size() - at.bytes));
  const uint32_t bytes = isLegal ? llvm::getNumBytesForUTF8(*start) : 1;
  return {at.bytes + bytes, at.cells + cellsOf(line.substr(at.bytes, bytes)), at.utf16 + (bytes == 4 ? 2 : 1)};
}

Frames::Column Frames::seek(std::string_view line, uint32_t Column::* unit, uint32_t value) {
  constexpr uint32_t kCheckpointBytes = 128;
  Column at;
  if (value > kCheckpointBytes && !line.empty()) {
    std::vector<Column>& checkpoints = checkpoints_[line.data()];
    if (checkpoints.empty())
      for (Column each; each.bytes < line.size(); each = next(line, each))
        if (each.bytes >= checkpoints.size() * kCheckpointBytes)
          checkpoints.push_back(each);
    at = std::ranges::upper_bound(checkpoints, value, {}, unit)[-1];
  }
  // A combining mark has no cell, and so goes with the character before it.
  for (Column after; at.bytes < line.size() && (after = next(line, at)).*unit <= value;)
    at = after;
  return at;
}

uint32_t Frames::byteColumn(FileId file, uint32_t line, uint32_t cell) {
  const std::optional<std::string_view> text = lineText(file, line);
  return (text ? seek(*text, &Column::cells, cell).bytes : cell) + 1;
}

uint32_t Frames::utf16Column(FileId file, uint32_t line, uint32_t byteColumn) {
  if (byteColumn <= 1)
    return 0;
  const Column at = seek(lineText(file, line).value_or(""), &Column::bytes, byteColumn - 1);
  return at.utf16 + (byteColumn - 1 - at.bytes);
}

std::optional<std::string_view> Frames::lineText(FileId file, uint32_t line) {
  const std::string_view text = module_.locations[file].text;
  if (text.empty() || line == 0)
    return std::nullopt;
  if (word(file) >= lineStarts_.size())
    lineStarts_.resize(module_.locations.fileCount());
  std::vector<uint32_t>& starts = lineStarts_[word(file)];
  if (starts.empty())
    starts.push_back(0);
  // Only as far as is asked for. The last line is followed by a start past the end of the text.
  while (starts.size() <= line && starts.back() <= text.size())
    starts.push_back(std::min(text.find('\n', starts.back()), text.size()) + 1);
  if (line >= starts.size())
    return std::nullopt;
  std::string_view result = text.substr(starts[line - 1], starts[line] - starts[line - 1] - 1);
  if (result.ends_with('\r'))
    result.remove_suffix(1);
  return result;
}

std::string_view Frames::functionName(Id function) {
  if (const std::string_view name = nameOf(module_, function); !name.empty())
    return name;
  if (entryNames_.empty())
    for (Inst& inst : module_.entryPoints)
      if (const EntryPoint entry{inst}; entry.function() < module_.bound())
        entryNames_.try_emplace(entry.function(), entry.name());
  return function < module_.bound() ? entryNames_.lookup(function) : std::string_view();
}

} // namespace weave::ir
