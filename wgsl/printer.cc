#include "wgsl/printer.h"

#include "ir/analysis/variable_uses.h"
#include "ir/text_buffer.h"
#include "target/atomics.h"
#include "target/layout.h"
#include "wgsl/globals.h"
#include "wgsl/names.h"
#include "wgsl/types.h"
#include "wgsl/values.h"

#include <cstring>

namespace weave::wgsl {
namespace {

void addOnce(std::vector<std::string>& list, std::string_view item) {
  if (!llvm::is_contained(list, item))
    list.emplace_back(item);
}

} // namespace

struct Printer::Parts {
  explicit Parts(Printer& p)
      : layouts(p.module), variableUses(p.module),
        atomics(variableUses.hasAtomics() ? target::AtomicMembers(p.module) : target::AtomicMembers()),
        globals(p.module), names(p.module), types(p), values(p.module) {}

  target::Layouts layouts;
  ir::VariableUses variableUses;
  target::AtomicMembers atomics;
  Globals globals;
  Names names;
  Types types;
  Values values;
};

Printer::Printer(const ir::Module& module, const target::WgslOptions& options, WriteOptions how)
    : module(module), options(options), recordMappings(how.recordMappings), shortensMembers(how.minify),
      parts_(std::make_unique<Parts>(*this)), layouts_(&parts_->layouts), atomics_(&parts_->atomics),
      variableUses_(&parts_->variableUses), globals_(&parts_->globals), names_(&parts_->names), types_(&parts_->types),
      values_(&parts_->values) {}

Printer::~Printer() = default;

Printer& Printer::operator<<(uint32_t number) {
  text.endAt(ir::writeDecimal(text.room(ir::kMaxDecimalDigits), number));
  return *this;
}

Printer& Printer::operator<<(Name name) {
  Names::Chosen chosen = names_->find(name.id);
  if (chosen.text.empty()) {
    if (const Inst& def = module.def(name.id); def.function() && !def.is(Op::OpFunction))
      names_->declareNumbered(name.id);
    else
      names_->global(name.id);
    chosen = names_->find(name.id);
  }
  if (!recordMappings || !chosen.hasSourceName)
    return *this << chosen.text;
  addMapping(text.loc, name.id);
  *this << chosen.text;
  addMapping(text.loc, 0);
  return *this;
}

Printer& Printer::line(ir::Loc loc) {
  // In whole blocks, which need no call.
  constexpr size_t kBlock = 32;
  const size_t length = 1 + 2 * text.indentation;
  char* out = text.room(length + kBlock);
  for (size_t at = 0; at < length; at += kBlock)
    std::memset(out + at, ' ', kBlock);
  *out = '\n';
  text.endAt(out + length);
  text.loc = loc;
  mark(loc);
  return *this;
}

void Printer::open() {
  *this << " {";
  ++text.indentation;
}

void Printer::close() {
  --text.indentation;
  line(text.loc) << '}';
}

std::string_view Printer::typeName(Type type) { return types_->name(type); }
std::string_view Printer::memberName(Id structType, uint32_t member) { return types_->memberName(structType, member); }
std::string_view Printer::globalName(Id id) { return names_->global(id); }
std::string_view Printer::freshName(std::string_view wanted) { return names_->fresh(wanted); }

std::string_view Printer::helper(std::string_view wanted, llvm::function_ref<void(std::string_view)> declare) {
  const auto [entry, isNew] = names_->helpers.try_emplace(wanted);
  if (!isNew)
    return entry->second;
  const std::string_view name = entry->second = names_->fresh(wanted);
  Text interrupted = std::exchange(text, {});
  text.room(256);
  declare(name);
  helpers.appendMapped(text);
  text = std::move(interrupted);
  return name;
}

std::string Printer::withType(std::string_view stem, Type type) {
  return (stem + llvm::Twine('_') + toIdentifier(typeName(type))).str();
}

bool Printer::isUsed(Id id) const { return (*values_)[id].uses != 0; }
ir::Loc Printer::firstUse(Id id) const { return (*values_)[id].firstUse; }

void Printer::enable(std::string_view extension) { addOnce(enables, extension); }
void Printer::turnOff(std::string_view rule) { addOnce(silencedRules, rule); }

SignCast::SignCast(Printer& p, Type wanted, Sign has) : p_(p) {
  const Sign own = signOf(p.module, wanted.id);
  open_ = has != Sign::Keep && own != Sign::Keep && has != (wanted.sign == Sign::Keep ? own : wanted.sign);
  if (open_ && p.castsByBitcast)
    p << "bitcast<" << wanted << ">(";
  else if (open_)
    p << wanted << '(';
}

} // namespace weave::wgsl
