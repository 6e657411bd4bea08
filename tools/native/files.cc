#include "os.h"
#include "system.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/FileSystem.h>

namespace weave::tool {
namespace {

namespace fs = llvm::sys::fs;

llvm::Error readUpTo(fs::file_t file, size_t limit, std::string& bytes) {
  constexpr size_t kChunk = 16384;
  fs::file_status status;
  const bool isRegular = !fs::status(file, status) && fs::is_regular_file(status);
  // One byte more than its size, so that the read which finds the end needs no larger buffer.
  bytes.resize(std::min<uint64_t>(isRegular ? status.getSize() + 1 : kChunk, limit));
  size_t size = 0;
  while (size < limit) {
    if (size == bytes.size())
      bytes.resize(std::min(2 * size + kChunk, limit));
    llvm::Expected<size_t> count = fs::readNativeFile(file, {bytes.data() + size, bytes.size() - size});
    if (!count)
      return count.takeError();
    if (*count == 0)
      break;
    size += *count;
  }
  bytes.resize(size);
  return llvm::Error::success();
}

} // namespace

File system::lookUp(const std::string& path, size_t limit) { return readSystemFile(path, limit); }

std::string system::read(const std::string& path, size_t limit, std::string& bytes) {
  if (path == "-")
    return llvm::toString(readUpTo(fs::getStdinHandle(), limit, bytes));
  llvm::Expected<fs::file_t> file = fs::openNativeFileForRead(path);
  if (!file)
    return llvm::toString(file.takeError());
  const auto close = llvm::make_scope_exit([&] { std::ignore = fs::closeFile(*file); });
  return llvm::toString(readUpTo(*file, limit, bytes));
}

FileFacts system::examineFile(const std::string& path) {
  fs::file_status status;
  if (fs::status(path, status))
    return {os::nameOfMissingFile(path)};
  if (!fs::is_regular_file(status))
    return {};
  const fs::UniqueID id = status.getUniqueID();
  return {std::to_string(id.getDevice()) + ":" + std::to_string(id.getFile()), status.getSize()};
}

std::string system::createFolder(const std::string& path) {
  const std::error_code error = fs::create_directories(path, true, fs::all_all);
  return error ? error.message() : "";
}

bool system::print(Stream stream, std::string_view bytes) { return !os::writeAll(static_cast<int>(stream), bytes); }

} // namespace weave::tool
