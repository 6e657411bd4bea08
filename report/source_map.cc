#include "report/source_map.h"

#include "ir/debug/frames.h"
#include "ir/decorations.h"
#include "ir/text_buffer.h"
#include "report/own_code.h"
#include "report/text.h"
#include "report/vlq.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

#include <charconv>
#include <utility>

namespace weave::report {
namespace {

using ir::Loc;

/// An index that names nothing.
constexpr int32_t kNone = -1;
constexpr int32_t kUnset = -2;
constexpr size_t kMaxSegmentBytes = 5 * kMaxVlqDigits + 1;

/// Starts the next element of the JSON array that `list` holds without its brackets.
std::string& nextElement(std::string& list) { return list.empty() ? list : list += ','; }

template <size_t Count>
void appendNumbers(std::string& list, const int64_t (&numbers)[Count]) {
  char buffer[Count * 12 + 3];
  char* end = buffer;
  if (!list.empty())
    *end++ = ',';
  if (Count > 1)
    *end++ = '[';
  for (const int64_t number : numbers) {
    end = std::to_chars(end, end + 11, number).ptr;
    *end++ = ',';
  }
  end[-1] = ']';
  list.append(buffer, Count > 1 ? end : end - 1);
}

class MapWriter {
public:
  MapWriter(const ir::Module& module, const Sources& sources)
      : module_(module), sources_(sources), frames_(module), own_(module, sources),
        resolved_(module.locations.locationCount()), sourceIndices_(module.locations.fileCount(), kUnset),
        namesOfIds_(module.bound(), kUnset) {}

  std::string write(const wgsl::Output& output, std::string_view fileName) {
    mappings_.room(output.mappings.size() * 6 + output.text.size() / 16 + kMaxSegmentBytes);
    segmentFrames_.reserve(output.mappings.size());
    const std::string_view text = output.text;
    llvm::ArrayRef<wgsl::Mapping> rest = output.mappings;
    for (size_t start = 0, line = 0, paragraph = 0; start < text.size(); ++line) {
      const size_t end = std::min(text.find('\n', start), text.size());
      const size_t count = addLine(rest, start, end);
      // A function starts with its attributes, after an empty line unless the text is minified.
      if (start == end) {
        paragraph = line + 1;
      } else if (output.isMinified ? line != 0 : text.substr(start).starts_with("fn ")) {
        const size_t parameters = text.find('(', text.find("fn ", start));
        addFunction(rest.take_while([&](const wgsl::Mapping& mapping) { return mapping.offset < parameters; }),
                    output.isMinified ? line : paragraph);
      }
      rest = rest.drop_front(count);
      start = end + 1;
    }
    return assemble(fileName);
  }

private:
  /// A location in the map's terms: lines and columns from 0, and columns in UTF-16 code units.
  struct Position {
    int32_t source = kUnset;
    uint32_t line = 0;
    uint32_t column = 0;
    int32_t frame = kNone;
  };

  /// Returns how many of `mappings` are on the line.
  size_t addLine(llvm::ArrayRef<wgsl::Mapping> mappings, size_t start, size_t end) {
    int64_t lastColumn = 0;
    Loc current = Loc::None;
    bool first = true;
    const wgsl::Mapping* mapping = mappings.begin();
    for (; mapping != mappings.end() && mapping->offset <= end; ++mapping) {
      if (mapping->offset == end || (mapping + 1 != mappings.end() && mapping->offset == mapping[1].offset))
        continue;
      const Loc loc = module_.locations[mapping->loc].span.line ? mapping->loc : Loc::None;
      if (loc == current && (!mapping->named || loc == Loc::None))
        continue;
      current = loc;
      char* out = mappings_.room(kMaxSegmentBytes);
      *out = ',';
      out = writeDelta(std::exchange(first, false) ? out : out + 1, lastColumn, mapping->offset - start);
      mappings_.endAt(loc == Loc::None ? out : writeOrigin(out, loc, mapping->named));
    }
    mappings_.append(";");
    return mapping - mappings.begin();
  }

  static char* writeDelta(char* out, int64_t& last, int64_t value) {
    return writeVlq(out, value - std::exchange(last, value));
  }

  char* writeOrigin(char* out, Loc loc, ir::Id named) {
    const Position& position = resolve(loc);
    out = writeDelta(out, last_.source, position.source);
    out = writeDelta(out, last_.line, position.line);
    out = writeDelta(out, last_.column, position.column);
    if (const int32_t name = named ? nameIndexOf(named) : kNone; name != kNone)
      out = writeDelta(out, last_.name, name);
    // A plain position has no frame, and a module of OpLines needs no table of them.
    const ir::Location& location = module_.locations[loc];
    const bool isPlain =
        location.inlinedAt == Loc::None && location.scope == ir::ScopeId::None && !location.span.endLine;
    segmentFrames_.push_back(isPlain ? kNone : frameIndex(loc));
    return out;
  }

  void addFunction(llvm::ArrayRef<wgsl::Mapping> mappings, size_t line) {
    const auto* declaration = llvm::find_if(
        mappings, [&](const wgsl::Mapping& mapping) { return module_.def(mapping.named).is(spv::Op::OpFunction); });
    const ir::Id id = declaration == mappings.end() ? 0 : declaration->named;
    appendNumbers(functions_, {static_cast<int64_t>(line), id ? nameIndex(frames_.functionName(id)) : kNone,
                               id && sources_.anyLibrary() ? frameIndex(own_.caller(id)) : kNone});
  }

