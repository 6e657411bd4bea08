/// Reads the buffer that a shader has written under `--log`.
///
///   const weave::Log log = weave::decodeLog(result.reflection, bytes);
///   std::cerr << (log.error ? weave::render(*log.error) : weave::render(log));
#pragma once

#include "weave/diagnostic.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace weave {

/// A place in the shader that panics or prints.
struct LogSite {
  enum class Kind : uint8_t { Panic, Abort, Print };

  Kind kind = Kind::Print;
  /// Otherwise it is in a compute shader.
  bool isFragment = false;
  /// The place itself, then each call that led there. May be empty. Rust's columns are those of a native panic.
  std::vector<Place> frames;
  /// How often it was reached, and how many of those records found no room.
  uint64_t count = 0;
  uint64_t lost = 0;
};

struct LogRecord {
  /// An index into `Log::sites`.
  size_t site = 0;
  /// The global invocation id, or the pixel's x and y.
  std::array<uint32_t, 3> invocation{};
  /// UTF-8, as the shader has it. `render` makes it safe to print.
  std::string message;
};

struct Log {
  /// Why the buffer could not be read. All else is then empty.
  std::optional<Diagnostic> error;
  /// Every site of the shader, reached or not.
  std::vector<LogSite> sites;
  /// In the order in which they were written. Those from a full log come last: at most one for each site.
  std::vector<LogRecord> records;
  /// How many records found no room. Each site that was reached has at least one that did.
  uint64_t lost = 0;
  /// In bytes, a buffer that would have lost none.
  uint64_t sizeNeeded = 0;
};

/// `reflection` is the JSON that was written with the WGSL, and `buffer` the whole of what was bound as the log.
WEAVE_API Log decodeLog(std::string_view reflection, std::string_view buffer);

enum class LogStyle : uint8_t {
  /// Every print, then for each site that panicked its lowest invocation and a count of the others.
  Summary,
  /// Every record.
  All,
  /// One line of JSON for each record, then one for each site that lost some.
  Json,
};

/// Valid UTF-8 that holds no control character but line breaks. Empty if nothing was logged.
WEAVE_API std::string render(const Log& log, LogStyle style = LogStyle::Summary);

} // namespace weave
