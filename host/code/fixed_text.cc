#include "host/code/fixed_text.h"

namespace weave::host {

constexpr FixedText kTypeScriptText{
#include "runtime.ts.inc"
    ,
#include "log.ts.inc"
    ,
#include "log_buffer.ts.inc"
};

constexpr FixedText kRustText{
#include "runtime.rs.inc"
    ,
#include "log.rs.inc"
    ,
#include "log_buffer.rs.inc"
};

} // namespace weave::host
