/// Locations as people and tools read them: byte columns from 1, function names, and the calls that were inlined.
#pragma once

#include "ir/module.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

namespace weave::ir {

struct Frame {
  /// Columns are bytes from 1, and 0 means not known. The file is None where only the function is known.
  Span span;
  /// The source function that holds the place. Empty if it has no name.
  std::string_view function;
};

/// Resolves handles. A file's lines are indexed on first use, so keep one `Frames` for all the look-ups of a job. It
/// and its results are valid until the module's scopes or texts change.
class Frames {
public:
  explicit Frames(const Module& module) : module_(module) {}

  /// The place itself, then each call that it was inlined into. `function` is the SPIR-V function that holds the code,
  /// or 0; it names the outermost frame if no scope does. Empty for `Loc::None`.
  llvm::SmallVector<Frame, 4> of(Loc loc, Id function = 0);
  /// The first of those alone. The next is at `module.locations[loc].inlinedAt`.
  Frame innermost(Loc loc, Id function = 0);

  /// Converts rust-gpu's columns. A span in bytes stays as it is.
  Span inBytes(Span span);

  /// A column in bytes from 1, as UTF-16 code units from 0. Where there is no text, each byte is one unit.
  uint32_t utf16Column(FileId file, uint32_t line, uint32_t byteColumn);

  /// The text of a source line, without its line break. None if the file's text is missing, or ends before that line.
  std::optional<std::string_view> lineText(FileId file, uint32_t line);

  /// Its OpName, or else the name of an entry point that it implements.
  std::string_view functionName(Id function);

private:
  /// A position in a line, from 0, in each unit that columns are counted in.
  struct Column {
    uint32_t bytes = 0;
    uint32_t cells = 0;
    uint32_t utf16 = 0;
  };

  static Column next(std::string_view line, Column at);
  /// The last character boundary of `line` that is not past `value`, in `unit`.
  Column seek(std::string_view line, uint32_t Column::* unit, uint32_t value);
  uint32_t byteColumn(FileId file, uint32_t line, uint32_t cell);

  const Module& module_;
  /// For each file, the offset of each line.
  std::vector<std::vector<uint32_t>> lineStarts_;
  /// For each long line, by its start, positions from which to seek. Generated code may have all its places on one.
  llvm::DenseMap<const char*, std::vector<Column>> checkpoints_;
  llvm::DenseMap<Id, std::string_view> entryNames_;
};

/// The function that a lexical block lies in. A function gives itself.
ScopeId enclosingFunction(const Locations& locations, ScopeId scope);

} // namespace weave::ir
