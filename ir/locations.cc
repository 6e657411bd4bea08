#include "ir/locations.h"

#include <llvm/ADT/Hashing.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringMap.h>

#include <unordered_map>

namespace weave::ir {

struct Locations::Index {
  struct Hash {
    size_t operator()(const Location& l) const {
      return llvm::hash_combine(l.span.file, l.span.line, l.span.column, l.span.endLine, l.span.endColumn, l.scope,
                                l.inlinedAt);
    }
  };

  std::unordered_map<Location, Loc, Hash> locations;
  llvm::StringMap<FileId> files;
  llvm::StringMap<ScopeId> functions;
};

Locations::Locations() : locations_(1), files_(1), scopes_(1), index_(std::make_unique<Index>()) {}
Locations::Locations(Locations&&) noexcept = default;
Locations& Locations::operator=(Locations&&) noexcept = default;
Locations::~Locations() = default;

Loc Locations::intern(const Location& location) {
  if (location == Location{})
    return Loc::None;
  auto [entry, added] = index_->locations.try_emplace(location, static_cast<Loc>(locations_.size()));
  if (added)
    locations_.push_back(location);
  return entry->second;
}

FileId Locations::internFile(std::string_view name) {
  auto [entry, added] = index_->files.try_emplace(name, static_cast<FileId>(files_.size()));
  if (added)
    files_.push_back({.name = std::string(name)});
  return entry->second;
}

ScopeId Locations::addScope(Scope scope) {
  scopes_.push_back(std::move(scope));
  return static_cast<ScopeId>(scopes_.size() - 1);
}

ScopeId Locations::internFunction(std::string_view name) {
  auto [entry, added] = index_->functions.try_emplace(name, ScopeId::None);
  if (added)
    entry->second = addScope({.name = std::string(name)});
  return entry->second;
}

Loc Locations::inlined(Loc loc, std::string_view callee, Loc call) {
  if (loc == Loc::None || call == Loc::None)
    return loc == Loc::None ? call : loc;
  llvm::SmallVector<Location, 8> frames;
  for (; loc != Loc::None; loc = frames.back().inlinedAt)
    frames.push_back((*this)[loc]);
  if (frames.back().scope == ScopeId::None)
    frames.back().scope = internFunction(callee);
  for (Location& frame : llvm::reverse(frames)) {
    frame.inlinedAt = call;
    call = intern(frame);
  }
  return call;
}

} // namespace weave::ir
