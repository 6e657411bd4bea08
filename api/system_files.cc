// The only file of the library that calls the operating system. A program that brings its own reader does not link it.
#include "weave/weave.hpp"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <array>

namespace weave {
namespace {

namespace fs = llvm::sys::fs;

llvm::Error readUpTo(llvm::StringRef path, size_t limit, std::string& bytes) {
  llvm::Expected<fs::file_t> file = fs::openNativeFileForRead(path);
  if (!file)
    return file.takeError();
  const auto close = llvm::make_scope_exit([&] { std::ignore = fs::closeFile(*file); });
  std::array<char, 16384> chunk;
  while (bytes.size() < limit) {
    llvm::Expected<size_t> count =
        fs::readNativeFile(*file, llvm::MutableArrayRef<char>(chunk).take_front(limit - bytes.size()));
    if (!count || *count == 0)
      return count.takeError();
    bytes.append(chunk.data(), *count);
  }
  return llvm::Error::success();
}

} // namespace

File readSystemFile(const std::string& path, size_t limit) {
  llvm::SmallString<128> expanded(path);
  if (path.starts_with("~/"))
    fs::expand_tilde(path, expanded);
  fs::file_status status;
  if (const std::error_code error = fs::status(expanded, status))
    return {.problem = error.message()};

  File file{.kind = fs::is_regular_file(status) ? File::Kind::Regular
                    : fs::is_directory(status)  ? File::Kind::Folder
                                                : File::Kind::Other};
  if (llvm::SmallString<128> real; file.kind != File::Kind::Other && !fs::real_path(expanded, real))
    file.realPath = llvm::sys::path::convert_to_slash(real);
  if (limit != 0)
    file.problem = llvm::toString(readUpTo(expanded, limit, file.bytes));
  return file;
}

Translator::Translator() : Translator(readSystemFile) {}

} // namespace weave
