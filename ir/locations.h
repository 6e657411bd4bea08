/// Where in the source an instruction comes from, whichever debug format said so.
#pragma once

#include "ir/spirv.h"

#include <llvm/ADT/SmallVector.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace weave::ir {

enum class FileId : uint32_t { None };
enum class ScopeId : uint32_t { None };

enum class ColumnUnit : uint8_t {
  /// Columns count bytes, from 1.
  Bytes,
  /// rust-gpu's: from 0, in display cells.
  Cells,
};

struct SourceFile {
  std::string name;
  /// The file's contents, which may be cut short, and are empty if the module does not embed them. They lie in the
  /// module's words, or are from `setText`.
  std::string_view text;
  ColumnUnit columns = ColumnUnit::Bytes;
  /// The OpString that names the file, if there is one.
  Id nameId = 0;
};

/// Lines start at 1, and columns are in the file's unit. The end is exclusive; `endLine` is 0 where it is not known.
struct Span {
  FileId file = FileId::None;
  uint32_t line = 0;
  uint32_t column = 0;
  uint32_t endLine = 0;
  uint32_t endColumn = 0;

  bool operator==(const Span&) const = default;
};

/// A source function, or a lexical block inside one.
struct Scope {
  enum class Kind : uint8_t { Function, Block };

  Kind kind = Kind::Function;
  std::string name;
  ScopeId parent = ScopeId::None;
  Span declaration;
  /// The DebugFunction or DebugLexicalBlock that it was lifted from, if any.
  Id record = 0;
};

struct Location {
  Span span;
  /// None means the SPIR-V function that holds the code, or that held it before it was inlined.
  ScopeId scope = ScopeId::None;
  /// The call that this code was inlined into.
  Loc inlinedAt = Loc::None;
  /// Tells apart calls that are alike in all else, as where the format gives them no column or no place at all.
  uint32_t discriminator = 0;

  bool operator==(const Location&) const = default;
};

/// The tables behind the handles. Each `None` handle gives an empty entry. Adding an entry invalidates references.
class Locations {
public:
  Locations();
  /// The copy borrows the texts.
  explicit Locations(const Locations& other);
  Locations(Locations&&) noexcept;
  Locations& operator=(Locations&&) noexcept;
  ~Locations();

  Loc intern(const Location& location);
  /// A handle for a `location` that the table cannot have yet. It spares the search that `intern` makes.
  Loc add(const Location& location) {
    locations_.push_back(location);
    return static_cast<Loc>(locations_.size() - 1);
  }
  void reserve(size_t count) { locations_.reserve(locations_.size() + count); }
  /// Files are keyed by name, since crates repeat them.
  FileId internFile(std::string_view name);
  void renameFile(FileId file, std::string name);
  /// Gives `file` a text that the table then owns.
  void setText(FileId file, std::string text);
  ScopeId addScope(Scope scope);
  /// The scope of a function that is known by its name alone.
  ScopeId internFunction(std::string_view name);

  const Location& operator[](Loc loc) const { return locations_[word(loc)]; }
  const SourceFile& operator[](FileId file) const { return files_[word(file)]; }
  SourceFile& operator[](FileId file) { return files_[word(file)]; }
  const Scope& operator[](ScopeId scope) const { return scopes_[word(scope)]; }
  Scope& operator[](ScopeId scope) { return scopes_[word(scope)]; }

  /// Each counts its `None` entry, so that handles are below it.
  size_t locationCount() const { return locations_.size(); }
  size_t fileCount() const { return files_.size(); }
  size_t scopeCount() const { return scopes_.size(); }

  /// The location that code at `loc` in `callee` has once it is inlined into the call at `call`.
  Loc inlined(Loc loc, std::string_view callee, Loc call);

private:
  struct Index;

  llvm::SmallVector<Location, 1> locations_;
  llvm::SmallVector<SourceFile, 2> files_;
  llvm::SmallVector<Scope, 1> scopes_;
  std::unique_ptr<Index> index_;
};

} // namespace weave::ir
