#include "ir/locations.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringMap.h>

#include <bit>
#include <forward_list>

namespace weave::ir {
namespace {

size_t hashOf(const Location& location) {
  const Span& span = location.span;
  uint64_t hash = 0;
  for (const auto& [high, low] : {std::pair{word(span.file), span.line},
                                  {span.column, span.endColumn},
                                  {span.endLine, location.discriminator},
                                  {word(location.scope), word(location.inlinedAt)}}) {
    hash = (hash ^ (uint64_t{high} << 32 | low)) * 0x9e3779b97f4a7c15;
    hash ^= hash >> 32;
  }
  return hash;
}

} // namespace

struct Locations::Index {
  /// The slot that holds `location`, or the empty one where it belongs.
  Loc& find(const Location& location, llvm::ArrayRef<Location> entries) {
    for (size_t at = hashOf(location);; ++at)
      if (Loc& slot = slots[at & (slots.size() - 1)]; slot == Loc::None || entries[word(slot)] == location)
        return slot;
  }

  /// A hash table of bare handles, at most half full. The reader probes it for every OpLine.
  std::vector<Loc> slots;
  /// The first handle that it lacks.
  uint32_t end = 1;
  llvm::StringMap<FileId> files;
  llvm::StringMap<ScopeId> functions;
  std::forward_list<std::string> texts;
};

Locations::Locations() : locations_(1), files_(1), scopes_(1), index_(std::make_unique<Index>()) {}
Locations::Locations(const Locations& other)
    : locations_(other.locations_), files_(other.files_), scopes_(other.scopes_),
      index_(std::make_unique<Index>(
          Index{other.index_->slots, other.index_->end, other.index_->files, other.index_->functions})) {}
Locations::Locations(Locations&&) noexcept = default;
Locations& Locations::operator=(Locations&&) noexcept = default;
Locations::~Locations() = default;

Loc Locations::intern(const Location& location) {
  if (location == Location{})
    return Loc::None;
  if (locations_.size() * 2 > index_->slots.size()) {
    index_->slots.assign(std::max<size_t>(512, std::bit_floor(locations_.size()) * 8), Loc::None);
    index_->end = 1;
  }
  for (uint32_t& end = index_->end; end < locations_.size(); ++end)
    index_->find(locations_[end], locations_) = static_cast<Loc>(end);
  Loc& slot = index_->find(location, locations_);
  if (slot == Loc::None) {
    slot = add(location);
    ++index_->end;
  }
  return slot;
}

void Locations::renameFile(FileId file, std::string name) {
  if (index_->files.lookup((*this)[file].name) == file)
    index_->files.erase((*this)[file].name);
  index_->files.try_emplace(name, file);
  (*this)[file].name = std::move(name);
}

void Locations::setText(FileId file, std::string text) {
  (*this)[file].text = index_->texts.emplace_front(std::move(text));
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
