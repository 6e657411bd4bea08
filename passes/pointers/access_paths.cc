#include "passes/pointers/access_paths.h"

#include "ir/builder.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/types.h"

namespace weave::passes {

using namespace ir;

AccessPath AccessPaths::intern(const Node& node, uint32_t key) {
  const auto [entry, added] = index_.try_emplace({word(node.parent), key}, static_cast<AccessPath>(nodes_.size()));
  if (added)
    nodes_.push_back(node);
  return entry->second;
}

AccessPath AccessPaths::root(Id value) {
  return intern({.root = value, .type = pointee(module_, module_.typeOf(value))}, value);
}

std::optional<AccessPath> AccessPaths::step(AccessPath path, uint32_t step) {
  if (path == AccessPath::Null)
    return path;
  const Node parent = node(path);
  const Id type = elementType(module_, parent.type, step);
  if (!type)
    return std::nullopt;
  return intern({parent.root, path, step, type, parent.indexCount + (step == kElement ? 1 : 0)}, step);
}

std::optional<AccessPath> AccessPaths::chain(AccessPath path, Words indices) {
  std::optional<AccessPath> at = path;
  for (size_t index = 0; at && index < indices.size(); ++index) {
    const bool isMember = module_.def(node(*at).type).is(Op::OpTypeStruct);
    at = step(*at, isMember ? constantValue(module_, indices[index]).value_or(kElement) : kElement);
  }
  return at;
}

AccessPaths::Steps AccessPaths::stepsOf(AccessPath path) const {
  Steps steps;
  for (; node(path).parent != AccessPath::Null; path = node(path).parent)
    steps.push_back(node(path).step);
  std::reverse(steps.begin(), steps.end());
  return steps;
}

bool AccessPaths::isReadOnly(AccessPath path) const {
  const Id root = rootOf(path);
  bool isBufferBlock = false;
  for (; node(path).parent != AccessPath::Null; path = node(path).parent) {
    const Id outer = node(node(path).parent).type;
    if (findMemberDecoration(module_, outer, node(path).step, spv::Decoration::NonWritable))
      return true;
    isBufferBlock |= hasDecoration(module_, outer, spv::Decoration::BufferBlock);
  }
  isBufferBlock |= hasDecoration(module_, node(path).type, spv::Decoration::BufferBlock);
  return hasDecoration(module_, root, spv::Decoration::NonWritable) ||
         (storageClass(module_, module_.typeOf(root)) == spv::StorageClass::Uniform && !isBufferBlock);
}

Id AccessPaths::pointTo(Builder& b, AccessPath path, Words indices) const {
  Steps operands = stepsOf(path);
  for (uint32_t& operand : llvm::reverse(operands)) {
    if (operand != kElement || indices.empty()) {
      operand = b.u32(operand == kElement ? 0 : operand);
    } else {
      operand = indices.back();
      indices = indices.drop_back();
    }
  }
  return b.accessChain(rootOf(path), operands);
}

} // namespace weave::passes
