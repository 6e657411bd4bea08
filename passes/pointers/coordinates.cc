#include "passes/pointers/coordinates.h"

#include "ir/constants.h"
#include "ir/types.h"

#include <llvm/Support/MathExtras.h>

namespace weave::passes {

using namespace ir;

namespace {

Id toU32(Builder& b, Id value, bool isSignedValue) {
  const uint32_t width = bitWidth(b.module, b.module.typeOf(value));
  if (const std::optional<uint64_t> bits = constantValue(b.module, value); bits && width)
    return b.u32(isSignedValue ? llvm::SignExtend64(*bits, width) : *bits);
  if (width == 32)
    return b.bitcast(intType(b.module), value);
  return b.emit(isSignedValue ? Op::OpSConvert : Op::OpUConvert, intType(b.module), {value});
}

/// The index that is `back` places before the last, as a `u32`.
Id indexFromEnd(Builder& b, const Coordinates& reference, uint32_t back) {
  if (back >= reference.indices.size())
    return b.u32(0);
  const Id index = reference.indices.rbegin()[back];
  return toU32(b, index, isSigned(b.module, b.module.typeOf(index)));
}

llvm::SmallDenseMap<uint32_t, uint32_t> positionsOf(Targets targets) {
  llvm::SmallDenseMap<uint32_t, uint32_t> positions;
  for (uint32_t position = 0; position < targets.size(); ++position)
    positions[word(targets[position])] = position;
  return positions;
}

Id retag(Builder& b, const Coordinates& from, Targets wider) {
  if (from.targets.size() < 2 || !from.tag)
    return b.u32(from.targets.empty() ? 0 : llvm::find(wider, from.targets.front()) - wider.begin());
  const auto positions = positionsOf(wider);
  const auto moved = [&](uint32_t position) { return positions.lookup(word(from.targets[position])); };
  if (const std::optional<uint64_t> known = constantValue(b.module, from.tag); known && *known < from.targets.size())
    return b.u32(moved(*known));
  // Most targets usually keep their distance from the first, so only the others need a select.
  const uint32_t shift = moved(0);
  Id tag = shift ? b.binary(Op::OpIAdd, from.tag, b.u32(shift)) : from.tag;
  for (uint32_t position = 1; position < from.targets.size(); ++position) {
    if (moved(position) == position + shift)
      continue;
    const Id matches = hasTarget(b, from, position);
    tag = b.select(matches, b.u32(moved(position)), tag);
  }
  return tag;
}

/// Folds a constant, so that pointers that are known give a plain answer. `op` is OpLogicalAnd or OpLogicalOr.
Id combine(Builder& b, Op op, Id left, Id right) {
  for (const auto& [known, other] : {std::pair(left, right), std::pair(right, left)})
    if (const std::optional<uint64_t> value = constantValue(b.module, known))
      return (*value != 0) == (op == Op::OpLogicalAnd) ? other : known;
  return b.binary(op, left, right);
}

} // namespace

uint32_t encodedSize(const AccessPaths& paths, Targets targets) {
  uint32_t indices = 0;
  for (const AccessPath path : targets)
    indices = std::max(indices, paths.indexCount(path));
  return indices + (targets.size() > 1 ? 1 : 0);
}

Ids encode(Builder& b, const AccessPaths& paths, const Coordinates& from, Targets wider) {
  Ids encoded;
  if (wider.size() > 1)
    encoded.push_back(retag(b, from, wider));
  for (uint32_t back = encodedSize(paths, wider) - encoded.size(); back > 0; --back)
    encoded.push_back(indexFromEnd(b, from, back - 1));
  return encoded;
}

Coordinates decode(Targets targets, Words encoded) {
  const bool hasTag = targets.size() > 1;
  return {targets, hasTag ? encoded.front() : 0, Ids(encoded.begin() + (hasTag ? 1 : 0), encoded.end())};
}

Id hasTarget(Builder& b, const Coordinates& reference, uint32_t position) {
  if (const std::optional<uint64_t> known = reference.tag ? constantValue(b.module, reference.tag) : 0)
    return boolConstant(b.module, *known == position);
  return b.compare(Op::OpIEqual, reference.tag, b.u32(position));
}

Id areEqual(Builder& b, const AccessPaths& paths, const Coordinates& left, const Coordinates& right) {
  const auto positions = positionsOf(right.targets);
  Id any = boolConstant(b.module, false);
  for (uint32_t position = 0; position < left.targets.size(); ++position) {
    const AccessPath path = left.targets[position];
    const auto match = positions.find(word(path));
    if (match == positions.end())
      continue;
    Id all = hasTarget(b, left, position);
    all = combine(b, Op::OpLogicalAnd, all, hasTarget(b, right, match->second));
    for (uint32_t back = 0; back < paths.indexCount(path); ++back) {
      const Id index = indexFromEnd(b, left, back);
      all = combine(b, Op::OpLogicalAnd, all, b.compare(Op::OpIEqual, index, indexFromEnd(b, right, back)));
    }
    any = combine(b, Op::OpLogicalOr, any, all);
  }
  return any;
}

Id distance(Builder& b, Id type, const Coordinates& left, const Coordinates& right) {
  const Id index = indexFromEnd(b, left, 0);
  const Id difference = b.binary(Op::OpISub, index, indexFromEnd(b, right, 0));
  return bitWidth(b.module, type) == 32 ? b.bitcast(type, difference) : b.emit(Op::OpSConvert, type, {difference});
}

void advance(Builder& b, Coordinates& reference, Id count) {
  if (reference.indices.empty())
    return;
  const Id index = indexFromEnd(b, reference, 0);
  reference.indices.back() = b.binary(Op::OpIAdd, index, toU32(b, count, true));
}

} // namespace weave::passes
