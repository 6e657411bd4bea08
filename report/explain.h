/// From positions in the WGSL back to the source, by a source map. See `Translator::explain`.
#pragma once

#include "report/log_reader.h"
#include "report/source_options.h"
#include "weave/weave.hpp"

namespace weave::report {

Result explainPosition(std::string_view sourceMap, WgslPosition position, const SourceOptions& options);
Result explainLog(std::string_view sourceMap, std::string_view log, const SourceOptions& options);

} // namespace weave::report
