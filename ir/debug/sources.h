/// Source files as a module spells them: their names, their text and the unit of their columns.
#pragma once

#include "ir/module.h"

namespace weave::ir {

/// An OpSourceExtension, which says that the columns in Rust files are bytes from 1 already.
constexpr std::string_view kColumnsMarker = "spirv-weave.columns.1";

bool hasColumnsMarker(const Module& module);
/// Adds the marker if any file is Rust. From then on, columns are converted as the module is written.
void addColumnsMarker(Module& module);

bool isRustFile(const SourceFile& file);

/// The file that an OpString names, which is added if there is none. None if `string` is no OpString.
FileId fileNamedBy(Module& module, Id string);

/// Cuts `text` into pieces that each fit one instruction. Consumers start a new line at each piece, so cuts are made
/// after a line break wherever there is one.
std::vector<std::string_view> splitSourceText(std::string_view text);

/// Gives the OpSource `source`, which has a file and no text, the `text`, with as many continuations as that takes.
void addOpSourceText(Module& module, Inst& source, std::string_view text);

/// Takes the text out of each OpSource whose file `matches`, along with its continuations.
void removeOpSourceText(Module& module, llvm::function_ref<bool(std::string_view file)> matches);

} // namespace weave::ir
