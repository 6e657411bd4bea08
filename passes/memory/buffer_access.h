/// Reading and writing what a buffer declared, in the type that now holds its bytes. An access chain becomes a byte
/// address, and each scalar is then looked up by its address, so nothing here depends on how that type was chosen.
#pragma once

#include "passes/memory/atomic_ops.h"
#include "passes/memory/composites.h"
#include "passes/memory/narrow_stores.h"
#include "target/buffer_types.h"

namespace weave::passes {

/// One variable's view of a buffer.
struct BufferView {
  const target::BufferType* declared = nullptr;
  const target::BufferType* stored = nullptr;
  /// The variable whose type is now `stored`, or an array of that.
  ir::Id variable = 0;
  /// How many indices choose among an array of bindings.
  uint32_t bindingIndices = 0;
};

class BufferAccess {
public:
  /// With `packsHalves`, every f16 is part of a word.
  BufferAccess(ir::Module& module, target::BufferTypes& bufferTypes, bool packsHalves)
      : module_(module), bufferTypes_(bufferTypes), packsHalves_(packsHalves), values_(module), mover_(module),
        narrow_(module) {}

  /// `user` is a load, a store, an atomic or OpArrayLength, whose pointer has these `indices` in the declared type.
  llvm::Error rewrite(ir::Inst& user, const BufferView& view, ir::Words indices);
  bool isExhausted() const { return values_.isExhausted(); }
  /// May cut blocks.
  void finish() {
    values_.finish();
    narrow_.finish();
  }

private:
  struct Term {
    ir::Id index;
    uint32_t stride;
    /// The index is less than this.
    uint64_t count;
  };

  /// `offset`, plus index * stride for each term, in bytes.
  struct Offset {
    uint64_t offset = 0;
    llvm::SmallVector<Term, 2> terms;

    bool isZero() const { return offset == 0 && terms.empty(); }
    bool isMultipleOf(uint32_t size) const;
  };

  /// A part of the declared type.
  struct Address {
    const BufferView* view;
    llvm::SmallVector<ir::Id, 1> binding;
    const target::BufferType* laidOut;
    Offset at;
    /// How many indices lead here.
    uint32_t depth = 0;

    Address as(const target::BufferType& other, uint32_t skip = 0) const;
  };

  /// A part of the stored type, and what is left of an offset within it.
  struct StoredPart {
    PointerPath path;
    const target::BufferType* laidOut;
    Offset rest;
    /// The spread array of which the last index picks an element, if it does so at run time.
    const target::BufferType* choice = nullptr;
  };

  void step(Address& address, ir::Id index) const;
  static llvm::SmallVector<ir::Id, 4> captures(const Address& address);
  Address partOf(Address address, ir::Words captured, ir::Id index);

  bool descend(ir::Builder* b, StoredPart& place);
  bool descendSequence(ir::Builder* b, StoredPart& place);
  bool isStoredAsItself(const Address& address);
  StoredPart locate(ir::Builder& b, const Address& address);
  ir::Id pointerTo(ir::Builder& b, const StoredPart& place);
  ir::Id read(ir::Builder& b, StoredPart place);
  ir::Id sum(ir::Builder& b, const Offset& offset, uint32_t unit);
  ir::Id arithmetic(ir::Builder& b, ir::Op op, ir::Id left, ir::Id right = 0);

  const target::BufferType* wordsFor(const Address& address);
  ir::Id load(ir::Builder& b, const Address& address);
  ir::Id loadScalar(ir::Builder& b, const Address& address);
  void store(ir::Builder& b, const Address& address, ir::Id value);
  void storeScalar(ir::Builder& b, const Address& address, ir::Id value);
  Offset withAddendsApart(Offset offset) const;
  ir::Id bitPosition(ir::Builder& b, Offset withinWord);
  llvm::Error rewriteLength(ir::Inst& user, Address address);
  llvm::Error rewriteAtomic(ir::Inst& user, const Address& address);

  ir::Id typeOf(const target::BufferType& laidOut) { return target::BufferTypes::declare(module_, laidOut); }

  ir::Module& module_;
  target::BufferTypes& bufferTypes_;
  bool packsHalves_;
  Composites values_;
  AtomicMover mover_;
  NarrowStores narrow_;
  /// Index arithmetic that the scalars of one access share, by block, opcode and operands.
  std::map<std::tuple<ir::Id, ir::Op, ir::Id, ir::Id>, ir::Id> computed_;
};

} // namespace weave::passes
