#include "ir/module.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/Support/Allocator.h>

#include <bit>
#include <forward_list>

namespace weave::ir {
namespace {

ExtSet classifyImport(std::string_view name) {
  static constexpr std::pair<std::string_view, ExtSet> kPrefixes[] = {
      {"GLSL.std.450", ExtSet::Glsl},
      {"Rust.rustc_codegen_spirv.", ExtSet::RustGpu},
      {"NonSemantic.Rust.rustc_codegen_spirv.", ExtSet::RustGpu},
      {"NonSemantic.Shader.DebugInfo.", ExtSet::DebugInfo},
      {"NonSemantic.DebugPrintf", ExtSet::DebugPrintf},
      {"NonSemantic.", ExtSet::OtherNonSemantic},
      {"SPV_AMD_", ExtSet::Vendor},
  };
  for (auto [prefix, set] : kPrefixes)
    if (name.starts_with(prefix))
      return set;
  return ExtSet::Unknown;
}

bool isName(Op op) { return op == Op::OpName || op == Op::OpMemberName; }

/// A hash table of instructions by their contents, at most half full.
class InternTable {
public:
  bool empty() const { return slots_.empty(); }
  void reset(size_t capacity) {
    slots_.assign(capacity, nullptr);
    count_ = 0;
  }

  /// The slot that holds such an instruction, or the empty one where it belongs.
  Inst*& find(Op op, Id type, Words operands) {
    constexpr uint64_t kMultiplier = 0x9e3779b97f4a7c15;
    uint64_t hash = (uint64_t{type} << 16 | word(op)) * kMultiplier;
    for (const uint32_t operand : operands)
      hash = (std::rotl(hash, 29) ^ operand) * kMultiplier;
    for (size_t at = hash >> 32;; ++at) {
      Inst*& slot = slots_[at & (slots_.size() - 1)];
      if (!slot || (slot->is(op) && slot->type == type && slot->operands() == operands))
        return slot;
    }
  }

  /// Keeps an equal instruction that is there already.
  void add(Inst& inst) {
    if (2 * ++count_ > slots_.size())
      for (Inst* old : std::exchange(slots_, std::vector<Inst*>(2 * slots_.size())))
        if (old && !old->isErased())
          place(*old);
    place(inst);
  }

private:
  void place(Inst& inst) {
    if (Inst*& slot = find(inst.op, inst.type, inst.operands()); !slot)
      slot = &inst;
  }

