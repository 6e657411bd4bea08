#include "ir/debug/emit.h"
#include "ir/decorations.h"
#include "ir/types.h"

#include <llvm/ADT/DenseMap.h>

#include <algorithm>

namespace weave::ir {
namespace {

enum class Encoding : uint32_t { Boolean = 2, Float = 3, Signed = 4, Unsigned = 6 };
constexpr uint32_t kTagStructure = 1;
constexpr uint32_t kFlagPublic = 3;
constexpr uint32_t kFlagDefinition = 8;

/// SPIR-V knows neither where a type was declared nor what it was called in the source, beyond its OpName.
class GlobalDescriber {
public:
  GlobalDescriber(RecordBuilder& records, Id unit, Id source)
      : module_(records.module), records_(records), unit_(unit), source_(source) {}

  void run() {
    for (const Inst& inst : module_.globals) {
      const std::string_view name = inst.is(Op::OpVariable) ? nameOf(module_, inst.id) : "";
      if (name.empty())
        continue;
      const Id type = describe(pointee(module_, inst.type)).record;
      const Id text = records_.string(name);
      records_.add(DebugOp::GlobalVariable,
                   {text, type, source_, number(0), number(0), unit_, text, inst.id, number(kFlagDefinition)});
    }
  }

private:
  struct Type {
    Id record = 0;
    /// The type's size. 0 if it has no fixed size, or one too large to write.
    uint32_t bits = 0;
  };

  static uint32_t orZero(uint64_t bits) { return bits <= UINT32_MAX ? bits : 0; }
  Id number(uint32_t value) { return records_.number(value); }

  Type describe(Id type) {
    if (const Type known = types_.lookup(type); known.record)
      return known;
    const Type made = make(module_.def(type));
    return types_[type] = made;
  }

  Type make(const Inst& type) {
    switch (type.op) {
    case Op::OpTypeBool: return basic(type.id, 32, Encoding::Boolean);
    case Op::OpTypeInt: return basic(type.id, type[0], type[1] ? Encoding::Signed : Encoding::Unsigned);
    case Op::OpTypeFloat: return basic(type.id, type[0], Encoding::Float);
    // What a pointer points to may hold that pointer, so it is shown as an address.
    case Op::OpTypePointer: return basic(type.id, 64, Encoding::Unsigned);
    case Op::OpTypeVector:
    case Op::OpTypeMatrix:
    case Op::OpTypeArray:
    case Op::OpTypeRuntimeArray: return sequence(type);
    case Op::OpTypeStruct: return structure(type.id);
    default: return composite(type.id, 0, {});
    }
  }

  Type basic(Id type, uint32_t bits, Encoding encoding) {
    const Id name = records_.string(describeType(module_, type));
    return {records_.add(DebugOp::TypeBasic, {name, number(bits), number(word(encoding)), number(0)}), bits};
  }

  Type sequence(const Inst& type) {
    const Type element = describe(type[0]);
    const uint32_t count = elementCount(module_, type.id).value_or(0);
    const std::optional<uint32_t> stride = decorationValue(module_, type.id, spv::Decoration::ArrayStride);
    const uint32_t bits = orZero(uint64_t{stride ? orZero(uint64_t{*stride} * 8) : element.bits} * count);
    // A matrix is an array of columns, which every reader of either version knows.
    const DebugOp op = type.is(Op::OpTypeVector) && count <= 4 ? DebugOp::TypeVector : DebugOp::TypeArray;
    return {records_.add(op, {element.record, number(count)}), bits};
  }

  Type structure(Id type) {
    std::vector<Id> records;
    uint64_t end = 0;
    for (const Member& member : members(module_, type)) {
      const Type described = describe(member.type);
      const uint64_t offset = member.offset ? uint64_t{*member.offset} * 8 : end;
      const Id name =
          records_.string(member.name.empty() ? "_" + std::to_string(records.size()) : std::string(member.name));
      records.push_back(
          records_.add(DebugOp::TypeMember, {name, described.record, source_, number(0), number(0),
                                             number(orZero(offset)), number(described.bits), number(kFlagPublic)}));
      end = std::max(end, offset + described.bits);
    }
    return composite(type, orZero(end), records);
  }

  /// An image or a sampler is a composite with no members.
  Type composite(Id type, uint32_t bits, Words members) {
    const std::string_view given = nameOf(module_, type);
    const Id name = records_.string(given.empty() ? describeType(module_, type) : std::string(given));
    // Readers take types with one linkage name for one type.
    const Id linkage = records_.string((llvm::Twine("type.") + llvm::Twine(type)).str());
    std::vector<Id> arguments = {name,         number(kTagStructure), source_, number(0), number(0), unit_, linkage,
                                 number(bits), number(kFlagPublic)};
    arguments.insert(arguments.end(), members.begin(), members.end());
    return {records_.add(DebugOp::TypeComposite, arguments), bits};
  }

  Module& module_;
  RecordBuilder& records_;
  Id unit_;
  Id source_;
  llvm::DenseMap<Id, Type> types_;
};

} // namespace

void describeGlobals(RecordBuilder& records, Id unit, Id source) { GlobalDescriber(records, unit, source).run(); }

} // namespace weave::ir
