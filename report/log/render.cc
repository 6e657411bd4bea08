// The decoders that `--typescript` and `--rust` write print the same text.
#include "host/log_table.h"
#include "report/log/decode.h"
#include "report/text.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <tuple>

namespace weave::report {
namespace {

std::string counted(uint64_t count, std::string_view noun) {
  return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

std::string describeInvocation(const LogSite& site, const LogRecord& record) {
  const auto [x, y, z] = record.invocation;
  const std::string start = "(" + std::to_string(x) + ", " + std::to_string(y);
  return site.isFragment ? "pixel " + start + ")" : "invocation " + start + ", " + std::to_string(z) + ")";
}

/// " at FILE:LINE:COLUMN", as far as that is known.
std::string at(const Place& place) {
  if (place.line == 0)
    return "";
  return " at " + printable(place.file) + ":" + std::to_string(place.line) +
         (place.column ? ":" + std::to_string(place.column) : "");
}

void appendRecord(std::string& out, const LogSite& site, const LogRecord& record) {
  constexpr std::string_view kVerbs[] = {" panicked", " aborted", " printed"};
  const bool isPrint = site.kind == LogSite::Kind::Print;
  out.append(describeInvocation(site, record)).append(kVerbs[static_cast<size_t>(site.kind)]);
  out += (site.frames.empty() ? "" : at(site.frames.front())) + (isPrint ? ": " : ":\n");
  llvm::StringRef message = record.message;
  message.consume_back("\n");
  for (const llvm::StringRef line : llvm::split(message, '\n'))
    out += printable(line) + "\n";
  if (isPrint)
    return;
  for (size_t depth = 0; depth < site.frames.size(); ++depth) {
    const Place& frame = site.frames[depth];
    const std::string number = std::to_string(depth);
    out += std::string(4 - std::min<size_t>(number.size(), 4), ' ') + number + ": ";
    out += (frame.function.empty() ? "<unknown>" : printable(frame.function)) + at(frame) + "\n";
  }
}

/// For each site that panicked, its lowest invocation, so that the same run always reads the same.
void appendPanicSummaries(std::string& out, const Log& log) {
  const auto order = [](const LogRecord& record) {
    return std::tie(record.invocation[2], record.invocation[1], record.invocation[0]);
  };
  std::vector<const LogRecord*> lowest(log.sites.size());
  for (const LogRecord& record : log.records)
    if (const LogRecord*& best = lowest[record.site]; !best || order(record) < order(*best))
      best = &record;
  std::erase_if(
      lowest, [&](const LogRecord* record) { return !record || log.sites[record->site].kind == LogSite::Kind::Print; });
  std::ranges::stable_sort(lowest, [&](const LogRecord* a, const LogRecord* b) { return order(*a) < order(*b); });
  for (const LogRecord* record : lowest) {
    const LogSite& site = log.sites[record->site];
    out += out.empty() ? "" : "\n";
    appendRecord(out, site, *record);
    if (site.count > 1)
      out += "(and " + counted(site.count - 1, "more invocation") + " at this place)\n";
  }
}

void appendJsonFrames(std::string& out, const LogSite& site) {
  out += ",\"frames\":[";
  for (const Place& frame : site.frames) {
    out += &frame == site.frames.data() ? "{\"function\":" : ",{\"function\":";
    appendJsonString(out, frame.function);
    out += ",\"file\":";
    appendJsonString(out, frame.file);
    out += ",\"line\":" + std::to_string(frame.line) + ",\"column\":" + std::to_string(frame.column) + "}";
  }
  out += "]}\n";
}

std::string renderJson(const Log& log) {
  std::string out;
  for (const LogRecord& record : log.records) {
    const LogSite& site = log.sites[record.site];
    const auto [x, y, z] = record.invocation;
    out.append("{\"kind\":\"").append(host::LogSite::kKindNames[static_cast<size_t>(site.kind)]);
    out += (site.isFragment ? "\",\"pixel\":[" : "\",\"invocation\":[") + std::to_string(x) + "," + std::to_string(y);
    out += (site.isFragment ? "" : "," + std::to_string(z)) + "],\"message\":";
    appendJsonString(out, record.message);
    appendJsonFrames(out, site);
  }
  for (const LogSite& site : log.sites) {
    if (site.lost == 0)
      continue;
    out += R"({"kind":"lost","count":)" + std::to_string(site.lost);
    appendJsonFrames(out, site);
  }
  return out;
}

} // namespace

std::string renderLog(const Log& log, LogStyle style) {
  if (style == LogStyle::Json)
    return renderJson(log);
  std::string out;
  for (const LogRecord& record : log.records)
    if (const LogSite& site = log.sites[record.site]; style == LogStyle::All || site.kind == LogSite::Kind::Print)
      appendRecord(out, site, record);
  if (style == LogStyle::Summary)
    appendPanicSummaries(out, log);
  if (log.lost)
    out += "\n" + counted(log.lost, "record") + " lost: the log was full, and would need " +
           std::to_string(log.sizeNeeded) + " bytes to hold them all\n";
  return out;
}

} // namespace weave::report
