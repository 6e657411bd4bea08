#include "wgsl/names.h"

#include "ir/decorations.h"
#include "ir/text_buffer.h"
#include "ir/types.h"
#include "target/built_ins.h"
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

bool looksUnnamed(std::string_view name) {
  return name.size() > 1 && name[0] == 'v' && llvm::all_of(name.substr(1), llvm::isDigit);
}

/// For a stage's input or output, a name after its built-in or its location. Otherwise empty.
Spelling interfaceName(const ir::Module& module, const ir::Inst& inst) {
  Spelling name;
  if (!inst.is(ir::Op::OpVariable))
    return name;
  if (const auto builtIn = ir::decorationValue(module, inst.id, spv::Decoration::BuiltIn)) {
    if (const target::BuiltInValue* value = target::findBuiltIn(static_cast<spv::BuiltIn>(*builtIn)))
      name = toIdentifier(value->name);
  } else if (const auto location = ir::decorationValue(module, inst.id, spv::Decoration::Location)) {
    name = inst.as<spv::StorageClass>(0) == spv::StorageClass::Input ? "input" : "output";
    appendNumber(name, *location);
  }
  return name;
}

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

std::string_view Names::exact(std::string_view wanted) {
  if (wanted.empty() || std::string_view(toIdentifier(wanted).str()) != wanted || isReserved(wanted))
    return {};
  hasNumberedGlobal_ |= looksUnnamed(wanted);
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
    if (name.empty())
      name = interfaceName(module_, module_.def(id));
    const bool isNumbered = name.empty();
    if (isNumbered) {
      const ir::Op op = module_.def(id).op;
      name = numbered(op == ir::Op::OpFunction     ? "function"
                      : op == ir::Op::OpTypeStruct ? "Struct"
                      : op == ir::Op::OpVariable   ? "global"
                                                   : "constant");
    }
    assign(id, {claim(name, kModuleScope), !source.empty(), isNumbered});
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

Spelling Names::numbered(std::string_view stem) {
  Spelling name(stem);
  appendNumber(name, ++stemCounts_[stem]);
  return name;
}

std::string_view Names::sourceMemberName(ir::Id structType, uint32_t member) {
  const auto [entry, isNew] = sourceMemberNames_.try_emplace(structType);
  if (isNew)
    for (const ir::Member& each : ir::members(module_, structType))
      entry->second.push_back(each.name);
  return member < entry->second.size() ? entry->second[member] : "";
}

void Names::startFunction() {
  ++function_;
  counters_ = numberedLocals_ = 0;
}

bool Names::declareFromSource(ir::Id id) {
  Spelling name = shortIdentifier(ir::nameOf(module_, id));
  if (name.empty())
    return false;
  assign(id, {claim(name, function_), true});
  return true;
}

void Names::declare(ir::Id id, Spelling& wanted) { assign(id, {claim(wanted, function_)}); }

void Names::declareCounter(ir::Id id) {
  constexpr std::string_view kCounters = "ijk";
  Spelling name(kCounters.substr(counters_++ % kCounters.size(), 1));
  declare(id, name);
}

void Names::declareNumbered(ir::Id id) {
  Spelling name;
  do {
    name = "v";
    appendNumber(name, ++numberedLocals_);
  } while (hasNumberedGlobal_ && taken_.count(name));
  assign(id, {.text = keep(name.str()), .isNumbered = true});
}

} // namespace weave::wgsl
