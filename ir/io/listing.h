#pragma once

#include "ir/module.h"

namespace weave::ir {

/// For a module without locations. Adds the file `name`, whose text is the module's disassembly, and gives each
/// function, each instruction in one and each global variable its line there as its location.
///
/// The text is that of `spirv-dis --raw-id --no-indent --no-header`. SPIRV-Tools takes several times as long to write
/// it as we take to translate the module. Without text, the lines are the same.
FileId locateInListing(Module& module, std::string_view name, bool withText = true);

} // namespace weave::ir
