/// Names, values and their layouts in generated Rust. Paths start at `runtime` and `types`.
#pragma once

#include "host/code/model.h"
#include "host/code/text.h"

namespace weave::host {

std::string rustIdentifier(const CodeName& name);
/// Prints `pub NAME: TYPE,`.
void printRustField(CodeWriter& out, const CodeName& name, std::string_view type);

/// The type of a scalar's value, which is `f32` for an f16.
std::string_view rustScalar(Scalar scalar);
/// The type that a writer takes a reference to: a slice for a runtime array, and otherwise the value's.
std::string rustBorrowedType(const CodeModel& model, TypeIndex type);
/// The `runtime::Buffer` for one of the model's `minSizes`.
std::string rustBufferType(const CodeModel& model, TypeIndex type);

/// Prints the module `types`, and each struct's `runtime::Layout`.
void printRustStructs(CodeWriter& out, const CodeModel& model);

} // namespace weave::host
