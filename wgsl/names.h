/// Legal, distinct identifiers that stay as close to the source's as they can.
#pragma once

#include "ir/module.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Allocator.h>

namespace weave::wgsl {

using Spelling = llvm::SmallString<48>;

/// `text` as an ASCII identifier, which may be a reserved one. Empty if nothing of it is left.
Spelling toIdentifier(std::string_view text);
void appendNumber(Spelling& name, uint32_t number);

/// Values without a name are `v` and a number, which only an `exact` name can look like.
class Names {
public:
  explicit Names(const ir::Module& module) : module_(module), indices_(module.bound()) {}

  /// A name that nothing else has or will get. `fallback` is for a `wanted` that has no legal character.
  std::string_view fresh(std::string_view wanted, std::string_view fallback = "unnamed");
  /// `wanted` itself, even if it would hide a built-in. Empty if it is not legal, or is taken.
  std::string_view exact(std::string_view wanted);
  /// The name of a declaration at module scope, which is chosen on the first call.
  std::string_view global(ir::Id id);
  /// Names the struct that `variable` holds after it, unless it has a name of its own.
  void nameBlock(const ir::Inst& variable);
  /// These choose the name of a parameter, a local variable or a value. The first fails unless it has an OpName.
  bool declareFromSource(ir::Id id);
  void declare(ir::Id id, Spelling& wanted);
  void declareCounter(ir::Id id);
  void declareNumbered(ir::Id id);
  /// Frees the names of the locals so far.
  void startFunction();
  /// Empty if it has no OpMemberName.
  std::string_view sourceMemberName(ir::Id structType, uint32_t member);
  /// `stem` and the next number that has not been given with it, counting from 1.
  Spelling numbered(std::string_view stem);

  struct Chosen {
    /// Empty if none was chosen.
    std::string_view text;
    bool hasSourceName = false;
    /// It says nothing about the value.
    bool isNumbered = false;
  };
  const Chosen& find(ir::Id id) const { return chosen_[id < indices_.size() ? indices_[id] : 0]; }

  /// Copies `text` to where it lasts as long as this object.
  std::string_view keep(std::string_view text);

  /// The names of the writer's own functions and structs, by the name they asked for.
  llvm::StringMap<std::string_view> helpers;

private:
  static constexpr uint32_t kModuleScope = 0;

  struct Use {
    uint32_t scope = kModuleScope;
    uint32_t lastSuffix = 0;
  };

  std::string_view claim(Spelling& name, uint32_t scope);
  void assign(ir::Id id, Chosen name);

  const ir::Module& module_;
  llvm::BumpPtrAllocator storage_;
  llvm::StringMap<Use, llvm::BumpPtrAllocator&> taken_{48, storage_};
  std::vector<uint32_t> indices_;
  llvm::SmallVector<Chosen, 48> chosen_{Chosen{{}, false, false}};
  llvm::StringMap<uint32_t> stemCounts_;
  llvm::DenseMap<ir::Id, llvm::SmallVector<std::string_view, 4>> sourceMemberNames_;
  uint32_t function_ = 1;
  /// How many the current function has so far.
  uint32_t counters_ = 0;
  uint32_t numberedLocals_ = 0;
  bool hasNumberedGlobal_ = false;
};

} // namespace weave::wgsl
