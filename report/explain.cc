#include "report/explain.h"

#include "report/map_reader.h"
#include "report/place_limits.h"
#include "report/reporter.h"
#include "report/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Path.h>

#include <algorithm>

namespace weave::report {
namespace {

constexpr uint32_t kNone = SourceMap::kNone;

class Explainer {
public:
  Explainer(SourceMap map, const SourceOptions& options)
      : map_(std::move(map)), options_(options), lines_(map_.sources.size()) {
    findOwnCode();
  }

  /// Gives `diagnostic` the source of `position`. False if it has none.
  bool locate(WgslPosition position, Diagnostic& diagnostic) {
    const SourceMap::Segment* segment = segmentAt(position);
    if (!segment)
      return false;
    const SourceMap::Function& function = functionAt(segment->line);
    for (uint32_t frame = segment->frame; frame != kNone && diagnostic.frames.size() < kMaxFrames;) {
      const uint32_t caller = map_.frames[frame].caller;
      diagnostic.frames.push_back(place(frame));
      if (caller == kNone && diagnostic.frames.back().function.empty())
        diagnostic.frames.back().function = name(function.name);
      frame = caller;
    }
    const uint32_t proven = ownFrames_[segment->frame];
    const uint32_t nearby = nearOwn_[segment - map_.segments.data()];
    const uint32_t own = proven != kNone ? proven : nearby != kNone ? nearby : function.ownCaller;
    if (own != kNone && own != segment->frame) {
      diagnostic.ownCode = place(own);
      diagnostic.ownCodeIsGuess = proven == kNone;
    }
    return true;
  }

  std::string describe(WgslPosition position) const {
    return "`" + (map_.file.empty() ? "wgsl" : map_.file.substr(0, kMaxLineBytes)) + ":" +
           std::to_string(position.line) + (position.column ? ":" + std::to_string(position.column) : "") + "`";
  }

  std::string whyUnmapped(WgslPosition position) const {
    if (position.line == 0 || position.line > map_.lineCount)
      return describe(position) + " is outside the " + std::to_string(map_.lineCount) + " lines that the map covers";
    const std::string function = name(functionAt(position.line - 1).name);
    return describe(position) + (function.empty() ? "" : ", in `" + function + "`,") + " has no source location";
  }

  /// Whether a compiler that calls a shader `shader` names this map's file.
  bool isNamed(llvm::StringRef shader) const {
    return llvm::sys::path::filename(shader, llvm::sys::path::Style::windows) == llvm::sys::path::filename(map_.file);
  }

private:
  /// The one that covers the position, or else the nearest on its line that has a source.
  const SourceMap::Segment* segmentAt(WgslPosition position) const {
    const auto line = std::ranges::equal_range(map_.segments, position.line - 1, {}, &SourceMap::Segment::line);
    const auto after = std::ranges::lower_bound(line, position.column, {}, &SourceMap::Segment::column);
    for (auto segment = after; segment != line.begin();)
      if ((--segment)->frame != kNone)
        return &*segment;
    for (auto segment = after; segment != line.end(); ++segment)
      if (segment->frame != kNone)
        return &*segment;
    return nullptr;
  }

  const SourceMap::Function& functionAt(uint32_t line) const {
    static constexpr SourceMap::Function kOutside;
    const auto after = std::ranges::upper_bound(map_.functions, line, {}, &SourceMap::Function::line);
    return after == map_.functions.begin() ? kOutside : after[-1];
  }

  void findOwnCode() {
    for (const SourceMap::Frame& frame : map_.frames) {
      const bool isOwn = frame.source != kNone && !map_.sources[frame.source].isLibrary;
      ownFrames_.push_back(isOwn ? ownFrames_.size() : frame.caller != kNone ? ownFrames_[frame.caller] : kNone);
    }
    nearOwn_.assign(map_.segments.size(), kNone);
    for (const bool forward : {true, false}) {
      const SourceMap::Function* function = nullptr;
      uint32_t own = kNone;
      for (size_t step = 0; step < map_.segments.size(); ++step) {
        const size_t index = forward ? step : map_.segments.size() - 1 - step;
        const SourceMap::Segment& segment = map_.segments[index];
        if (const SourceMap::Function* here = &functionAt(segment.line); here != function) {
          function = here;
          own = kNone;
        }
        if (segment.frame != kNone && ownFrames_[segment.frame] != kNone)
          own = ownFrames_[segment.frame];
        if (nearOwn_[index] == kNone)
          nearOwn_[index] = own;
      }
    }
  }

