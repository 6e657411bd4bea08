#include "wgsl/names.h"

#include "ir/decorations.h"
#include "ir/types.h"
#include "wgsl/reserved_words.h"

#include <llvm/ADT/StringExtras.h>

namespace weave::wgsl {
namespace {

/// Rust's type names run to thousands of characters.
constexpr size_t kMaxLength = 80;

bool looksUnnamed(std::string_view name) {
  return name.size() > 1 && name[0] == 'v' && llvm::all_of(name.substr(1), llvm::isDigit);
}

std::string shortIdentifier(std::string_view text) { return toIdentifier(text.substr(0, kMaxLength)); }

} // namespace

std::string toIdentifier(std::string_view text) {
  std::string name;
  bool gap = false;
  for (const char character : text) {
    if (!llvm::isAlnum(character) && character != '_') {
      gap = !name.empty();
      continue;
    }
    if (std::exchange(gap, false) && name.back() != '_' && character != '_')
      name += '_';
    name += character;
  }
  const size_t underscores = name.find_first_not_of('_');
  if (underscores == std::string::npos)
    return {};
  if (underscores > 1)
    name.erase(0, underscores - 1);
  return llvm::isDigit(name[0]) ? '_' + name : name;
}

std::string_view Names::keep(std::string_view text) { return llvm::StringRef(text).copy(storage_); }

std::string_view Names::claim(std::string name, uint32_t scope) {
  if (isReserved(name) || isPredeclared(name) || looksUnnamed(name))
    name += '_';
  const auto tryName = [&](const std::string& candidate) {
    const auto [entry, isNew] = taken_.try_emplace(candidate);
    const uint32_t holder = entry->second.scope;
    const bool free = isNew || (scope != kModuleScope && holder != kModuleScope && holder != scope);
    if (free)
      entry->second = {scope};
    return std::pair(&*entry, free);
  };
  auto [entry, free] = tryName(name);
  Use& stem = entry->second;
  if (name.back() != '_')
    name += '_';
  while (!free)
    std::tie(entry, free) = tryName(name + std::to_string(++stem.lastSuffix));
  return entry->getKey();
}

void Names::assign(ir::Id id, std::string_view name) {
  indices_[id] = chosen_.size();
  chosen_.push_back(name);
}

std::string_view Names::fresh(std::string_view wanted, std::string_view fallback) {
  std::string name = toIdentifier(wanted);
  return claim(name.empty() ? std::string(fallback) : std::move(name), kModuleScope);
}

std::string_view Names::global(ir::Id id) {
  if (id >= indices_.size())
    return "missing";
  if (indices_[id] == 0) {
    std::string name = shortIdentifier(ir::nameOf(module_, id));
    if (name.empty()) {
      const ir::Op op = module_.def(id).op;
      name = op == ir::Op::OpFunction     ? "function"
             : op == ir::Op::OpTypeStruct ? "Struct"
             : op == ir::Op::OpVariable   ? "global"
                                          : "constant";
      name += std::to_string(id);
    }
    assign(id, claim(std::move(name), kModuleScope));
  }
  return find(id);
}

void Names::nameBlock(const ir::Inst& variable) {
  const ir::Id type = ir::pointee(module_, variable.type);
  if (module_.def(type).is(ir::Op::OpTypeStruct) && indices_[type] == 0 && ir::nameOf(module_, type).empty())
    assign(type, claim(std::string(global(variable.id)) + "_block", kModuleScope));
}

void Names::declareLocal(ir::Id id) {
  if (const std::string_view text = ir::nameOf(module_, id); !text.empty())
    if (std::string name = shortIdentifier(text); !name.empty())
      assign(id, claim(std::move(name), function_));
}

} // namespace weave::wgsl
