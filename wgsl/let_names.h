#pragma once

#include "ir/debug/frames.h"

namespace weave::wgsl {

/// rust-gpu gives no local a name, but it embeds the source. This finds the `let` of `value`, which is first
/// used at `used`, and returns its name. Empty if there is none, or if the value may be only a part of it.
///
///   let scale = width / 2.0;    ->    "scale" for the location of `width / 2.0`
std::string_view findLetName(const ir::Module& module, ir::Frames& frames, const ir::Inst& value, ir::Loc used);

} // namespace weave::wgsl