  std::string name(uint32_t index) const { return index == kNone ? "" : map_.names[index].substr(0, kMaxLineBytes); }

  std::string_view lineText(uint32_t index, uint32_t line) {
    std::vector<llvm::StringRef>& lines = lines_[index];
    if (lines.empty()) {
      SourceMap::Source& source = map_.sources[index];
      if (!source.text)
        source.text = readBelowRoot(options_, source.path).value_or("");
      llvm::append_range(lines, llvm::split(*source.text, '\n'));
    }
    return line < lines.size() ? lines[line].rtrim('\r').take_front(kMaxLineBytes) : "";
  }

  Place place(uint32_t index) {
    const SourceMap::Frame& frame = map_.frames[index];
    Place place{.function = name(frame.name)};
    if (frame.source == kNone)
      return place;
    place.file = remapPath(options_, std::string_view(map_.sources[frame.source].path).substr(0, kMaxLineBytes));
    place.text = lineText(frame.source, frame.line);
    place.line = frame.line + 1;
    place.column = bytesOfUtf16(place.text, frame.column) + 1;
    if (std::pair(frame.endLine, frame.endColumn) > std::pair(frame.line, frame.column)) {
      place.endLine = frame.endLine + 1;
      place.endColumn = bytesOfUtf16(lineText(frame.source, frame.endLine), frame.endColumn) + 1;
    }
    return place;
  }

  SourceMap map_;
  const SourceOptions& options_;
  std::vector<std::vector<llvm::StringRef>> lines_;
  /// For each frame, the innermost of it and its callers that is the user's own.
  std::vector<uint32_t> ownFrames_;
  /// For each segment, the last such frame before it in its function, or else the first after it.
  std::vector<uint32_t> nearOwn_;
};

Result failure(llvm::Error error) {
  return {.diagnostics = {withoutPlace(ir::takeDiagnostics(std::move(error)).front())}};
}

/// A log of several shaders names their files. If it never names ours, that was renamed, and every message counts.
void dropOtherShaders(const Explainer& explainer, std::vector<LogMessage>& messages) {
  if (llvm::any_of(messages, [&](const LogMessage& message) {
        return !message.shader.empty() && explainer.isNamed(message.shader);
      }))
    std::erase_if(messages, [&](const LogMessage& message) {
      return message.shader.ends_with(".wgsl") && !explainer.isNamed(message.shader);
    });
}

} // namespace

Result explainPosition(std::string_view sourceMap, WgslPosition position, const SourceOptions& options) {
  llvm::Expected<SourceMap> map = readSourceMap(sourceMap);
  if (!map)
    return failure(map.takeError());
  Explainer explainer(std::move(*map), options);
  Diagnostic note{.severity = Severity::Note, .message = explainer.describe(position) + " comes from "};
  if (!explainer.locate(position, note))
    return failure(ir::error(explainer.whyUnmapped(position)));
  const std::string& function = note.frames.front().function;
  note.message += function.empty() ? "here" : "`" + function + "`";
  return {.ok = true, .diagnostics = {std::move(note)}};
}

Result explainLog(std::string_view sourceMap, std::string_view log, const SourceOptions& options) {
  llvm::Expected<SourceMap> map = readSourceMap(sourceMap);
  if (!map)
    return failure(map.takeError());
  Explainer explainer(std::move(*map), options);
  std::vector<LogMessage> messages = readLog(log);
  if (messages.empty())
    return failure(ir::error("the log has no message with a position in WGSL")
                       .help("give it what naga, wgpu, Tint or a browser printed, or name a position as LINE:COLUMN"));
  dropOtherShaders(explainer, messages);

  Result result{.ok = true};
  // Browsers print a message both as compilation info and as an uncaptured error.
  llvm::StringSet<> seen;
  for (LogMessage& message : messages) {
    const WgslPosition first = message.positions.front();
    if (!seen.insert(explainer.describe(first) + message.text).second)
      continue;
    Diagnostic& diagnostic = result.diagnostics.emplace_back(Diagnostic{
        .severity = message.severity, .message = std::move(message.text), .notes = std::move(message.notes)});
    const auto found =
        llvm::find_if(message.positions, [&](WgslPosition at) { return explainer.locate(at, diagnostic); });
    diagnostic.notes.push_back(found == message.positions.end() ? explainer.whyUnmapped(first)
                                                                : "at " + explainer.describe(*found) + " in the WGSL");
  }
  return result;
}

} // namespace weave::report
