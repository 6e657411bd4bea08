#include "pipeline/flag_file.h"

#include "ir/io/input.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

#include <array>

namespace weave::pipeline {
namespace {

namespace fs = llvm::sys::fs;

constexpr size_t kMaxKibibytes = 1024;

/// Stops once it is past the limit, since a device or a pipe may never end.
llvm::Expected<std::string> readBytes(const std::string& path) {
  llvm::Expected<fs::file_t> file = fs::openNativeFileForRead(path);
  if (!file)
    return file.takeError();
  const auto close = llvm::make_scope_exit([&] { std::ignore = fs::closeFile(*file); });
  std::string bytes;
  while (bytes.size() <= kMaxKibibytes << 10) {
    std::array<char, 4096> chunk;
    llvm::Expected<size_t> count = fs::readNativeFile(*file, chunk);
    if (!count)
      return count.takeError();
    if (*count == 0)
      break;
    bytes.append(chunk.data(), *count);
  }
  return bytes;
}

std::vector<std::string> splitWords(llvm::StringRef text) {
  std::vector<std::string> words;
  while (!(text = text.ltrim()).empty()) {
    if (text.front() == '#') {
      text = text.split('\n').second;
      continue;
    }
    std::string& word = words.emplace_back();
    while (!text.empty() && !llvm::isSpace(text.front())) {
      const char first = text.front();
      text = text.drop_front();
      if (first == '"' || first == '\'') {
        word += text.split(first).first;
        text = text.split(first).second;
      } else {
        word += first;
      }
    }
  }
  return words;
}

} // namespace

llvm::Expected<std::vector<std::string>> readFlagFile(const std::string& path) {
  llvm::Expected<std::string> bytes = readBytes(path);
  if (!bytes)
    return ir::error("cannot read `" + path + "`: " + llvm::toString(bytes.takeError()));
  if (bytes->size() > kMaxKibibytes << 10)
    return ir::error("the flag file `" + path + "` is larger than the limit of " + llvm::Twine(kMaxKibibytes) + " KiB");
  return splitWords(ir::decodeText(*bytes));
}

} // namespace weave::pipeline
