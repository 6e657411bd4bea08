#include "wgsl/printer.h"

#include "ir/atomics.h"
#include "ir/decorations.h"
#include "ir/layout.h"
#include "ir/variable_uses.h"
#include "wgsl/names.h"
#include "wgsl/types.h"
#include "wgsl/values.h"

#include <charconv>

namespace weave::wgsl {
namespace {

void addOnce(std::vector<std::string>& list, std::string_view item) {
  if (!llvm::is_contained(list, item))
    list.emplace_back(item);
}

} // namespace

Printer::Printer(const ir::Module& module, const ir::WgslOptions& options, bool recordMappings)
    : module(module), options(options), recordMappings(recordMappings), layouts_(std::make_unique<ir::Layouts>(module)),
      atomics_(std::make_unique<ir::AtomicPlaces>(module)), variableUses_(std::make_unique<ir::VariableUses>(module)),
      names_(std::make_unique<Names>(module)), types_(std::make_unique<Types>(*this)),
      values_(std::make_unique<Values>(module)) {}

Printer::~Printer() = default;

Printer& Printer::operator<<(uint32_t number) {
  constexpr size_t kDigits = 10;
  const size_t size = text.characters.size();
  text.characters.resize_for_overwrite(size + kDigits);
  char* start = text.characters.data() + size;
  text.characters.truncate(size + (std::to_chars(start, start + kDigits, number).ptr - start));
  return *this;
}

Printer& Printer::operator<<(Name name) {
  std::string_view chosen = names_->find(name.id);
  if (chosen.empty()) {
    if (const Inst& def = module.def(name.id); def.function() && !def.is(Op::OpFunction))
      return *this << 'v' << name.id;
    chosen = names_->global(name.id);
  }
  if (!recordMappings || ir::nameOf(module, name.id).empty())
    return *this << chosen;
  addMapping(text.loc, name.id);
  *this << chosen;
  addMapping(text.loc, 0);
  return *this;
}

Printer& Printer::line(ir::Loc loc) {
  const size_t size = text.characters.size();
  text.characters.append(1 + 2 * text.indentation, ' ');
  text.characters[size] = '\n';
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

void Printer::addMapping(ir::Loc loc, Id named) {
  const Mapping mapping{static_cast<uint32_t>(text.characters.size()), loc, named};
  if (!text.mappings.empty() && text.mappings.back().offset == mapping.offset)
    text.mappings.back() = mapping;
  else
    text.mappings.push_back(mapping);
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
  text.characters.reserve(256);
  declare(name);
  helpers.append(text);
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
  if (open_)
    p << wanted << '(';
}

} // namespace weave::wgsl
