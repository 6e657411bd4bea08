#include "passes/memory/share_constant_tables.h"

#include "ir/analysis/entry_points.h"
#include "ir/analysis/uses.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/operands.h"
#include "ir/types.h"
#include "passes/memory/fit_variables.h"
#include "passes/memory/pointer_paths.h"
#include "passes/support/loop_function.h"
#include "target/shader_limits.h"

#include <llvm/ADT/MapVector.h>

#include <map>

namespace weave::passes {
namespace {

using namespace ir;
using namespace target;

constexpr uint32_t kRowLength = 1024;

bool isLongArray(const Module& module, Id type) {
  return isArray(module, type) && elementCount(module, type) > kMaxConstructorElements;
}

bool isLongConstant(const Inst& inst) {
  return inst.is(Op::OpConstantComposite) && inst.size() > kMaxConstructorElements;
}

/// A constant of zeros needs no constructor.
void nullifyLongZeros(Module& module) {
  for (Inst& inst : module.globals)
    if (isLongConstant(inst) && llvm::all_of(inst.operands(), [&](Id part) {
          return module.def(part).is(Op::OpConstantNull) || constantValue(module, part) == 0U;
        }))
      module.rewrite(inst, Op::OpConstantNull, {});
  module.forgetInterned();
}

/// WGSL has no literal for an infinity, a NaN or -0.0.
bool hasLiteral(const Module& module, const Inst& scalar) {
  if (!scalar.is(Op::OpConstant) || !isFloat(module, scalar.type))
    return true;
  const uint32_t width = bitWidth(module, scalar.type);
  const uint32_t fractionBits = width == 16 ? 10 : width == 32 ? 23 : 52;
  const uint64_t bits = literalBits(module, scalar);
  const uint64_t sign = uint64_t{1} << std::min(width - 1, 63U);
  return bits != sign && (bits & ~sign) >> fractionBits != (sign - 1) >> fractionBits;
}

class TableSharer {
public:
  explicit TableSharer(Module& module) : module_(module) {}

  /// False if there was no table.
  bool run() {
    const std::vector<Id> variables = findCandidates();
    const PointerPaths paths(module_, variables);
    for (const Inst* user : paths.users())
      classify(*user, paths);
    values_.remove_if([](const std::pair<Id, Id>& entry) { return entry.second == 0 || entry.second == kVaries; });
    const auto isTable = [&](Id pointer) {
      return paths.find(pointer) && values_.count(paths.find(pointer)->variable);
    };

    Replacements replacements(module_);
    for (Inst* user : paths.users()) {
      if (!isTable((*user)[0]))
        continue;
      if (user->is(Op::OpLoad))
        replacements.replace(*user, read(*user, *paths.find((*user)[0])));
      else
        module_.erase(*user);
    }
    for (Inst* chain : paths.chains())
      if (isTable(chain->id))
        module_.erase(*chain);
    for (const auto& [variable, value] : values_)
      module_.erase(module_.def(variable));
    replacements.apply();
    return !values_.empty();
  }

private:
  static constexpr Id kVaries = UINT32_MAX;

  std::vector<Id> findCandidates() {
    std::vector<Id> variables;
    const auto consider = [&](const Inst& inst) {
      const auto storage = inst.as<spv::StorageClass>(0);
      if (!inst.is(Op::OpVariable) || (storage != spv::StorageClass::Function && storage != spv::StorageClass::Private))
        return;
      const Id type = pointee(module_, inst.type);
      if (isConstantTable(module_, inst) || (!isArray(module_, type) && !module_.def(type).is(Op::OpTypeStruct)))
        return;
      variables.push_back(inst.id);
      if (inst[1])
        noteValue(inst.id, inst[1]);
    };
    llvm::for_each(module_.globals, consider);
    module_.forEachBodyInst(consider);
    return variables;
  }

  /// What a variable holds before its first store is undefined, and so may be that constant too.
  void noteValue(Id variable, Id value) {
    Id& known = values_[variable];
    known = (known == 0 || known == value) && module_.def(value).is(Op::OpConstantComposite) ? value : kVaries;
  }

