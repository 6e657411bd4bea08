#pragma once

#include "host/log_table.h"
#include "ir/module.h"
#include "target/options.h"

namespace weave::passes {

/// Makes each Abort and DebugPrintf of a compute or fragment shader write a record to a new storage buffer at `slot`,
/// and leaves neither: an Abort becomes a return. The module is structurized. The result has what the records leave
/// out: texts and frames. It has no sites if nothing can be logged, and then there is no buffer.
///
///   %p = OpExtInst %void %printf 1 "i is %u" %i    ->    log_record(3, global_id, array(i))
///
/// Each call that leads to a site is inlined first. A site then stands for one whole backtrace, and the shader keeps
/// no call stack.
llvm::Expected<host::LogTable> addLog(ir::Module& module, target::BindingSlot slot);

} // namespace weave::passes
