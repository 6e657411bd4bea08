#include "report/map_reader.h"

#include "ir/diagnostic.h"
#include "report/json.h"
#include "report/source_map.h"
#include "report/sources.h"
#include "report/vlq.h"

#include <llvm/Support/JSON.h>

#include <algorithm>
#include <array>

namespace weave::report {
namespace {

namespace json = llvm::json;

constexpr uint32_t kNone = SourceMap::kNone;

ir::Diagnostic notAMap(const llvm::Twine& reason) {
  return ir::error("the file is not a source map: " + reason).help("`--source-map` writes one as OUTPUT.map");
}

ir::Diagnostic malformed(const llvm::Twine& key) {
  return ir::error("the source map is damaged: `" + key + "` is malformed");
}

llvm::ArrayRef<json::Value> elements(const json::Object& object, llvm::StringRef key) {
  const json::Array* array = object.getArray(key);
  return array ? llvm::ArrayRef<json::Value>(array->data(), array->size()) : llvm::ArrayRef<json::Value>();
}

std::string stringOf(const json::Value* value) {
  return value && value->getAsString() ? value->getAsString()->str() : std::string();
}

/// -1 gives `kNone`.
std::optional<uint32_t> numberOf(const json::Value& value) {
  // Through a double, since `getAsInteger` converts one that is just out of range.
  const auto number = value.getAsNumber();
  if (!number || *number < -1 || *number >= kNone)
    return std::nullopt;
  return static_cast<uint32_t>(static_cast<int64_t>(*number));
}

/// A later version of the extension may add numbers at the end.
template <size_t Count>
std::optional<std::array<uint32_t, Count>> rowOf(const json::Value& value) {
  const json::Array* array = value.getAsArray();
  if (!array || array->size() < Count)
    return std::nullopt;
  std::array<uint32_t, Count> row{};
  for (size_t i = 0; i < Count; ++i) {
    const std::optional<uint32_t> number = numberOf((*array)[i]);
    if (!number)
      return std::nullopt;
    row[i] = *number;
  }
  return row;
}

bool isIndex(uint32_t index, size_t count) { return index == kNone || index < count; }

void readSources(const json::Object& root, SourceMap& map) {
  std::string prefix = stringOf(root.get("sourceRoot"));
  if (!prefix.empty() && !prefix.ends_with('/'))
    prefix += '/';
  constexpr size_t kMaxPathBytes = 4096;
  prefix.resize(std::min(prefix.size(), kMaxPathBytes));
  const llvm::ArrayRef<json::Value> texts = elements(root, "sourcesContent");
  for (const json::Value& path : elements(root, "sources")) {
    const size_t index = map.sources.size();
    SourceMap::Source& source = map.sources.emplace_back();
    source.path = prefix + stringOf(&path);
    source.isLibrary = isLibraryPath(source.path);
    if (index < texts.size() && texts[index].getAsString())
      source.text = stringOf(&texts[index]);
  }
  for (const json::Value& entry : elements(root, "ignoreList"))
    if (const uint32_t index = numberOf(entry).value_or(kNone); index < map.sources.size())
      map.sources[index].isLibrary = true;
}

llvm::Error readExtension(const json::Object& extension, SourceMap& map, std::vector<uint32_t>& segmentFrames) {
  const json::Value* version = extension.get("version");
  if (!version || numberOf(*version) != static_cast<uint32_t>(kExtensionVersion))
    return ir::error("the source map is from another version of spirv-weave").help("write it again with this one");
  for (const json::Value& value : elements(extension, "frames")) {
    const auto row = rowOf<7>(value);
    if (!row)
      return malformed("frames");
    const auto [source, line, column, endLine, endColumn, name, caller] = *row;
    if (!isIndex(source, map.sources.size()) || !isIndex(name, map.names.size()) || !isIndex(caller, map.frames.size()))
      return malformed("frames");
    map.frames.push_back({source, line, column, endLine, endColumn, name, caller});
  }
  for (const json::Value& value : elements(extension, "segments")) {
    const std::optional<uint32_t> frame = numberOf(value);
    if (!frame || !isIndex(*frame, map.frames.size()))
      return malformed("segments");
    segmentFrames.push_back(*frame);
  }
  for (const json::Value& value : elements(extension, "functions")) {
    const auto row = rowOf<3>(value);
    if (!row || !isIndex((*row)[1], map.names.size()) || !isIndex((*row)[2], map.frames.size()))
      return malformed("functions");
    map.functions.push_back({(*row)[0], (*row)[1], (*row)[2]});
  }
  std::ranges::stable_sort(map.functions, {}, &SourceMap::Function::line);
  return llvm::Error::success();
}

llvm::Error readMappings(std::string_view text, llvm::ArrayRef<uint32_t> segmentFrames, SourceMap& map) {
  std::array<int64_t, 5> fields{};
  auto& [column, source, sourceLine, sourceColumn, name] = fields;
  uint32_t line = 0;
  map.lineCount = std::ranges::count(text, ';') + (text.ends_with(';') ? 0 : 1);
  while (!text.empty()) {
    if (text.front() == ';') {
      ++line;
      column = 0;
    }
    if (text.front() == ';' || text.front() == ',') {
      text.remove_prefix(1);
      continue;
    }
    size_t count = 0;
    for (; !text.empty() && text.front() != ';' && text.front() != ','; ++count) {
      const std::optional<int64_t> delta = takeVlq(text);
      if (!delta || count == fields.size() || fields[count] + *delta < 0 || fields[count] + *delta >= kNone)
        return malformed("mappings");
      fields[count] += *delta;
    }
    if (count != 1 && (count < 4 || static_cast<size_t>(source) >= map.sources.size()))
      return malformed("mappings");
    SourceMap::Segment& segment = map.segments.emplace_back(SourceMap::Segment{line, static_cast<uint32_t>(column)});
    if (count == 1)
      continue;
    if (!segmentFrames.empty()) {
      segment.frame = segmentFrames.front();
      segmentFrames = segmentFrames.drop_front();
    }
    if (segment.frame == kNone) {
      segment.frame = map.frames.size();
      SourceMap::Frame& frame = map.frames.emplace_back();
      frame.source = source;
      frame.line = frame.endLine = sourceLine;
      frame.column = frame.endColumn = sourceColumn;
    }
  }
  std::ranges::stable_sort(map.segments, {}, [](const SourceMap::Segment& s) { return std::pair(s.line, s.column); });
  return llvm::Error::success();
}

} // namespace

llvm::Expected<SourceMap> readSourceMap(std::string_view bytes) {
  llvm::Expected<json::Value> parsed = parseJson(bytes, notAMap);
  if (!parsed)
    return parsed.takeError();
  const json::Object* root = parsed->getAsObject();
  if (root && root->get("sections"))
    return ir::error("index source maps, which have `sections`, cannot be read");
  if (!root || !root->getString("mappings"))
    return notAMap("it has no `mappings`");
  if (const json::Value* version = root->get("version"); !version || numberOf(*version) != 3U)
    return notAMap("its `version` is not 3");

  SourceMap map;
  map.file = stringOf(root->get("file"));
  readSources(*root, map);
  for (const json::Value& name : elements(*root, "names"))
    map.names.push_back(stringOf(&name));
  std::vector<uint32_t> segmentFrames;
  if (const json::Object* extension = root->getObject(kExtensionKey))
    if (llvm::Error failure = readExtension(*extension, map, segmentFrames))
      return failure;
  if (llvm::Error failure = readMappings(*root->getString("mappings"), segmentFrames, map))
    return failure;
  return map;
}

} // namespace weave::report
