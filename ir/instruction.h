/// Instructions and the lists that hold them. All are owned by their `Module`, and never move in memory.
#pragma once

#include "ir/spirv.h"

#include <cassert>
#include <span>
#include <string_view>
#include <vector>

namespace weave::ir {

class Block;
class Function;
class InstList;

/// One instruction. Its operands are the words after the result type and the result id, as in the binary.
class Inst {
public:
  Op op = Op::OpNop;
  Id type = 0;
  Id id = 0;
  Loc loc = Loc::None;

  uint32_t size() const { return size_; }
  /// The operand `index`. It is 0 past the end, which is also what an absent optional operand means.
  uint32_t operator[](size_t index) const { return index < size_ ? words_[index] : 0; }
  template <class Enum>
  Enum as(size_t index) const {
    return static_cast<Enum>((*this)[index]);
  }
  /// The operands from `first` on.
  Words operands(size_t first = 0) const { return first < size_ ? Words(words_ + first, size_ - first) : Words(); }
  std::span<uint32_t> mutableOperands() { return {words_, size_}; }
  /// The literal string that starts at operand `index`.
  std::string_view string(size_t index) const;

  /// To add operands, use `Module::setOperands`.
  void set(size_t index, uint32_t value) {
    assert(index < size_);
    words_[index] = value;
  }
  void removeOperands(size_t first, size_t count);

  bool is(Op other) const { return op == other; }
  /// Erased instructions, and what `Module::def` gives for an id without a definition, are OpNop.
  bool isErased() const { return op == Op::OpNop; }

  Inst* next() const { return next_; }
  Inst* previous() const { return previous_; }
  InstList* list() const { return list_; }
  /// The block that holds the instruction, or null. For an OpLabel, the block that it names.
  Block* block() const;
  /// The function that holds the instruction, or null for a global. For an OpFunction, the function that it opens.
  Function* function() const;

private:
  friend class InstList;
  friend class Module;

  uint32_t* words_ = nullptr;
  Inst* next_ = nullptr;
  Inst* previous_ = nullptr;
  InstList* list_ = nullptr;
  uint32_t size_ = 0;
};

/// How many operand words the literal string `text` takes.
constexpr size_t wordCount(std::string_view text) { return text.size() / 4 + 1; }

/// Appends `text` as a literal string.
void appendString(std::vector<uint32_t>& words, std::string_view text);

/// A linked list of instructions. While iterating, any instruction may be erased and any may be inserted (those after
/// the current one are then visited), but the current one must not be moved.
class InstList {
public:
  class Iterator {
  public:
    using iterator_category = std::forward_iterator_tag;
    using value_type = Inst;
    using difference_type = std::ptrdiff_t;
    using pointer = Inst*;
    using reference = Inst&;

    Iterator() = default;
    explicit Iterator(Inst* at) : at_(at) {}
    Inst& operator*() const { return *at_; }
    Inst* operator->() const { return at_; }
    Iterator& operator++() {
      do
        at_ = at_->next();
      while (at_ && at_->isErased());
      return *this;
    }
    Iterator operator++(int) {
      const Iterator old = *this;
      ++*this;
      return old;
    }
    bool operator==(const Iterator&) const = default;

  private:
    Inst* at_ = nullptr;
  };

  InstList() = default;
  InstList(const InstList&) = delete;
  InstList& operator=(const InstList&) = delete;

  Iterator begin() const { return Iterator(first_); }
  Iterator end() const { return {}; }
  bool empty() const { return !first_; }
  Inst* first() const { return first_; }
  Inst* last() const { return last_; }
  /// The function that this list is part of, if any.
  Function* function() const { return function_; }

  /// Puts `inst` before `before`, or last if that is null, taking it out of the list it was in.
  void insert(Inst* before, Inst& inst) {
    if (inst.list_)
      inst.list_->remove(inst);
    inst.list_ = this;
    inst.next_ = before;
    inst.previous_ = before ? before->previous_ : last_;
    (inst.previous_ ? inst.previous_->next_ : first_) = &inst;
    (before ? before->previous_ : last_) = &inst;
  }
  void append(Inst& inst) { insert(nullptr, inst); }
  /// Unlinks `inst`, which stays defined. To delete it, use `Module::erase`.
  void remove(Inst& inst) {
    (inst.previous_ ? inst.previous_->next_ : first_) = inst.next_;
    (inst.next_ ? inst.next_->previous_ : last_) = inst.previous_;
    inst.list_ = nullptr;
  }

private:
  friend class Inst;
  friend class Module;

  Inst* first_ = nullptr;
  Inst* last_ = nullptr;
  Function* function_ = nullptr;
  bool isBlock_ = false;
};

/// The instructions of a block, without its OpLabel.
class Block : public InstList {
public:
  Id id = 0;
  /// The position in `Function::blocks` when a `Cfg` was last built. It indexes the tables of analyses.
  uint32_t index = 0;

  Inst& terminator() const { return *last(); }
  /// The OpSelectionMerge or OpLoopMerge, if this is a header.
  Inst* merge() const {
    Inst* inst = last() ? last()->previous() : nullptr;
    return inst && (inst->is(Op::OpSelectionMerge) || inst->is(Op::OpLoopMerge)) ? inst : nullptr;
  }
  /// The first instruction that is neither a phi nor a variable.
  Inst* firstOrdinary() const;
};

class Function {
public:
  /// The OpFunction, then its parameters.
  InstList header;
  /// The entry block first, and each block after its dominators. Empty for a declaration.
  std::vector<Block*> blocks;

  Inst& def() const { return *header.first(); }
  Id id() const { return def().id; }
  Block& entry() const { return *blocks.front(); }

  struct Parameters {
    Inst* first;
    InstList::Iterator begin() const { return InstList::Iterator(first); }
    InstList::Iterator end() const { return {}; }
  };
  Parameters parameters() const { return {def().next()}; }

  /// Visits the instructions of every block.
  template <class Visit>
  void forEachInst(Visit&& visit) const {
    for (const Block* block : blocks)
      for (Inst& inst : *block)
        visit(inst);
  }
};

inline Block* Inst::block() const { return list_ && list_->isBlock_ ? static_cast<Block*>(list_) : nullptr; }
inline Function* Inst::function() const { return list_ ? list_->function_ : nullptr; }

} // namespace weave::ir