  void classify(const Inst& user, const PointerPaths& paths) {
    const PointerPath* path = paths.find(user[0]);
    if (path && user.is(Op::OpStore) && path->indices.empty())
      return noteValue(path->variable, user[1]);
    // A part that is cut into rows no longer has the type that the load asks for.
    if (path && user.is(Op::OpLoad) && (isFixed(path->indices) || inRows(user.type) == user.type))
      return;
    forEachId(module_, user, [&](Id id) {
      if (const PointerPath* written = paths.find(id))
        values_[written->variable] = kVaries;
    });
  }

  bool isFixed(Words indices) const {
    return llvm::all_of(indices, [&](Id index) { return constantValue(module_, index).has_value(); });
  }

  Id read(Inst& load, const PointerPath& path) {
    Id value = values_.lookup(path.variable);
    if (isFixed(path.indices)) {
      for (const Id index : path.indices) {
        const Inst& composite = module_.def(value);
        const uint64_t position = constantValue(module_, index).value_or(0);
        if (!composite.is(Op::OpConstantComposite) || position >= composite.size())
          return nullConstant(module_, load.type);
        value = composite[position];
      }
      return value;
    }
    Builder b(module_, load);
    // For each index, the member that it picks, or 0 where it is an argument.
    std::vector<Id> members;
    llvm::SmallVector<Id, 4> arguments;
    Id type = module_.typeOf(value);
    for (const Id index : path.indices) {
      members.push_back(module_.def(type).is(Op::OpTypeStruct) ? index : 0);
      if (!members.back())
        arguments.push_back(bitWidth(module_, module_.typeOf(index)) == 32
                                ? b.bitcast(intType(module_), index)
                                : b.emit(Op::OpUConvert, intType(module_), {index}));
      type = indexedType(module_, type, index);
    }
    Id& reader = readers_[{value, members}];
    if (!reader)
      reader = addReader(tableOf(value, module_.def(path.variable)), module_.typeOf(value), members, load);
    return callFunction(b, reader, arguments);
  }

  Id addReader(Id table, Id type, Words members, const Inst& load) {
    const Id u32 = intType(module_);
    const llvm::SmallVector<Id, 4> parameterTypes(llvm::count(members, 0U), u32);
    const Id signature = functionType(module_, load.type, parameterTypes);
    Function& function = module_.createFunction(module_.create(Op::OpFunction, load.type, {0, signature}, load.loc));
    setName(module_, function.id(), std::string(nameOf(module_, table)) + "_at");
    function.blocks.push_back(&module_.createBlock(function));
    Builder b(module_, function.entry(), nullptr, load.loc);
    llvm::SmallVector<Id, 4> indices;
    for (Id index : members) {
      if (!index) {
        Inst& parameter = module_.create(Op::OpFunctionParameter, u32, {}, load.loc);
        function.header.append(parameter);
        setName(module_, parameter.id, "index");
        index = parameter.id;
      }
      if (isLongArray(module_, type)) {
        const Id rowLength = b.u32(kRowLength);
        indices.push_back(b.binary(Op::OpUDiv, index, rowLength));
        indices.push_back(b.binary(Op::OpUMod, index, rowLength));
      } else {
        indices.push_back(index);
      }
      type = indexedType(module_, type, index);
    }
    b.emit(Op::OpReturnValue, {b.load(b.accessChain(table, indices))});
    return function.id();
  }

  Id tableOf(Id value, const Inst& original) {
    Id& table = tables_[value];
    if (table)
      return table;
    const Id initializer = constantInRows(value);
    Inst& variable = addGlobalVariable(module_, spv::StorageClass::Private, module_.typeOf(initializer), original.loc);
    module_.addOperands(variable, {initializer});
    // glslang gives this name to each copy that it makes.
    const std::string_view name = nameOf(module_, original.id);
    setName(module_, variable.id, name.empty() || name == "indexable" ? "table" : name);
    if (isConstExpression(value))
      decorate(module_, variable.id, spv::Decoration::NonWritable);
    return table = variable.id;
  }