  Position& resolve(Loc loc) {
    Position& position = resolved_[ir::word(loc)];
    if (position.source == kUnset) {
      ir::Span start = module_.locations[loc].span;
      start.endLine = start.endColumn = 0;
      if (module_.locations[start.file].columns != ir::ColumnUnit::Bytes)
        start = frames_.inBytes(start);
      position = {start.line ? sourceIndex(start.file) : kNone, start.line ? start.line - 1 : 0,
                  frames_.utf16Column(start.file, start.line, start.column)};
    }
    return position;
  }

  /// Adds the frame after those of its callers.
  int32_t frameIndex(Loc loc) {
    llvm::SmallVector<Loc, 8> missing;
    for (; loc != Loc::None && resolve(loc).frame == kNone; loc = module_.locations[loc].inlinedAt)
      missing.push_back(loc);
    int32_t caller = loc == Loc::None ? kNone : resolve(loc).frame;
    for (const Loc inner : llvm::reverse(missing)) {
      const auto [span, function] = frames_.innermost(inner);
      Position& position = resolve(inner);
      const bool hasEnd = span.endLine && span.endColumn;
      appendNumbers(frameTable_,
                    {position.source, position.line, position.column, hasEnd ? span.endLine - 1 : position.line,
                     hasEnd ? frames_.utf16Column(span.file, span.endLine, span.endColumn) : position.column,
                     nameIndex(function), caller});
      caller = position.frame = frameCount_++;
    }
    return caller;
  }

  int32_t sourceIndex(ir::FileId file) {
    int32_t& index = sourceIndices_[ir::word(file)];
    if (index == kUnset) {
      index = files_.size();
      files_.push_back(file);
    }
    return index;
  }

  int32_t nameIndexOf(ir::Id id) {
    int32_t& index = namesOfIds_[id];
    if (index == kUnset)
      index = nameIndex(ir::nameOf(module_, id));
    return index;
  }

  int32_t nameIndex(llvm::StringRef name) {
    if (name.empty())
      return kNone;
    const auto [entry, isNew] = nameIndices_.try_emplace(name, nameIndices_.size());
    if (isNew)
      appendJsonString(nextElement(names_), name);
    return entry->second;
  }

  std::string assemble(std::string_view fileName) {
    std::string paths, libraries, segments;
    size_t textBytes = 0;
    for (const ir::FileId& file : files_) {
      appendJsonString(nextElement(paths), module_.locations[file].name);
      if (sources_.isLibrary(file))
        appendNumbers(libraries, {&file - files_.data()});
      else
        textBytes += module_.locations[file].text.size();
    }
    if (llvm::any_of(segmentFrames_, [](int32_t frame) { return frame != kNone; }))
      for (const int32_t frame : segmentFrames_)
        appendNumbers(segments, {frame});

    std::string json;
    json.reserve(512 + paths.size() + names_.size() + mappings_.size() + frameTable_.size() + segments.size() +
                 functions_.size() + textBytes + textBytes / 8);
    const auto array = [&](std::string_view key, std::string_view elements) {
      json.append(",\n\"").append(key).append("\":[").append(elements) += ']';
    };
    json += "{\"version\":3";
    if (!fileName.empty())
      appendJsonString(json += ",\"file\":", fileName);
    array("sources", paths);
    array("ignoreList", libraries);
    array("names", names_);
    json.append(",\n\"mappings\":\"").append(mappings_.view()).append("\",\n\"").append(kExtensionKey);
    json.append("\":{\"version\":").append(std::to_string(kExtensionVersion));
    array("frames", frameTable_);
    array("segments", segments);
    array("functions", functions_);
    json += '}';
    if (sources_.options().text)
      appendTexts(json);
    json += "}\n";
    return json;
  }

  /// The text of `file` with all but `lines` left empty. Lines count from 0.
  std::string excerpt(ir::FileId file, llvm::MutableArrayRef<uint32_t> lines) {
    llvm::sort(lines);
    std::string text;
    uint32_t next = 0;
    for (const uint32_t line : lines) {
      if (const std::optional<std::string_view> content =
              line < next ? std::nullopt : frames_.lineText(file, line + 1)) {
        text.append(line - next, '\n').append(*content) += '\n';
        next = line + 1;
      }
    }
    return text;
  }

  void appendTexts(std::string& json) {
    // Libraries are large and not the user's to publish, so only their mapped lines are embedded.
    std::vector<std::vector<uint32_t>> mappedLines(files_.size());
    if (sources_.anyLibrary())
      for (const Position& position : resolved_)
        if (position.source >= 0)
          mappedLines[position.source].push_back(position.line);
    json += ",\n\"sourcesContent\":[";
    for (const ir::FileId file : files_) {
      if (file != files_.front())
        json += ",\n";
      if (const std::string_view text = module_.locations[file].text; text.empty())
        json += "null";
      else if (sources_.isLibrary(file))
        appendJsonString(json, excerpt(file, mappedLines[sourceIndex(file)]));
      else
        appendJsonString(json, text);
    }
    json += ']';
  }

  const ir::Module& module_;
  const Sources& sources_;
  ir::Frames frames_;
  OwnCode own_;
  std::vector<Position> resolved_;
  llvm::SmallVector<int32_t> sourceIndices_;
  llvm::SmallVector<ir::FileId> files_;
  std::vector<int32_t> namesOfIds_;
  llvm::DenseMap<llvm::StringRef, int32_t> nameIndices_;
  llvm::SmallVector<int32_t, 0> segmentFrames_;
  int32_t frameCount_ = 0;
  /// The fields of the previous segment.
  struct {
    int64_t source = 0, line = 0, column = 0, name = 0;
  } last_;
  ir::TextBuffer mappings_;
  std::string names_, frameTable_, functions_;
};

} // namespace

std::string writeSourceMap(const ir::Module& module, const Sources& sources, const wgsl::Output& output,
                           std::string_view fileName) {
  return MapWriter(module, sources).write(output, fileName);
}

} // namespace weave::report
