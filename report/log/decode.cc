#include "report/log/decode.h"

#include "ir/diagnostic.h"
#include "report/log/message.h"
#include "report/log/table_reader.h"
#include "report/reporter.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>

namespace weave::report {
namespace {

using host::LogTable;

static_assert(static_cast<int>(LogSite::Kind::Panic) == static_cast<int>(host::LogSite::Kind::Panic) &&
              static_cast<int>(LogSite::Kind::Abort) == static_cast<int>(host::LogSite::Kind::Abort) &&
              static_cast<int>(LogSite::Kind::Print) == static_cast<int>(host::LogSite::Kind::Print));

bool isBlank(std::string_view bytes) { return bytes.find_first_not_of('\0') == std::string_view::npos; }

ir::Diagnostic damaged(const llvm::Twine& reason) {
  return ir::error("the log is damaged: " + reason)
      .help("zero the whole buffer before each use, bind it to this shader alone, and read it once the work is done");
}

class Decoder {
public:
  Decoder(const LogTable& table, std::string_view buffer) : table_(table), buffer_(buffer) {}

  llvm::Expected<Log> run() {
    for (const host::LogSite& site : table_.sites) {
      log_.sites.push_back({.kind = static_cast<LogSite::Kind>(site.kind), .isFragment = site.isFragment});
      for (const host::LogFrame& frame : site.frames)
        log_.sites.back().frames.push_back(
            {.file = frame.file, .line = frame.line, .column = frame.column, .function = frame.function});
    }
    if (llvm::Error failure = expectSize(table_.minBindingSize(), "this shader's log takes at least"))
      return failure;
    if (!isBlank(buffer_)) {
      if (llvm::Error failure = checkHeader())
        return failure;
      if (llvm::Error failure = readRecords())
        return failure;
    }
    uint64_t total = 0;
    for (const LogSite& site : log_.sites)
      total = llvm::SaturatingAdd(total, site.count);
    log_.sizeNeeded =
        llvm::SaturatingMultiplyAdd<uint64_t>(std::max<uint64_t>(total, 1), recordBytes(), table_.sizeFor(0));
    return std::move(log_);
  }

private:
  uint32_t word(size_t index) const { return llvm::support::endian::read32le(buffer_.data() + 4 * index); }

  size_t recordBytes() const { return size_t{4} * table_.recordWords(); }
  size_t offsetOf(size_t record) const { return table_.reservedOffset() + record * recordBytes(); }

  llvm::Error expectSize(uint64_t size, const char* claim) const {
    if (buffer_.size() >= size)
      return llvm::Error::success();
    return ir::error("the buffer is too short: it has " + llvm::Twine(buffer_.size()) + " bytes, and " + claim + " " +
                     llvm::Twine(size))
        .help("pass the whole buffer that was bound as the log");
  }

  llvm::Error checkHeader() const {
    constexpr uint32_t kVersionShift = 24;
    const uint32_t signature = word(LogTable::kSignatureWord);
    if (signature << (32 - kVersionShift) != LogTable::kSignature << (32 - kVersionShift))
      return ir::error("the buffer is not a log: it is neither all zeros nor starts with a log's signature")
          .help("pass the buffer whose `origin.kind` is \"log\" in the reflection file, and zero it before each use");
    if (signature != LogTable::kSignature)
      return ir::error("the buffer is a log of version " + llvm::Twine(signature >> kVersionShift) +
                       ", and this decoder reads version " + llvm::Twine(LogTable::kVersion))
          .help("decode it with the spirv-weave that wrote the WGSL");
    if (word(LogTable::kIdWord) != table_.id)
      return ir::error("the buffer is the log of another shader, or of another build of this one")
          .help("pass the reflection file that was written with the WGSL");
    return expectSize(table_.sizeFor(word(LogTable::kCapacityWord)), "the shader wrote to one of");
  }

  llvm::Error readRecords() {
    const size_t reserved = table_.sites.size();
    const size_t room = word(LogTable::kCapacityWord);
    const size_t requested = word(LogTable::kRequestedWord);
    const size_t used = std::min(requested, room);
    for (size_t index = 0; index < used; ++index)
      if (llvm::Error failure = readRecord(reserved + index))
        return failure;
    if (used == 0 || !isBlank(buffer_.substr(offsetOf(reserved + used), (room - used) * recordBytes())))
      return damaged("its header does not count the records that it holds");

    uint64_t allOverflows = 0;
    for (size_t site = 0; site < reserved; ++site) {
      const size_t at = LogTable::kHeaderWords + 2 * site;
      const uint64_t overflows = llvm::Make_64(word(at + 1), word(at));
      if ((overflows == 0) != isBlank(buffer_.substr(offsetOf(site), recordBytes())))
        return damaged("its counts disagree with its records");
      if (overflows == 0)
        continue;
      if (llvm::Error failure = readRecord(site))
        return failure;
      LogSite& counted = log_.sites[site];
      counted.lost = overflows - 1;
      counted.count = llvm::SaturatingAdd(counted.count, counted.lost);
      log_.lost = llvm::SaturatingAdd(log_.lost, counted.lost);
      allOverflows = llvm::SaturatingAdd(allOverflows, overflows);
    }
    // `requested` stops counting soon after the log is full.
    if (allOverflows < requested - used)
      return damaged("its counts disagree with its records");
    return llvm::Error::success();
  }

  llvm::Error readRecord(size_t index) {
    llvm::SmallVector<uint32_t, 16> words;
    for (size_t at = 0; at < table_.recordWords(); ++at)
      words.push_back(word(offsetOf(index) / 4 + at));
    const uint32_t stored = words.pop_back_val();
    uint32_t checksum = table_.id;
    for (const uint32_t next : words)
      checksum = (checksum ^ next) * LogTable::kChecksumFactor;
    const uint32_t site = words[0];
    if (checksum != stored || site >= table_.sites.size() || (index < table_.sites.size() && site != index))
      return damaged("the record at byte " + llvm::Twine(offsetOf(index)) + " is not one that the shader wrote");
    const auto arguments =
        std::span<const uint32_t>(words.data(), words.size()).subspan(1 + LogTable::kInvocationWords);
    log_.records.push_back(
        {site, {words[1], words[2], words[3]}, formatLogMessage(table_.sites[site].message, arguments)});
    ++log_.sites[site].count;
    return llvm::Error::success();
  }

  const LogTable& table_;
  const std::string_view buffer_;
  Log log_;
};

} // namespace

Log decodeLog(std::string_view reflection, std::string_view buffer) {
  llvm::Expected<LogTable> table = readLogTable(reflection);
  llvm::Expected<Log> log = table ? Decoder(*table, buffer).run() : table.takeError();
  if (!log)
    return {.error = withoutPlace(ir::takeDiagnostics(log.takeError()).front())};
  return std::move(*log);
}

} // namespace weave::report
