#include "ir/analysis/cfg.h"
#include "ir/module.h"
#include "ir/text_buffer.h"

#include <gtest/gtest.h>

#include <random>

namespace weave::ir {
namespace {

TEST(TextBuffer, KeepsItsTextAsItGrowsAndMoves) {
  TextBuffer text;
  std::string expected;
  for (size_t size = 0; size < 100; ++size) {
    const std::string piece(size, static_cast<char>('0' + size % 10));
    text.append(piece);
    text.endAt(writeDecimal(text.room(kMaxDecimalDigits), size));
    expected += piece + std::to_string(size);
  }
  EXPECT_EQ(std::exchange(text, {}).view(), expected);
  text.append("again");
  EXPECT_EQ(text.view(), "again");
}

TEST(Grammar, FindsNamesAroundGaps) {
  EXPECT_EQ(enumName("BuiltIn", 0), "Position");
  EXPECT_EQ(enumName("BuiltIn", 2), "2");
  EXPECT_EQ(enumName("BuiltIn", 3), "ClipDistance");
  EXPECT_EQ(enumName("BuiltIn", 4424), "BaseVertex");
  EXPECT_EQ(enumName("BuiltIn", UINT32_MAX), "4294967295");
  EXPECT_EQ(enumName("NoSuchKind", 0), "0");
  EXPECT_EQ(opName(Op::OpExtension), "OpExtension");
  EXPECT_EQ(opName(Op::OpTerminateInvocation), "OpTerminateInvocation");
  for (const uint32_t unknown : {9U, kCoreOpcodes - 1, kCoreOpcodes, 0xffffU}) {
    EXPECT_EQ(opName(static_cast<Op>(unknown)), "an unknown instruction");
    EXPECT_FALSE(shapeOf(static_cast<Op>(unknown)).known);
  }
}

TEST(Locations, FindsWhatWasAddedWithoutASearch) {
  Locations locations;
  const FileId file = locations.internFile("a");
  const auto at = [&](uint32_t line) { return Location{.span = {file, line}}; };
  std::vector<Loc> handles;
  for (uint32_t line = 1; line < 3000; ++line)
    handles.push_back(line % 700 == 1 ? locations.intern(at(line)) : locations.add(at(line)));
  for (uint32_t line = 1; line < 3000; ++line)
    ASSERT_EQ(locations.intern(at(line)), handles[line - 1]);
}

/// The blocks that can be reached without passing `avoided`.
std::vector<bool> reachedWithout(const Cfg& cfg, const Function& function, const Block* avoided) {
  std::vector<bool> reached(function.blocks.size());
  for (std::vector<Block*> work{&function.entry()}; !work.empty();) {
    const Block* block = work.back();
    work.pop_back();
    if (block == avoided || reached[block->index])
      continue;
    reached[block->index] = true;
    llvm::append_range(work, cfg.successors(*block));
  }
  return reached;
}

TEST(Dominators, MeetTheirDefinitionOnRandomGraphs) {
  for (uint32_t seed = 0; seed < 300; ++seed) {
    std::mt19937 random(seed);
    Module module;
    Function& function = module.createFunction(module.create(Op::OpFunction, 0, {0, 0}));
    const size_t count = 2 + seed % 24;
    while (function.blocks.size() < count)
      function.blocks.push_back(&module.createBlock(function));
    const auto target = [&] { return function.blocks[1 + random() % (count - 1)]->id; };
    for (Block* block : function.blocks)
      block->append(random() % 3 ? module.create(Op::OpBranchConditional, 0, {0, target(), target()})
                                 : module.create(Op::OpBranch, 0, {target()}));

    const Cfg cfg(module, function);
    const Dominators dominators(cfg);
    const std::vector<bool> reachable = reachedWithout(cfg, function, nullptr);
    for (const Block* a : function.blocks) {
      const std::vector<bool> reached = reachedWithout(cfg, function, a);
      for (const Block* b : function.blocks) {
        ASSERT_EQ(dominators.dominates(*a, *b), reachable[b->index] && !reached[b->index]) << "seed " << seed;
        ASSERT_EQ(llvm::count(cfg.successors(*a), b), llvm::count(cfg.predecessors(*b), a)) << "seed " << seed;
      }
    }
  }
}

} // namespace
} // namespace weave::ir
