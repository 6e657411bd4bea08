/// Stores to part of a 32-bit word, whose other parts may belong to other invocations.
#pragma once

#include "ir/builder.h"

#include <llvm/ADT/MapVector.h>

namespace weave::passes {

class NarrowStores {
public:
  explicit NarrowStores(ir::Module& module) : module_(module) {}

  /// Puts `bits` where `mask` has ones; `bits` has none elsewhere. `word` is empty, or any list of numbers that
  /// only stores to the same word of this variable share.
  void add(ir::Builder& b, ir::Id pointer, ir::Id bits, ir::Id mask, std::vector<uint64_t> word);

  /// Joins the stores to one word that nothing separates, and gives each its instructions:
  ///
  ///   the whole word                 *p = bits
  ///   an invocation's own memory     *p = *p & ~mask | bits
  ///   otherwise                      let old = atomicLoad(p);
  ///                                  if (old & mask & ~bits) != 0 { atomicAnd(p, bits | ~mask) }
  ///                                  if (bits & ~old) != 0 { atomicOr(p, bits) }
  ///
  /// One `atomicXor` of the bits that differ would do for a single writer. But two invocations that store the same
  /// value, as when they set a flag, would both flip them and leave the old one.
  void finish();

private:
  struct Store {
    ir::Id bits = 0;
    ir::Id mask = 0;
    std::vector<uint64_t> word;
  };

  void joinIn(const ir::Block& block);
  bool join(ir::Inst& earlier, ir::Inst& later);
  bool expand(ir::Inst& placeholder, const Store& store);

  ir::Module& module_;
  /// By an OpStore that stands in until `finish`.
  llvm::MapVector<ir::Inst*, Store> stores_;
};

} // namespace weave::passes
