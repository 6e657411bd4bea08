#include "host/log_table.h"

#include <llvm/Support/DJB.h>
#include <llvm/Support/JSON.h>

#include <algorithm>

namespace weave::host {
namespace {

std::string text(std::string_view bytes) {
  return llvm::json::isUTF8(bytes) ? std::string(bytes) : llvm::json::fixUTF8(bytes);
}

void writeValue(llvm::json::OStream& json, const LogValue& value) {
  json.attribute("conversion", std::string(1, value.conversion));
  json.attribute("bits", value.bits);
  if (value.components != 1)
    json.attribute("components", value.components);
  if (!value.flags.empty())
    json.attribute("flags", value.flags);
  if (value.width)
    json.attribute("width", value.width);
  if (value.precision)
    json.attribute("precision", *value.precision);
}

void writeFrame(llvm::json::OStream& json, const LogFrame& frame) {
  json.attribute("function", text(frame.function));
  json.attribute("file", text(frame.file));
  json.attribute("line", frame.line);
  json.attribute("column", frame.column);
}

void writeSite(llvm::json::OStream& json, const LogSite& site) {
  json.attribute("kind", text(LogSite::kKindNames[static_cast<size_t>(site.kind)]));
  json.attribute("stage", site.isFragment ? "fragment" : "compute");
  json.attributeArray("message", [&] {
    for (const auto& piece : site.message) {
      if (const auto* value = std::get_if<LogValue>(&piece))
        json.object([&] { writeValue(json, *value); });
      else
        json.value(text(std::get<std::string>(piece)));
    }
  });
  json.attributeArray("frames", [&] {
    for (const LogFrame& frame : site.frames)
      json.object([&] { writeFrame(json, frame); });
  });
}

} // namespace

size_t argumentWords(const LogMessage& message) {
  size_t words = 0;
  for (const auto& piece : message)
    if (const auto* value = std::get_if<LogValue>(&piece))
      words += value->words();
  return words;
}

LogTable LogTable::of(std::vector<LogSite> sites) {
  // WGSL has no empty arrays.
  LogTable table{.sites = std::move(sites), .argumentWords = 1};
  for (const LogSite& site : table.sites)
    table.argumentWords = std::max<uint32_t>(table.argumentWords, host::argumentWords(site.message));
  std::string description;
  llvm::raw_string_ostream stream(description);
  llvm::json::OStream json(stream);
  writeLogTable(json, table);
  table.id = std::max(llvm::djbHash(description), 1U);
  return table;
}

void writeLogTable(llvm::json::OStream& json, const LogTable& table) {
  json.object([&] {
    json.attribute("version", LogTable::kVersion);
    json.attribute("id", table.id);
    json.attribute("argumentWords", table.argumentWords);
    json.attributeArray("sites", [&] {
      for (const LogSite& site : table.sites)
        json.object([&] { writeSite(json, site); });
    });
  });
}

} // namespace weave::host
