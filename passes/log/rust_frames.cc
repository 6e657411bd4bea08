#include "passes/log/rust_frames.h"

#include "ir/debug/sources.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace weave::passes {
namespace {

using host::LogFrame;
using llvm::StringRef;

bool isIdentifierCharacter(char c) { return llvm::isAlnum(c) || c == '_' || !llvm::isASCII(c); }

/// `get` of `<demo::Grid<f32>>::get::<4>`. Empty for a closure.
StringRef unqualified(StringRef function) {
  size_t depth = 0;
  while (!function.empty() && (depth || function.back() == '>' || function.back() == ':')) {
    depth += function.back() == '>' && !function.ends_with("->");
    depth -= function.back() == '<';
    function = function.drop_back();
  }
  const auto backwards = llvm::reverse(function);
  return function.take_back(llvm::find_if_not(backwards, isIdentifierCharacter) - backwards.begin());
}

bool declares(StringRef line, StringRef name) {
  const auto [before, after] = line.split(("fn " + name).str());
  return !before.contains("//") && (after.starts_with("(") || after.starts_with("<"));
}

bool isInCore(std::string file) {
  std::ranges::replace(file, '\\', '/');
  return StringRef(file).contains("library/core/src/");
}

} // namespace

RustFrames::RustFrames(const ir::Module& module) {
  for (uint32_t index = 1; index < module.locations.fileCount(); ++index)
    if (const ir::SourceFile& file = module.locations[ir::FileId{index}]; ir::isRustFile(file))
      texts_[file.name] = file.text;
}

void RustFrames::trim(host::LogSite& site) {
  std::vector<LogFrame>& frames = site.frames;
  const auto reported =
      llvm::find_if(frames, [&](const LogFrame& frame) { return frame.line && !tracksCaller(frame); });
  if (site.kind != host::LogSite::Kind::Print && reported != frames.end())
    frames.erase(frames.begin(), reported);
  if (frames.size() > 1 && StringRef(frames.rbegin()[1].function).ends_with("::" + frames.back().function))
    frames.pop_back();
}

/// Nothing in SPIR-V stands for the attribute, so it is read from the lines above the function. Most of core's
/// functions that panic have it, and the user's line says more than theirs for the rest too.
bool RustFrames::tracksCaller(const LogFrame& frame) {
  if (isInCore(frame.file))
    return true;
  const auto [known, isNew] = lines_.try_emplace(frame.file);
  if (const StringRef text = texts_[frame.file]; isNew && text.contains("#[track_caller]"))
    text.split(known->second, '\n');
  const StringRef name = unqualified(frame.function);
  if (name.empty() || frame.line > known->second.size())
    return false;
  const auto above = llvm::reverse(llvm::ArrayRef<StringRef>(known->second).take_front(frame.line));
  const auto head = llvm::find_if(above, [&](StringRef line) { return declares(line, name); });
  for (auto line = head; line != above.end(); ++line) {
    const StringRef code = line->split("//").first.trim();
    const bool isAttribute = code.starts_with("#[") && code.ends_with("]");
    if (line != head && !code.empty() && !isAttribute)
      break;
    if (code.contains("#[track_caller]"))
      return true;
  }
  return false;
}

} // namespace weave::passes
