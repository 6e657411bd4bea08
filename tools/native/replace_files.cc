#include "os.h"
#include "signals.h"
#include "system.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <atomic>
#include <list>
#include <unistd.h>

namespace weave::tool {
namespace {

namespace fs = llvm::sys::fs;

std::error_code writeAndClose(int descriptor, std::string_view bytes) {
  const std::error_code error = os::writeAll(descriptor, bytes);
  return ::close(descriptor) != 0 && !error ? os::lastError() : error;
}

/// One output on its way to its place. Unless it is committed, it leaves nothing behind.
class PendingFile {
public:
  explicit PendingFile(const OutputFile& file) : file_(file) {}
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile() {
    if (!temporary_.empty())
      std::ignore = fs::remove(temporary_);
  }

  std::error_code write() {
    if (isInterrupted())
      return std::make_error_code(std::errc::interrupted);
    target_ = os::followLinks(file_.path);
    if (const std::optional<int> open =
            file_.path == "-" ? static_cast<int>(Stream::Output) : os::descriptorNamed(target_))
      return os::writeAll(*open, file_.bytes);
    fs::file_status old;
    const bool exists = !fs::status(file_.path, old);
    int descriptor = -1;
    if (exists && !fs::is_regular_file(old)) {
      descriptor = os::openDevice(file_.path);
      return descriptor < 0 ? os::lastError() : writeAndClose(descriptor, file_.bytes);
    }
    if (const std::error_code error = createTemporary(descriptor))
      return error;
    if (exists)
      std::ignore = fs::setPermissions(descriptor, old.permissions()); // Not every file system has them.
    return writeAndClose(descriptor, file_.bytes);
  }

  /// The file that `commit` will replace, or null if `write` has left nothing to do.
  const std::string* replaces() const { return temporary_.empty() ? nullptr : &target_; }

  std::error_code commit() {
    const std::error_code error = temporary_.empty() ? std::error_code() : fs::rename(temporary_, target_);
    if (!error)
      temporary_.clear();
    return error;
  }

  system::WriteFailure failure(std::error_code error) const { return {file_.path, error.message()}; }

private:
  /// Not `createUniqueFile`, which would also replace each `%` in the name of the folder.
  std::error_code createTemporary(int& descriptor) {
    // Shared, so that threads do not try each other's names.
    static std::atomic<unsigned> attempts = 0;
    for (;;) {
      llvm::SmallString<128> name(llvm::sys::path::parent_path(target_));
      llvm::sys::path::append(name, ".spirv-weave-" + llvm::Twine(::getpid()) + "-" + llvm::Twine(attempts++) + ".tmp");
      const std::error_code error = fs::openFileForWrite(name, descriptor, fs::CD_CreateNew);
      if (!error)
        temporary_ = name.str().str();
      if (error != std::errc::file_exists)
        return error;
    }
  }

  const OutputFile& file_;
  std::string target_;
  std::string temporary_;
};

} // namespace

// Of two runs with the same last file, one replaces all before the other starts.
std::optional<system::WriteFailure> system::replaceFiles(std::span<const OutputFile> files) {
  const DeferredSignals deferred;
  std::list<PendingFile> pending(files.begin(), files.end());
  for (PendingFile& file : pending)
    if (const std::error_code error = file.write())
      return file.failure(error);
  std::optional<os::RenameLock> lock;
  if (const std::string* last = pending.size() > 1 ? pending.back().replaces() : nullptr)
    lock.emplace(*last);
  for (PendingFile& file : pending)
    if (const std::error_code error = file.commit())
      return file.failure(error);
  return std::nullopt;
}

} // namespace weave::tool
