#pragma once

#include "host/code/model.h"
#include "host/code/text.h"

namespace weave::host {

/// Prints the Rust module of one pipeline, inside the module `pipelines`.
void printRustPipeline(CodeWriter& out, const CodeModel& model, const CodePipeline& pipeline);

} // namespace weave::host