  std::vector<Inst*> slots_;
  size_t count_ = 0;
};

Inst* findNamed(const InstList& list, std::string_view name) {
  for (Inst& inst : list)
    if (inst.string(0) == name)
      return &inst;
  return nullptr;
}

} // namespace

struct Module::Storage {
  llvm::BumpPtrAllocatorImpl<llvm::MallocAllocator, 16384> arena;
  size_t nextChunk = 128;
  llvm::SmallVector<std::vector<uint32_t>, 1> binaries;
  std::forward_list<Function> functions;
  llvm::SmallDenseMap<Id, ExtSet> sets;
  InternTable interned;
};

Module::Module() : storage_(std::make_unique<Storage>()), defs_(1, &missing_), attachments_(1) {}
Module::~Module() = default;

std::array<InstList*, 11> Module::sections() {
  return {&capabilities, &extensions, &imports,   &memoryModel, &entryPoints, &executionModes,
          &sources,      &names,      &processes, &annotations, &globals};
}

std::array<const InstList*, 11> Module::sections() const {
  std::array<const InstList*, 11> lists{};
  llvm::copy(const_cast<Module*>(this)->sections(), lists.begin());
  return lists;
}

Id Module::newId() {
  defs_.push_back(&missing_);
  return bound() - 1;
}

void Module::reserveIds(Id bound) {
  if (bound > defs_.size()) {
    defs_.reserve(bound + bound / 4 + 32);
    defs_.resize(bound, &missing_);
  }
}

void Module::growInstructions() {
  constexpr size_t kLargestChunk = 1024;
  const size_t count = storage_->nextChunk;
  storage_->nextChunk = std::min(count * 2, kLargestChunk);
  free_ = {storage_->arena.Allocate<Inst>(count), count};
}

std::span<uint32_t> Module::copy(Words words, size_t extra) {
  const std::span<uint32_t> space(storage_->arena.Allocate<uint32_t>(words.size() + extra), words.size() + extra);
  llvm::copy(words, space.begin());
  return space;
}

std::span<uint32_t> Module::keepWords(std::vector<uint32_t> words) {
  return storage_->binaries.emplace_back(std::move(words));
}

Inst& Module::create(Op op, Id type, Words operands, Loc loc) {
  return createWithId(op, type, shapeOf(op).hasResult ? newId() : 0, operands, loc);
}

Inst& Module::createWithId(Op op, Id type, Id id, Words operands, Loc loc) {
  assert(op != Op::OpLabel);
  return createInPlace(op, type, id, copy(operands), loc);
}

Block& Module::createBlock(Function& function, Id id) {
  Label& label = *new (storage_->arena.Allocate<Label>()) Label;
  Block& block = label.contents;
  label.op = Op::OpLabel;
  label.id = block.id = id ? id : newId();
  label.list_ = &block;
  defs_[label.id] = &label;
  block.function_ = &function;
  block.isBlock_ = true;
  return block;
}

Function& Module::createFunction(Inst& def) {
  Function& function = storage_->functions.emplace_front();
  function.header.function_ = &function;
  function.header.append(def);
  functions.push_back(&function);
  return function;
}

void Module::setOperands(Inst& inst, Words operands) {
  if (operands.size() > inst.size_)
    inst.words_ = copy(operands).data();
  else if (!operands.empty())
    std::memmove(inst.words_, operands.data(), operands.size() * sizeof(uint32_t));
  inst.size_ = operands.size();
}

void Module::addOperands(Inst& inst, Words operands) {
  const std::span<uint32_t> space = copy(inst.operands(), operands.size());
  llvm::copy(operands, space.begin() + inst.size_);
  inst.words_ = space.data();
  inst.size_ = space.size();
}

void Module::rewrite(Inst& inst, Op op, Words operands) {
  inst.op = op;
  setOperands(inst, operands);
}

void Module::erase(Inst& inst) {
  if (inst.isErased())
    return;
  if (inst.id && defs_[inst.id] == &inst) {
    forEachAttached(inst.id, [&](Inst& attached) { erase(attached); });
    defs_[inst.id] = &missing_;
  }
  if (inst.list_ && !inst.is(Op::OpLabel))
    inst.list_->remove(inst);
  inst.op = Op::OpNop;
}

void Module::erase(Block& block) {
  for (Inst& inst : block)
    erase(inst);
  erase(def(block.id));
}

void Module::erase(Function& function) {
  for (Block* block : function.blocks)
    erase(*block);
  function.blocks.clear();
  for (Inst& inst : function.header)
    erase(inst);
}

Id Module::intern(Op op, Id type, Words operands) {
  InternTable& table = storage_->interned;
  auto isPlain = [&](const Inst& inst) {
    bool decorated = false;
    if (isBetween(inst.op, Op::OpTypeArray, Op::OpTypeStruct) || inst.is(Op::OpConstantComposite))
      forEachAttached(inst.id, [&](const Inst& attached) { decorated |= !isName(attached.op); });
    return !decorated;
  };

  if (table.empty()) {
    table.reset(256);
    for (Inst& inst : globals)
      if ((isConstant(inst.op) || inst.is(Op::OpUndef) || isTypeDeclaration(inst.op)) && isPlain(inst))
        table.add(inst);
  }
  Inst*& slot = table.find(op, type, operands);
  if (slot && isPlain(*slot))
    return slot->id;
  Inst& inst = create(op, type, operands);
  globals.append(inst);
  if (slot)
    slot = &inst;
  else
    table.add(inst);
  return inst.id;
}

void Module::forgetInterned() { storage_->interned.reset(0); }

void Module::attach(Inst& inst) {
  (isName(inst.op) ? names : annotations).append(inst);
  const Id target = inst[0];
  if (target >= bound())
    return;
  if (target >= attached_.size()) {
    attached_.reserve(defs_.capacity());
    attached_.resize(bound());
  }
  attachments_.push_back({&inst, attached_[target]});
  attached_[target] = attachments_.size() - 1;
}

void Module::addImport(Inst& import) {
  imports.append(import);
  lastImport_ = import.id;
  lastSet_ = storage_->sets[import.id] = classifyImport(import.string(0));
}

Id Module::import(std::string_view name) {
  if (const Inst* found = findNamed(imports, name))
    return found->id;
  std::vector<uint32_t> words;
  appendString(words, name);
  Inst& inst = create(Op::OpExtInstImport, 0, words);
  addImport(inst);
  return inst.id;
}

ExtSet Module::setOf(Id import) const { return import < bound() ? storage_->sets.lookup(import) : ExtSet::Unknown; }

bool Module::hasCapability(spv::Capability capability) const {
  return llvm::any_of(capabilities, [&](const Inst& inst) { return inst[0] == word(capability); });
}

void Module::addCapability(spv::Capability capability) {
  if (!hasCapability(capability))
    capabilities.append(create(Op::OpCapability, 0, {word(capability)}));
}

void Module::removeCapability(spv::Capability capability) {
  for (Inst& inst : capabilities)
    if (inst[0] == word(capability))
      erase(inst);
}

void Module::addExtension(std::string_view name) {
  if (findNamed(extensions, name))
    return;
  std::vector<uint32_t> words;
  appendString(words, name);
  extensions.append(create(Op::OpExtension, 0, words));
}

void Module::removeExtension(std::string_view name) {
  while (Inst* inst = findNamed(extensions, name))
    erase(*inst);
}

} // namespace weave::ir
