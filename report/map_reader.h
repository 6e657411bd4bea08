/// Reads source maps, ours and any other of version 3.
#pragma once

#include <llvm/Support/Error.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace weave::report {

/// Every index in it is in range or `kNone`. Lines and columns start at 0, and columns count UTF-16 code units.
struct SourceMap {
  static constexpr uint32_t kNone = UINT32_MAX;

  struct Source {
    std::string path;
    std::optional<std::string> text;
    bool isLibrary = false;
  };

  struct Frame {
    uint32_t source = kNone;
    uint32_t line = 0;
    uint32_t column = 0;
    /// Where the frame's span ends. It equals the start if the map does not say.
    uint32_t endLine = 0;
    uint32_t endColumn = 0;
    /// The index of the name of the function that holds the span.
    uint32_t name = kNone;
    /// An earlier frame: the call that this code was inlined into.
    uint32_t caller = kNone;
  };

  /// The generated text from here up to the next segment of the line.
  struct Segment {
    uint32_t line = 0;
    uint32_t column = 0;
    uint32_t frame = kNone;
  };

  /// The generated lines from here up to the next function.
  struct Function {
    uint32_t line = 0;
    uint32_t name = kNone;
    /// A frame of the user's own near a call that leads here.
    uint32_t ownCaller = kNone;
  };

  std::string file;
  uint32_t lineCount = 0;
  std::vector<Source> sources;
  std::vector<std::string> names;
  std::vector<Frame> frames;
  /// `segments` and `functions` are sorted by their position in the WGSL.
  std::vector<Segment> segments;
  std::vector<Function> functions;
};

llvm::Expected<SourceMap> readSourceMap(std::string_view bytes);

} // namespace weave::report
