#include "passes/log/log_buffer.h"

#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/types.h"
#include "passes/support/blocks.h"

#include <llvm/ADT/STLExtras.h>

namespace weave::passes {
namespace {

using namespace ir;
using host::LogTable;

/// The members that follow the header's words.
constexpr uint32_t kOverflows = LogTable::kHeaderWords;
constexpr uint32_t kReserved = kOverflows + 1;
constexpr uint32_t kRecords = kReserved + 1;
constexpr std::string_view kMemberNames[] = {"signature", "id",       "capacity", "requested",
                                             "overflows", "reserved", "records"};
static_assert(std::size(kMemberNames) == kRecords + 1);

/// A length of 0 gives a runtime array.
Id addArrayType(Module& module, Id element, uint32_t length, uint32_t stride) {
  const Id type = length ? addGlobal(module, Op::OpTypeArray, 0, {element, u32Constant(module, length)}).id
                         : addGlobal(module, Op::OpTypeRuntimeArray, 0, {element}).id;
  decorate(module, type, spv::Decoration::ArrayStride, {stride});
  return type;
}

Id addVariable(Module& module, const LogTable& table, Loc loc) {
  const Id u32 = intType(module);
  const uint32_t sites = table.sites.size();
  const Id record = addArrayType(module, u32, table.recordWords(), 4);
  llvm::SmallVector<Id, 7> members(LogTable::kHeaderWords, u32);
  members.push_back(addArrayType(module, u32, 2 * sites, 4));
  members.push_back(addArrayType(module, record, sites, 4 * table.recordWords()));
  members.push_back(addArrayType(module, record, 0, 4 * table.recordWords()));
  const Id block = addGlobal(module, Op::OpTypeStruct, 0, members).id;
  setName(module, block, "ShaderLog");
  decorate(module, block, spv::Decoration::Block);
  for (uint32_t member = 0; member <= kRecords; ++member) {
    const uint64_t offset = member == kRecords    ? table.sizeFor(0)
                            : member == kReserved ? table.reservedOffset()
                                                  : 4 * member;
    setMemberName(module, block, member, kMemberNames[member]);
    decorateMember(module, block, member, spv::Decoration::Offset, {static_cast<uint32_t>(offset)});
  }
  if (module.version < version(1, 3))
    module.addExtension("SPV_KHR_storage_buffer_storage_class");
  const Id variable = addGlobalVariable(module, spv::StorageClass::StorageBuffer, block, loc).id;
  setName(module, variable, "shader_log");
  return variable;
}

/// Builds this:
///
///   let record = ...;
///   let capacity = arrayLength(&log.records);
///   if atomicLoad(&log.requested) < capacity {
///     let ticket = atomicAdd(&log.requested, 1);
///     if ticket == 0 { write the header }
///     if ticket < capacity { log.records[ticket] = record; return; }
///   }
///   count it in log.overflows[site];
///   if it is the first { log.reserved[site] = record; }
///
/// `requested` stops growing once the log is full, so it cannot wrap around to a record that is in use.
class RecordWriter {
public:
  RecordWriter(Module& module, const LogTable& table, Id log, Loc loc)
      : module_(module), table_(table), log_(log), u32_(intType(module)),
        code_(module, "log_record",
              {{"site", u32_},
               {"invocation", vectorType(module, u32_, 3)},
               {"arguments", arrayType(module, u32_, table.argumentWords)}},
              loc),
        site_(code_.parameters[0]) {}

  Id build() {
    record_ = makeRecord();
    setName(module_, record_, "record");
    capacity_ = b().emit(Op::OpArrayLength, u32_, {log_, kRecords});
    setName(module_, capacity_, "capacity");
    const Id requested = atomic(Op::OpAtomicLoad, {number(LogTable::kRequestedWord)});
    code_.when(b().compare(Op::OpULessThan, requested, capacity_), [&] { takeNextSlot(); });
    takeReservedSlot();
    b().emit(Op::OpReturn, {});
    return code_.function.id();
  }

private:
  Builder& b() { return *code_.b; }
  Id number(uint32_t value) const { return u32Constant(module_, value); }

  /// A load, or an addition of 1.
  Id atomic(Op op, Words path) {
    const bool isVulkanModel = module_.hasCapability(spv::Capability::VulkanMemoryModel);
    llvm::SmallVector<Id, 4> operands = {b().accessChain(log_, path),
                                         number(word(isVulkanModel ? spv::Scope::QueueFamily : spv::Scope::Device)),
                                         number(word(spv::MemorySemanticsMask::MaskNone))};
    if (op == Op::OpAtomicIAdd)
      operands.push_back(number(1));
    return b().emit(op, u32_, operands);
  }

  void takeNextSlot() {
    const Id ticket = atomic(Op::OpAtomicIAdd, {number(LogTable::kRequestedWord)});
    setName(module_, ticket, "ticket");
    code_.when(b().compare(Op::OpIEqual, ticket, number(0)), [&] {
      const auto store = [&](uint32_t member, Id value) { b().store(b().accessChain(log_, {number(member)}), value); };
      store(LogTable::kSignatureWord, number(LogTable::kSignature));
      store(LogTable::kIdWord, number(table_.id));
      store(LogTable::kCapacityWord, capacity_);
    });
    code_.when(b().compare(Op::OpULessThan, ticket, capacity_), [&] {
      b().store(b().accessChain(log_, {number(kRecords), ticket}), record_);
      b().emit(Op::OpReturn, {});
    });
  }

