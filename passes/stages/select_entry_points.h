#pragma once

#include "host/changes.h"
#include "ir/module.h"

namespace weave::passes {

/// Keeps only the entry points that `--entry-point` names, or all if it names none. What only the others used is left
/// for `removeDeadCode`.
///
///   OpEntryPoint Vertex %vs "vs"
///   OpEntryPoint Fragment %fs "fs"   ->   OpEntryPoint Fragment %fs "fs"
llvm::Error selectEntryPoints(ir::Module& module, const target::WgslOptions& options, const host::HostChanges& host);

/// Whether `selectEntryPoints` keeps `entry`. One that was linked answers to its old name and to its new one.
bool isSelected(const host::EntryKey& entry, const target::WgslOptions& options, const host::StagePlan& stages);

/// For messages: "`a`, `b` and 30 more", or "none".
std::string listNames(llvm::ArrayRef<std::string> names);

} // namespace weave::passes
