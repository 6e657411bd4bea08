#pragma once

#include "ir/analysis/features.h"
#include "ir/module.h"

namespace weave::passes {

/// Makes an OpKill in a called function end the invocation, if its shader has a loop. WGSL's `discard` ends nothing, so
/// the callers would run on with a made-up result, on which a loop may never end. Without a loop they do no harm, since
/// a discarded invocation writes nothing.
///
///   fn advance() { discard; return; }           fn advance() { killed = true; discard; return; }
///   loop { advance(); }                   ->    loop { advance(); if killed { return; } }
llvm::Error unwindKills(ir::Module& module);

/// Whether the module has a kill, a call and a loop.
bool mayKillInCallee(const ir::Features& features);

} // namespace weave::passes