  bool isConstExpression(Id constant) {
    const Inst& inst = module_.def(constant);
    if (!inst.is(Op::OpConstantComposite))
      return hasLiteral(module_, inst);
    if (const auto known = constExpressions_.find(constant); known != constExpressions_.end())
      return known->second;
    const bool result = llvm::all_of(inst.operands(), [&](Id part) { return isConstExpression(part); });
    return constExpressions_[constant] = result;
  }

  /// `type` with each long array as an array of rows.
  Id inRows(Id type) {
    const Inst& inst = module_.def(type);
    const std::optional<uint32_t> count = elementCount(module_, type);
    if (!count || (!inst.is(Op::OpTypeArray) && !inst.is(Op::OpTypeStruct)))
      return type;
    if (const Id known = inRows_.lookup(type))
      return known;
    llvm::SmallVector<Id, 8> parts;
    for (const Id part : inst.operands())
      parts.push_back(inRows(part));
    Id result = type;
    if (isLongArray(module_, type))
      result = arrayType(module_, arrayType(module_, parts[0], kRowLength), llvm::divideCeil(*count, kRowLength));
    else if (Words(parts) != inst.operands())
      result = module_.intern(inst.op, 0, parts);
    return inRows_[type] = result;
  }

  Id constantInRows(Id constant) {
    const Inst& inst = module_.def(constant);
    const Id type = inRows(inst.type);
    if (type == inst.type)
      return constant;
    if (!inst.is(Op::OpConstantComposite))
      return nullConstant(module_, type);
    if (const Id known = inRows_.lookup(constant))
      return known;
    std::vector<Id> parts;
    for (const Id part : inst.operands())
      parts.push_back(constantInRows(part));
    if (isLongArray(module_, inst.type)) {
      parts.resize(llvm::alignTo(parts.size(), kRowLength), nullConstant(module_, module_.typeOf(parts.front())));
      std::vector<Id> rows;
      for (size_t first = 0; first < parts.size(); first += kRowLength)
        rows.push_back(compositeConstant(module_, elementType(module_, type), Words(parts).slice(first, kRowLength)));
      parts = std::move(rows);
    }
    return inRows_[constant] = compositeConstant(module_, type, parts);
  }

  Module& module_;
  /// For each variable, the one constant that it holds, or `kVaries`.
  llvm::MapVector<Id, Id> values_;
  /// By constant.
  llvm::DenseMap<Id, Id> tables_;
  llvm::DenseMap<Id, bool> constExpressions_;
  std::map<std::pair<Id, std::vector<Id>>, Id> readers_;
  /// For types and for constants.
  llvm::DenseMap<Id, Id> inRows_;
};

bool isTooLarge(const Module& module, const Features& features, Target target) {
  return !target.has(Capability::LargeShaders) && features.has(Op::OpConstantComposite) &&
         ((features.has(Op::OpTypeArray) && llvm::any_of(module.globals, isLongConstant)) ||
          hasVariablesToFit(module, features));
}

} // namespace

llvm::Error shareConstantTables(Module& module, Target target) {
  for (const Inst& inst : module.globals)
    if (isConstantTable(module, inst))
      removeDecoration(module, inst.id, spv::Decoration::NonWritable);
  if (!isTooLarge(module, Features(module), target))
    return llvm::Error::success();
  nullifyLongZeros(module);
  // The first round turns a copy of a whole table into a store of its constant, which the second can then see.
  if (TableSharer(module).run())
    TableSharer(module).run();
  completeInterfaces(module);
  return llvm::Error::success();
}

bool mayHaveTablesToShare(const Module& module, const Features& features, Target target) {
  return isTooLarge(module, features, target) ||
         (features.has(spv::StorageClass::Private) &&
          llvm::any_of(module.globals, [&](const Inst& inst) { return isConstantTable(module, inst); }));
}

} // namespace weave::passes
