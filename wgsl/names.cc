#include "wgsl/names.h"

#include "ir/decorations.h"
#include "ir/text_buffer.h"
#include "ir/types.h"
#include "wgsl/reserved_words.h"

#include <llvm/ADT/StringExtras.h>

#include <array>

namespace weave::wgsl {
namespace {

/// Rust's type names run to thousands of characters.
constexpr size_t kMaxLength = 80;

constexpr auto kIsLegal = [] {
  std::array<bool, 256> table{};
  for (const char character : std::string_view("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz"))
    table[character] = true;
  return table;
}();

bool isLegal(char character) { return kIsLegal[static_cast<unsigned char>(character)]; }

Spelling shortIdentifier(std::string_view text) { return toIdentifier(text.substr(0, kMaxLength)); }

} // namespace

Spelling toIdentifier(std::string_view text) {
  Spelling name;
  for (const auto* at = text.begin(); at != text.end();) {
    at = std::find_if(at, text.end(), isLegal);
    const auto* end = std::find_if_not(at, text.end(), isLegal);
    if (at != end && !name.empty() && name.back() != '_' && *at != '_')
      name += '_';
    name.append(std::exchange(at, end), end);
  }
  if (name.empty() || llvm::isAlpha(name[0]))
    return name;
  const size_t underscores = name.find_first_not_of('_');
  if (underscores == llvm::StringRef::npos)
    name.clear();
  else if (underscores == 0)
    name.insert(name.begin(), '_');
  else
    name.erase(name.begin(), name.begin() + underscores - 1);
  return name;
}

void appendNumber(Spelling& name, uint32_t number) {
  char digits[ir::kMaxDecimalDigits];
  name.append(digits, ir::writeDecimal(digits, number));
}

bool Names::looksUnnamed(std::string_view name) {
  return name.size() > 1 && name[0] == 'v' && llvm::all_of(name.substr(1), llvm::isDigit);
}

std::string_view Names::exact(std::string_view wanted) {
  if (wanted.empty() || std::string_view(toIdentifier(wanted).str()) != wanted || isReserved(wanted))
    return {};
  const auto [entry, isNew] = taken_.try_emplace(wanted);
  return isNew ? std::string_view(entry->getKey()) : std::string_view();
}

std::string_view Names::keep(std::string_view text) { return llvm::StringRef(text).copy(storage_); }

std::string_view Names::claim(Spelling& name, uint32_t scope) {
  if (isReserved(name.str()) || isPredeclared(name.str()) || looksUnnamed(name.str()))
    name += '_';
  const auto tryName = [&] {
    const auto [entry, isNew] = taken_.try_emplace(name);
    const uint32_t holder = entry->second.scope;
    const bool free = isNew || (scope != kModuleScope && holder != kModuleScope && holder != scope);
    if (free)
      entry->second = {scope};
    return std::pair(&*entry, free);
  };
  auto [entry, free] = tryName();
  if (free)
    return entry->getKey();
  Use& stem = entry->second;
  if (name.back() != '_')
    name += '_';
  for (const size_t length = name.size(); !free; name.resize(length)) {
    appendNumber(name, ++stem.lastSuffix);
    std::tie(entry, free) = tryName();
  }
  return entry->getKey();
}

void Names::assign(ir::Id id, Chosen name) {
  indices_[id] = chosen_.size();
  chosen_.push_back(name);
}

std::string_view Names::fresh(std::string_view wanted, std::string_view fallback) {
  Spelling name = toIdentifier(wanted);
  if (name.empty())
    name = fallback;
  return claim(name, kModuleScope);
}

std::string_view Names::global(ir::Id id) {
  if (id >= indices_.size())
    return "missing";
  if (indices_[id] == 0) {
    const std::string_view source = ir::nameOf(module_, id);
    Spelling name = shortIdentifier(source);
    if (name.empty()) {
      const ir::Op op = module_.def(id).op;
      name = op == ir::Op::OpFunction     ? "function"
             : op == ir::Op::OpTypeStruct ? "Struct"
             : op == ir::Op::OpVariable   ? "global"
                                          : "constant";
      appendNumber(name, id);
    }
    assign(id, {claim(name, kModuleScope), !source.empty()});
  }
  return find(id).text;
}

void Names::nameBlock(const ir::Inst& variable) {
  const ir::Id type = ir::pointee(module_, variable.type);
  if (!module_.def(type).is(ir::Op::OpTypeStruct) || indices_[type] != 0 || !ir::nameOf(module_, type).empty())
    return;
  Spelling name{global(variable.id), "_block"};
  assign(type, {claim(name, kModuleScope)});
}

void Names::declareLocal(ir::Id id) {
  if (const std::string_view text = ir::nameOf(module_, id); !text.empty())
    if (Spelling name = shortIdentifier(text); !name.empty())
      assign(id, {claim(name, function_), true});
}

} // namespace weave::wgsl
