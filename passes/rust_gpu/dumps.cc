#include "passes/rust_gpu/dumps.h"

#include "ir/debug/lift.h"
#include "ir/debug/records.h"
#include "ir/operands.h"
#include "passes/cleanup/remove_dead_code.h"

#include <llvm/ADT/STLExtras.h>

namespace weave::passes {
namespace {

using namespace ir;

/// For each id, an instruction with a location that needs it, directly or through other globals.
std::vector<const Inst*> findLocatedUsers(const Module& module) {
  std::vector<const Inst*> users(module.bound());
  const auto note = [&](const Inst& inst, const Inst* user) {
    const auto use = [&](Id id) {
      if (id < users.size() && !users[id])
        users[id] = user;
    };
    use(inst.type);
    forEachId(module, inst, use);
  };
  forEachLocatedInst(module, [&](const Inst& inst) {
    if (inst.function() && inst.loc != Loc::None)
      note(inst, &inst);
  });
  for (const Inst* inst = module.globals.last(); inst; inst = inst->previous())
    if (users[inst->id])
      note(*inst, users[inst->id]);
  return users;
}

} // namespace

llvm::Error refuseEarlyDump(const Module& module) {
  if (!isEarlyDump(module))
    return llvm::Error::success();
  return error("this is one of rust-gpu's early dumps, which still has Linkage or Generic pointers")
      .note("only --lower-debuginfo and --strip-debug work on it")
      .help("use the post-inline dump: RUSTGPU_CODEGEN_ARGS=--dump-post-inline=DIR");
}

llvm::Error resolveZombies(Module& module) {
  const auto isZombie = [](const Inst& inst) { return rustGpuDecoration(inst, 'Z').has_value(); };
  if (!findRustGpuImport(module) || llvm::none_of(module.annotations, isZombie))
    return llvm::Error::success();
  if (llvm::Error failure = removeDeadCode(module))
    return failure;

  const std::vector<const Inst*> users = findLocatedUsers(module);
  llvm::Error failures = llvm::Error::success();
  for (Inst& decoration : module.annotations) {
    if (!isZombie(decoration))
      continue;
    if (const Inst& zombie = module.def(decoration[0]); !zombie.isErased()) {
      const Inst* user = users[zombie.id];
      const std::string_view reason = *rustGpuDecoration(decoration, 'Z');
      failures = llvm::joinErrors(std::move(failures),
                                  error(zombie.loc == Loc::None && !zombie.block() && user ? *user : zombie,
                                        reason.empty() ? "unsupported code, with no reason given" : reason)
                                      .note("rust-gpu could not compile this, and an entry point needs it"));
    }
    module.erase(decoration);
  }
  return failures;
}

bool isDump(const ir::Module& module) { return findRustGpuImport(module) != nullptr; }

} // namespace weave::passes
