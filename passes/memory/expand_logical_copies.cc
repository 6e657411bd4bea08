#include "passes/memory/expand_logical_copies.h"

#include "ir/types.h"
#include "passes/memory/composites.h"

#include <llvm/ADT/DenseSet.h>

namespace weave::passes {
namespace {

using namespace ir;

bool isSameInWgsl(const Module& module, Id a, Id b) {
  for (; isArray(module, a); a = elementType(module, a))
    b = elementType(module, b);
  return a == b || !module.def(a).is(Op::OpTypeStruct);
}

class Expander {
public:
  explicit Expander(Module& module) : module_(module), values_(module) {}

  llvm::Error run() {
    std::vector<Inst*> copies;
    module_.forEachBodyInst([&](Inst& inst) {
      if (inst.is(Op::OpCopyLogical))
        copies.push_back(&inst);
    });
    for (Inst* copy : copies) {
      const Id source = (*copy)[0];
      if (!matches(module_.typeOf(source), copy->type))
        return error(*copy, "OpCopyLogical needs two types with the same members and lengths");
      if (isSameInWgsl(module_, module_.typeOf(source), copy->type))
        continue;
      Builder b(module_, *copy);
      values_.replace(*copy, convert(b, source, copy->type));
      if (llvm::Error failure = values_.checkGrowth(*copy))
        return failure;
    }
    values_.finish();
    return llvm::Error::success();
  }

private:
  bool matches(Id from, Id to) {
    if (from == to || !compared_.insert({from, to}).second)
      return true;
    const Inst& type = module_.def(from);
    if (type.op != module_.def(to).op || elementCount(module_, from) != elementCount(module_, to))
      return false;
    if (!type.is(Op::OpTypeStruct))
      return type.is(Op::OpTypeArray) && matches(type[0], elementType(module_, to));
    for (uint32_t index = 0; index < type.size(); ++index)
      if (!matches(type[index], elementType(module_, to, index)))
        return false;
    return true;
  }

  Id convert(Builder& b, Id value, Id type) {
    if (module_.typeOf(value) == type)
      return value;
    if (isSameInWgsl(module_, module_.typeOf(value), type))
      return b.emit(Op::OpCopyLogical, type, {value});
    return values_.convert(b, value, type, [&](Builder& at, Id part, Id to) { return convert(at, part, to); });
  }

  Module& module_;
  Composites values_;
  llvm::DenseSet<std::pair<Id, Id>> compared_;
};

} // namespace

llvm::Error expandLogicalCopies(ir::Module& module) { return Expander(module).run(); }

bool hasLogicalCopies(const ir::Features& features) { return features.has(ir::Op::OpCopyLogical); }

} // namespace weave::passes
