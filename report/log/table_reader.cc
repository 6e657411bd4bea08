#include "report/log/table_reader.h"

#include "ir/diagnostic.h"
#include "report/json.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace weave::report {
namespace {

namespace json = llvm::json;
using host::LogSite;
using host::LogTable;
using host::LogValue;

/// Reads the members of objects, and remembers the first that is wrong.
class TableReader {
public:
  LogTable read(const json::Value& value) {
    LogTable table{.id = number(value, "id", UINT32_MAX),
                   .argumentWords = number(value, "argumentWords", LogTable::kMaxArgumentWords)};
    for (const json::Value& site : array(value, "sites")) {
      table.sites.push_back(readSite(site));
      expect(host::argumentWords(table.sites.back().message) <= table.argumentWords, "argumentWords");
    }
    return table;
  }

  /// The member `key` of `object`, as a number up to `most`. Without `fallback`, the member must be there.
  uint32_t number(const json::Value& object, llvm::StringRef key, uint32_t most,
                  std::optional<uint32_t> fallback = {}) {
    const json::Value* value = member(object, key);
    if (!value && fallback)
      return *fallback;
    const double found = value && value->getAsNumber() ? *value->getAsNumber() : -1;
    return expect(found >= 0 && found <= most, key) ? static_cast<uint32_t>(found) : 0;
  }

  /// The key of a member that was missing or wrong. Empty if all is well.
  llvm::StringRef malformedKey;

private:
  bool expect(bool holds, llvm::StringRef key) {
    if (!holds && malformedKey.empty())
      malformedKey = key;
    return holds;
  }

  static const json::Value* member(const json::Value& object, llvm::StringRef key) {
    return object.getAsObject() ? object.getAsObject()->get(key) : nullptr;
  }

  std::string string(const json::Value& object, llvm::StringRef key) {
    const json::Value* value = member(object, key);
    return expect(value && value->getAsString(), key) ? value->getAsString()->str() : "";
  }

  llvm::ArrayRef<json::Value> array(const json::Value& object, llvm::StringRef key) {
    const json::Array* found = member(object, key) ? member(object, key)->getAsArray() : nullptr;
    if (!expect(found != nullptr, key))
      return {};
    return {found->data(), found->size()};
  }

  LogValue readValue(const json::Value& object) {
    const std::string conversion = string(object, "conversion");
    LogValue value{.conversion = conversion[0],
                   .bits = number(object, "bits", 64),
                   .components = number(object, "components", 4, 1),
                   .flags = member(object, "flags") ? string(object, "flags") : "",
                   .width = number(object, "width", LogValue::kMaxDigits, 0)};
    if (member(object, "precision"))
      value.precision = number(object, "precision", LogValue::kMaxDigits);
    expect(conversion.size() == 1 && llvm::is_contained(LogValue::kConversions, value.conversion), "conversion");
    expect(value.bits == 32 || value.bits == 64, "bits");
    expect(value.components > 0, "components");
    return value;
  }

  LogSite readSite(const json::Value& object) {
    const auto* kind = std::ranges::find(LogSite::kKindNames, string(object, "kind"));
    expect(kind != std::end(LogSite::kKindNames), "kind");
    LogSite site{.kind = static_cast<LogSite::Kind>(kind - LogSite::kKindNames),
                 .isFragment = string(object, "stage") == "fragment"};
    for (const json::Value& piece : array(object, "message")) {
      if (piece.getAsString())
        site.message.emplace_back(piece.getAsString()->str());
      else
        site.message.emplace_back(readValue(piece));
    }
    for (const json::Value& frame : array(object, "frames"))
      site.frames.push_back({string(frame, "function"), string(frame, "file"), number(frame, "line", UINT32_MAX),
                             number(frame, "column", UINT32_MAX)});
    return site;
  }
};

ir::Diagnostic notAReflection(const llvm::Twine& reason) {
  return ir::error("the first file is not a reflection file: " + reason).help("`--reflect` writes one as OUTPUT.json");
}

} // namespace

llvm::Expected<LogTable> readLogTable(std::string_view reflection) {
  llvm::Expected<json::Value> root = parseJson(reflection, notAReflection);
  if (!root)
    return root.takeError();
  if (!root->getAsObject() || !root->getAsObject()->get("entryPoints"))
    return notAReflection("it has no `entryPoints`");
  const json::Value* log = root->getAsObject()->get("log");
  if (!log)
    return ir::error("the reflection file describes no log").help("translate the shader with `--log`");

  TableReader reader;
  const uint32_t version = reader.number(*log, "version", UINT32_MAX);
  if (reader.malformedKey.empty() && version != LogTable::kVersion)
    return ir::error("the reflection file describes a log of version " + llvm::Twine(version) +
                     ", and this spirv-weave reads version " + llvm::Twine(LogTable::kVersion))
        .help("decode it with the spirv-weave that wrote it");
  LogTable table = reader.read(*log);
  if (!reader.malformedKey.empty())
    return ir::error("the reflection file is damaged: `" + reader.malformedKey +
                     "` in its log is missing or malformed");
  if (table.sites.empty())
    return ir::error("the shader has no log, because none of its compute and fragment shaders can panic or print")
        .help("the warning from translating it with `--log` says how to keep them");
  return table;
}

} // namespace weave::report
