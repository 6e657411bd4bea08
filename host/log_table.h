/// What `--log` tells the application: each place that can write a record, and the layout of the buffer.
/// docs/log.md describes both formats for users.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace llvm::json {
class OStream;
}

namespace weave::host {

/// One conversion of a format string, with the size of its argument in a record.
struct LogValue {
  /// printf's letters, but for `i`. `r` prints a float as Rust's `{}` does.
  static constexpr std::string_view kConversions = "duoxXfFeEgGaAr";
  static constexpr std::string_view kFlags = "-+#0";
  /// The largest width, and the largest precision.
  static constexpr uint32_t kMaxDigits = 100;

  char conversion = 'u';
  /// 32 or 64. Narrower values are extended.
  uint32_t bits = 32;
  uint32_t components = 1;
  std::string flags;
  uint32_t width = 0;
  std::optional<uint32_t> precision;

  bool isFloat() const { return kConversions.find(conversion) >= kConversions.find('f'); }
  uint32_t words() const { return bits / 32 * components; }

  auto operator<=>(const LogValue&) const = default;
};

/// Literal text, and the values between it.
using LogMessage = std::vector<std::variant<std::string, LogValue>>;

/// How many words of a record the values of `message` take.
size_t argumentWords(const LogMessage& message);

/// Lines and columns start at 1, and 0 means not known. Columns are those that the language's own messages have.
struct LogFrame {
  std::string function;
  std::string file;
  uint32_t line = 0;
  uint32_t column = 0;

  auto operator<=>(const LogFrame&) const = default;
};

struct LogSite {
  enum class Kind : uint8_t { Panic, Abort, Print };
  static constexpr std::string_view kKindNames[] = {"panic", "abort", "print"};

  Kind kind = Kind::Print;
  /// Its records name a pixel. Those of a compute shader name a global invocation id.
  bool isFragment = false;
  LogMessage message;
  /// The place itself, then each call that led there.
  std::vector<LogFrame> frames;

  auto operator<=>(const LogSite&) const = default;
};

/// The buffer is 32-bit words: the header, then a 64-bit count for each site of the records that found the log full,
/// a record reserved for each site, and the records that are handed out in order. A reserved record holds the first
/// that found the log full, so that a flood from one site hides no other.
///
/// A record is the site's index, three words for the invocation, the arguments, and a checksum.
struct LogTable {
  static constexpr uint32_t kVersion = 1;
  /// The bytes "WLG", and the version.
  static constexpr uint32_t kSignature = 0x474c57 | kVersion << 24;
  /// `kCapacity` is how many records the bound buffer can hand out, and `kRequested` how many were asked for.
  enum HeaderWord : uint8_t { kSignatureWord, kIdWord, kCapacityWord, kRequestedWord, kHeaderWords };
  static constexpr uint32_t kInvocationWords = 3;
  static constexpr uint32_t kMaxArgumentWords = 256;
  /// The checksum starts as `id`, and takes in each word as `(sum ^ word) * kChecksumFactor`.
  static constexpr uint32_t kChecksumFactor = 16777619;

  std::vector<LogSite> sites;
  /// A hash of `sites` that is never 0. It tells a buffer that another shader wrote.
  uint32_t id = 0;
  /// The room for arguments in each record.
  uint32_t argumentWords = 0;

  /// Works out the other members.
  static LogTable of(std::vector<LogSite> sites);

  uint32_t recordWords() const { return 1 + kInvocationWords + argumentWords + 1; }
  /// In bytes, where the reserved records start.
  uint64_t reservedOffset() const { return 4 * (kHeaderWords + uint64_t{2} * sites.size()); }
  /// In bytes, a buffer with `records` beside the reserved ones.
  uint64_t sizeFor(uint64_t records) const { return reservedOffset() + 4 * (sites.size() + records) * recordWords(); }
  /// WebGPU binds no less than one element of a runtime array.
  uint64_t minBindingSize() const { return sizeFor(1); }

  bool operator==(const LogTable&) const = default;
};

/// Writes the value of the reflection file's key `log`.
void writeLogTable(llvm::json::OStream& json, const LogTable& table);

} // namespace weave::host
