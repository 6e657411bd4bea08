/// The parts of generated code that are the same for every shader: the files of this folder, which the build embeds.
#pragma once

#include <string_view>

namespace weave::host {

struct FixedText {
  std::string_view runtime;
  /// Only a shader with a log gets this text and the next.
  std::string_view logDecoder;
  std::string_view logBuffer;
};

extern const FixedText kTypeScriptText;
extern const FixedText kRustText;

} // namespace weave::host
