#include "wgsl/wrappers.h"

#include "ir/decorations.h"
#include "ir/types.h"
#include "target/layout.h"

namespace weave::wgsl {
namespace {

bool isWrapper(const ir::Module& module, const target::Layouts& layouts, const Inst& type) {
  // A member with a name is the author's, and tells the reader something.
  return type.is(Op::OpTypeStruct) && type.size() == 1 && ir::members(module, type.id).front().name.empty() &&
         layouts.of(type.id).size == layouts.of(type[0]).size && layouts.memberSizes(type.id).front() == 0;
}

} // namespace

llvm::SmallDenseSet<Id, 8> findUnwrappedBuffers(const ir::Module& module, const target::Layouts& layouts) {
  llvm::SmallDenseSet<Id, 8> buffers;
  // naga's HLSL writer takes immediate data only as a struct.
  for (const Inst* buffer : layouts.buffers())
    if (buffer->as<spv::StorageClass>(0) != spv::StorageClass::PushConstant &&
        isWrapper(module, layouts, module.def(ir::pointee(module, buffer->type))))
      buffers.insert(buffer->id);
  if (buffers.empty())
    return buffers;
  // What uses a buffer as a whole needs the struct.
  module.forEachBodyInst([&](const Inst& inst) {
    if (inst.is(Op::OpLoad) || inst.is(Op::OpStore) || inst.is(Op::OpCopyMemory) || inst.is(Op::OpCopyObject) ||
        (ir::isAccessChain(inst.op) && inst.size() == 1))
      buffers.erase(inst[0]);
    if (inst.is(Op::OpCopyMemory))
      buffers.erase(inst[1]);
  });
  return buffers;
}

} // namespace weave::wgsl