  void takeReservedSlot() {
    const Id low = b().binary(Op::OpIMul, site_, number(2));
    const Id earlier = atomic(Op::OpAtomicIAdd, {number(kOverflows), low});
    setName(module_, earlier, "earlier");
    code_.when(b().compare(Op::OpIEqual, earlier, number(UINT32_MAX)), [&] {
      const Id high = b().binary(Op::OpIAdd, low, number(1));
      atomic(Op::OpAtomicIAdd, {number(kOverflows), high});
    });
    code_.when(b().compare(Op::OpIEqual, earlier, number(0)),
               [&] { b().store(b().accessChain(log_, {number(kReserved), site_}), record_); });
  }

  Id makeRecord() {
    llvm::SmallVector<Id, 16> words = {site_};
    for (uint32_t index = 0; index < LogTable::kInvocationWords; ++index)
      words.push_back(b().extract(code_.parameters[1], {index}));
    for (uint32_t index = 0; index < table_.argumentWords; ++index)
      words.push_back(b().extract(code_.parameters[2], {index}));
    Id sum = number(table_.id);
    const Id factor = number(LogTable::kChecksumFactor);
    for (const Id next : words)
      sum = b().binary(Op::OpIMul, b().binary(Op::OpBitwiseXor, sum, next), factor);
    setName(module_, sum, "checksum");
    words.push_back(sum);
    const Id block = pointee(module_, module_.typeOf(log_));
    return b().construct(elementType(module_, module_.def(block)[kRecords]), words);
  }

  Module& module_;
  const LogTable& table_;
  const Id log_;
  const Id u32_;
  Procedure code_;
  const Id site_;
  Id record_ = 0;
  Id capacity_ = 0;
};

void appendScalarWords(Builder& b, Id value, llvm::SmallVectorImpl<Id>& words) {
  Module& module = b.module;
  const Id type = module.typeOf(value);
  const Id u32 = intType(module);
  if (isBool(module, type)) {
    words.push_back(b.emit(Op::OpSelect, u32, {value, u32Constant(module, 1), u32Constant(module, 0)}));
    return;
  }
  const uint32_t width = bitWidth(module, type);
  if (width == 64) {
    // A constant needs no 64-bit type in the WGSL, which has none for floats.
    if (const std::optional<uint64_t> bits = constantValue(module, value)) {
      words.append({u32Constant(module, *bits), u32Constant(module, *bits >> 32)});
      return;
    }
    const Id halves = b.bitcast(vectorType(module, u32, 2), value);
    words.append({b.extract(halves, {0U}), b.extract(halves, {1U})});
    return;
  }
  if (width < 32 && isFloat(module, type))
    value = b.emit(Op::OpFConvert, floatType(module), {value});
  else if (width < 32)
    value = b.emit(isSigned(module, type) ? Op::OpSConvert : Op::OpUConvert, u32, {value});
  words.push_back(b.bitcast(u32, value));
}

Function& declare(Module& module, llvm::ArrayRef<Procedure::Parameter> parameters, Loc loc) {
  llvm::SmallVector<Id, 4> types;
  for (const Procedure::Parameter& parameter : parameters)
    types.push_back(parameter.type);
  const Id result = voidType(module);
  return module.createFunction(module.create(Op::OpFunction, result, {0, functionType(module, result, types)}, loc));
}

} // namespace

Procedure::Procedure(Module& module, std::string_view name, llvm::ArrayRef<Parameter> parameters, Loc loc)
    : function(declare(module, parameters, loc)) {
  setName(module, function.id(), name);
  for (const Parameter& parameter : parameters) {
    Inst& inst = module.create(Op::OpFunctionParameter, parameter.type, {}, loc);
    function.header.append(inst);
    setName(module, inst.id, parameter.name);
    this->parameters.push_back(inst.id);
  }
  b.emplace(module, appendBlock(module, function), nullptr, loc);
}

void Procedure::when(Id condition, llvm::function_ref<void()> body) {
  Module& module = b->module;
  const Loc loc = b->loc;
  Block& taken = appendBlock(module, function);
  Block& merge = module.createBlock(function);
  b->emit(Op::OpSelectionMerge, {merge.id, word(spv::SelectionControlMask::MaskNone)});
  b->emit(Op::OpBranchConditional, {condition, taken.id, merge.id});
  b.emplace(module, taken, nullptr, loc);
  body();
  if (b->block().empty() || !isTerminator(b->block().last()->op))
    b->emit(Op::OpBranch, {merge.id});
  function.blocks.push_back(&merge);
  b.emplace(module, merge, nullptr, loc);
}

LogBuffer addLogBuffer(Module& module, const LogTable& table, Loc loc) {
  const Id variable = addVariable(module, table, loc);
  return {variable, RecordWriter(module, table, variable, loc).build()};
}

void appendArgumentWords(Builder& b, Id value, llvm::SmallVectorImpl<Id>& words) {
  const Inst& def = b.module.def(value);
  if (!isVector(b.module, def.type))
    return appendScalarWords(b, value, words);
  for (uint32_t index = 0; index < componentCount(b.module, def.type); ++index)
    appendScalarWords(b, def.is(Op::OpConstantComposite) ? def[index] : b.extract(value, {index}), words);
}

} // namespace weave::passes
