/// The instructions that `--log` records, and what each has to say.
#pragma once

#include "host/log_table.h"
#include "ir/debug/frames.h"

namespace weave::passes {

/// Whether `inst` is rust-gpu's Abort, an OpAbortKHR or a DebugPrintf.
bool isLogSite(const ir::Module& module, const ir::Inst& inst);

struct DescribedSite {
  host::LogSite site;
  /// One for each value in the site's message.
  std::vector<ir::Id> arguments;
};

/// `inst` lies in an entry point. It may get instructions before it, which take an abort's message apart.
llvm::Expected<DescribedSite> describeSite(ir::Module& module, ir::Frames& frames, ir::Inst& inst);

} // namespace weave::passes
