#pragma once

#include "host/log_table.h"
#include "ir/module.h"

#include <map>

namespace weave::passes {

/// Makes the frames of a place in Rust begin where a native panic is reported, and end where its backtrace would.
class RustFrames {
public:
  explicit RustFrames(const ir::Module& module);

  /// Drops the entry point that `#[spirv]` wraps around the user's, and a panic's innermost `#[track_caller]` frames.
  void trim(host::LogSite& site);

private:
  bool tracksCaller(const host::LogFrame& frame);

  /// The text of each file that the module embeds, by its name.
  std::map<std::string, std::string_view> texts_;
  std::map<std::string, llvm::SmallVector<llvm::StringRef, 0>> lines_;
};

} // namespace weave::passes
