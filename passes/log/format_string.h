/// The format strings of NonSemantic.DebugPrintf, which are printf's with vectors:
/// `%[FLAGS][WIDTH][.PRECISION][vN][l]C`.
#pragma once

#include "host/log_table.h"
#include "ir/module.h"

namespace weave::passes {

struct FormattedMessage {
  host::LogMessage message;
  /// One for each value in `message`.
  std::vector<ir::Id> arguments;
  /// How many more were given than the format takes.
  size_t ignored = 0;
};

/// Matches `format` with `arguments`. An error is at `at`. The argument's type gives the size of a value, whether or
/// not the format has an `l`, and an OpString for `%s` becomes text.
llvm::Expected<FormattedMessage> matchFormat(const ir::Module& module, const ir::Inst& at, std::string_view format,
                                             ir::Words arguments);

/// The conversion that prints a value of `type`, such as `%v3f`. Empty if there is none.
std::string conversionFor(const ir::Module& module, ir::Id type);

} // namespace weave::passes
