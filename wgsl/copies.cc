#include "wgsl/copies.h"

#include "ir/operands.h"

#include <llvm/ADT/DenseMap.h>

namespace weave::wgsl {

using namespace ir;

void forEachLeaf(const Module& module, const Values& values, Id value, llvm::function_ref<void(Id)> visit) {
  for (llvm::SmallVector<Id, 8> work{value}; !work.empty();) {
    const Id id = work.pop_back_val();
    if (values[id].form == Form::Folded || values[id].form == Form::Place)
      forEachId(module, module.def(id), [&](Id operand) { work.push_back(operand); });
    else
      visit(values.variableOf(id));
  }
}

llvm::SmallVector<Move, 8> orderCopies(const Module& module, const Values& values, std::span<const Copy> copies,
                                       const Copy* omitted) {
  llvm::SmallVector<Move, 8> moves;
  for (const Copy& copy : copies)
    if (&copy != omitted && !isIdle(values, copy))
      moves.push_back({Move::Kind::Assign, &copy});
  if (moves.size() < 2)
    return moves;

  struct Node {
    /// The other moves whose variables it reads, and how many such reads of its own variable are still to come.
    llvm::SmallVector<uint32_t, 2> reads;
    uint32_t readers = 0;
    bool isComputed = false;
  };
  std::vector<Node> nodes(moves.size());
  llvm::SmallDenseMap<Id, uint32_t, 8> writers;
  for (uint32_t index = 0; index < moves.size(); ++index)
    writers[values.variableOf(moves[index].copy->phi->id)] = index;
  for (uint32_t index = 0; index < moves.size(); ++index) {
    forEachLeaf(module, values, moves[index].copy->value, [&](Id leaf) {
      if (const auto writer = writers.find(leaf); writer != writers.end() && writer->second != index) {
        nodes[index].reads.push_back(writer->second);
        ++nodes[writer->second].readers;
      }
    });
  }

  llvm::SmallVector<uint32_t, 8> ready;
  for (uint32_t index = 0; index < nodes.size(); ++index)
    if (nodes[index].readers == 0)
      ready.push_back(index);
  llvm::SmallVector<Move, 8> ordered;
  const auto add = [&](uint32_t index, Move::Kind kind) {
    ordered.push_back({kind, moves[index].copy});
    if (!std::exchange(nodes[index].isComputed, true))
      for (const uint32_t read : nodes[index].reads)
        if (--nodes[read].readers == 0)
          ready.push_back(read);
  };
  for (uint32_t done = 0, stuck = nodes.size(); done < nodes.size();) {
    if (done < ready.size()) {
      const uint32_t index = ready[done++];
      add(index, nodes[index].isComputed ? Move::Kind::AssignSaved : Move::Kind::Assign);
    } else if (!nodes[--stuck].isComputed) {
      add(stuck, Move::Kind::Save);
    }
  }
  return ordered;
}

} // namespace weave::wgsl
