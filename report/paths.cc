#include "report/paths.h"

#include "report/text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Unicode.h>

#include <algorithm>

namespace weave::report {
namespace {

using llvm::StringRef;

constexpr llvm::StringLiteral kSeparators = "/\\";
/// What ends a path inside other text. A space does not, since the names of accounts on Windows hold them.
constexpr llvm::StringLiteral kTerminators = "\n\"<>|:";
constexpr llvm::StringLiteral kVerbatimPrefix = "\\\\?\\";
/// Bounds each search from the start of a path, so that text with many starts takes linear time.
constexpr size_t kMaxPathBytes = 1024;

bool isSeparator(char c) { return c == '/' || c == '\\'; }
bool isInName(char c) { return llvm::isAlnum(c) || !llvm::isASCII(c) || StringRef("_-.~+").contains(c); }
bool hasDrive(std::string_view path) { return path.size() >= 2 && llvm::isAlpha(path[0]) && path[1] == ':'; }

bool isWindowsPath(std::string_view path) {
  return hasDrive(path) || path.substr(0, kMaxPathBytes).find('\\') != std::string_view::npos;
}

/// How much of `text` spells `prefix`. Windows tells neither the two slashes nor upper and lower case apart.
std::optional<size_t> matchPrefix(std::string_view text, StringRef prefix, bool isFormat) {
  const bool isWindows = isWindowsPath(prefix) || hasDrive(text);
  const auto fold = [&](char32_t c) -> char32_t {
    return !isWindows ? c : c == '\\' ? '/' : llvm::sys::unicode::foldCharSimple(static_cast<int>(c));
  };
  StringRef start = text;
  start.consume_front(kVerbatimPrefix);
  prefix.consume_front(kVerbatimPrefix);
  std::string_view rest = start;
  for (std::string_view wanted = prefix; !wanted.empty();) {
    const char32_t c = takeCharacter(wanted);
    if (isFormat && c == '%' && rest.starts_with("%%"))
      rest.remove_prefix(1);
    // cargo gives relative paths the separator of the system that it runs on.
    if (c == '/' && rest.starts_with('\\'))
      rest.remove_prefix(1);
    else if (rest.empty() || fold(takeCharacter(rest)) != fold(c))
      return std::nullopt;
  }
  return text.size() - rest.size();
}

/// How much of `text` is a home folder, or 0. The folder of homes may be mounted a few levels down, as in
/// `/var/home/NAME`, `/mnt/c/Users/NAME` or `\\wsl$\Debian\home\NAME`.
size_t homeLength(std::string_view text, bool isWhole) {
  constexpr llvm::StringLiteral kHomes[] = {"home", "homes", "users", "documents and settings", "media"};
  constexpr int kMaxDepth = 3;
  StringRef rest = StringRef(text).take_front(kMaxPathBytes);
  rest.consume_front(kVerbatimPrefix);
  if (!isAbsolutePath(rest) && !rest.consume_front(".."))
    return 0;
  rest = rest.drop_front(hasDrive(rest) ? 2 : 0);
  if (rest.empty() || !isSeparator(rest.front()))
    return 0;
  rest = isWhole ? rest : rest.take_front(rest.find_first_of(kTerminators));
  const auto takeComponent = [&] {
    rest = rest.ltrim(kSeparators);
    const StringRef component = rest.take_front(rest.find_first_of(kSeparators));
    rest = rest.drop_front(component.size());
    return component;
  };
  for (int depth = 0; depth < kMaxDepth && !rest.empty();) {
    const StringRef folder = takeComponent();
    if (depth == 0 && folder == "root" && !rest.empty())
      return folder.end() - text.data();
    if (llvm::any_of(kHomes, [&](StringRef homes) { return folder.equals_insensitive(homes); })) {
      StringRef account = takeComponent();
      if (rest.empty())
        account = isWhole ? "" : account.take_while(isInName);
      return account.empty() ? 0 : account.end() - text.data();
    }
    depth += folder == ".." ? 0 : 1;
  }
  return 0;
}

/// Whether `text` starts like `src/lib.rs:12`.
bool startsWithPosition(std::string_view text) {
  const StringRef rest = StringRef(text).take_front(kMaxPathBytes);
  const StringRef path = rest.take_while([](char c) { return isInName(c) || isSeparator(c); });
  return path.contains('.') && rest.size() > path.size() + 1 && rest[path.size()] == ':' &&
         llvm::isDigit(rest[path.size() + 1]);
}

/// Whether a path can start at `at`: after a word has ended, or after an option such as `-I`.
bool isBoundary(std::string_view text, size_t at) {
  if (at == 0 || (at >= 2 && text[at - 2] == '-' && (at == 2 || text[at - 3] == ' ')))
    return true;
  const bool followsDrive = at >= 2 && hasDrive(text.substr(at - 2)) && (at == 2 || !isInName(text[at - 3]));
  return !isInName(text[at - 1]) && !isSeparator(text[at - 1]) && !followsDrive;
}

/// Whatever cargo's home is called, it unpacks the crates of each registry in `registry/src/HOST-HASH`.
bool isInRegistry(StringRef path) {
  constexpr size_t kHashDigits = 16;
  const StringRef hash = path.split("/registry/src/").second.split('/').first.rsplit('-').second;
  return hash.size() == kHashDigits && llvm::all_of(hash, llvm::isHexDigit);
}

} // namespace

std::optional<PathRewriter::Replacement> PathRewriter::replace(std::string_view text, bool isWhole, bool isFormat) {
  std::optional<Replacement> found;
  for (size_t index = options_.remappings.size(); index-- > 0;) {
    const auto& [from, to] = options_.remappings[index];
    if (!isWhole && !isAbsolutePath(from) && !startsWithPosition(text))
      continue;
    std::optional<size_t> length = matchPrefix(text, from, isFormat);
    // A path in a source map has lost its home folder, which the user still spells out.
    if (const size_t home = !length && text.starts_with('~') ? homeLength(from + "/", true) : 0)
      length = matchPrefix(text, "~" + from.substr(home), isFormat);
    if (!length)
      continue;
    const std::string_view rest = text.substr(*length);
    const bool endsHere = rest.empty() || (!isWhole && !isInName(rest.front()) && !isSeparator(rest.front()));
    const bool atSeparator = !endsHere && isSeparator(rest.front());
    // Whole components only: `/home/al` is no prefix of `/home/alice`.
    if (!from.empty() && !isSeparator(from.back()) && !endsHere && !atSeparator)
      continue;
    used_[index] = true;
    if (found)
      continue;
    const bool needsSeparator = !to.empty() && !isSeparator(to.back());
    found = Replacement{*length + (atSeparator && !needsSeparator ? 1 : 0)};
    for (const char c : to)
      found->text.append(isFormat && c == '%' ? 2 : 1, c);
    if (needsSeparator && !endsHere && !atSeparator)
      found->text += '/';
  }
  if (const size_t home = !found && hidesAccounts_ ? homeLength(text, isWhole) : 0)
    return Replacement{home, "~"};
  return found;
}

std::string PathRewriter::path(std::string_view path) {
  const Replacement replacement = replace(path, true, false).value_or(Replacement());
  return replacement.text + std::string(path.substr(replacement.length));
}

std::optional<std::string> PathRewriter::text(std::string_view text, bool isFormat) {
  if (options_.remappings.empty() && std::ranges::none_of(text, isSeparator))
    return std::nullopt;
  std::optional<std::string> result;
  size_t copied = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const bool canStart = (isInName(text[at]) || isSeparator(text[at])) && isBoundary(text, at);
    if (const std::optional<Replacement> found = canStart ? replace(text.substr(at), false, isFormat) : std::nullopt) {
      (result ? *result : result.emplace()).append(text.substr(copied, at - copied)).append(found->text);
      copied = at + found->length;
      at = std::max(at + 1, copied) - 1;
    }
  }
  if (result)
    result->append(text.substr(copied));
  return result;
}

llvm::SmallVector<std::string_view> PathRewriter::unusedPrefixes() const {
  llvm::SmallVector<std::string_view> prefixes;
  for (size_t index = 0; index < used_.size(); ++index)
    if (!used_[index])
      prefixes.push_back(options_.remappings[index].first);
  return prefixes;
}

std::string remapPath(const SourceOptions& options, std::string_view path) {
  return PathRewriter(options, false).path(path);
}

bool isAbsolutePath(std::string_view path) { return (!path.empty() && isSeparator(path.front())) || hasDrive(path); }

bool isLibraryPath(std::string_view path) {
  static constexpr std::string_view kFolders[] = {"/lib/rustlib/",     "/library/core/src/", "/library/alloc/src/",
                                                  "/library/std/src/", "/rust/deps/",        "cargo/registry/src/",
                                                  "/git/checkouts/",   "/spirv-std/src/"};
  std::string normal = "/" + std::string(path);
  std::ranges::replace(normal, '\\', '/');
  return path.starts_with("/rustc/") || isInRegistry(normal) ||
         llvm::any_of(kFolders, [&](std::string_view folder) { return normal.find(folder) != std::string::npos; });
}

} // namespace weave::report
