#pragma once

#include "wgsl/printer.h"

namespace weave::wgsl {

/// Chooses the name of a parameter, a local variable or a value: its OpName, that of its `let` in the source, one for
/// its role, or else a number.
///
///   let stops_len = arrayLength(&stops);    let mass = bodies[i].mass;    let v3 = mass * 2.0f;
void nameLocal(Printer& p, Id id, bool countsLoop = false);

} // namespace weave::wgsl
