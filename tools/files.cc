#include "files.h"

#include "signals.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <atomic>
#include <cerrno>
#include <fcntl.h>
#include <filesystem>
#include <list>
#include <sys/file.h>
#include <unistd.h>

namespace weave::tool {
namespace {

namespace fs = llvm::sys::fs;

constexpr size_t kMaxMebibytes = 128;

std::error_code lastError() { return {errno, std::generic_category()}; }

/// Stops once it has more than `limit` bytes, since a device or a pipe may never end.
std::error_code readUpTo(int descriptor, size_t limit, std::string& bytes) {
  fs::file_status status;
  if (const std::error_code error = fs::status(descriptor, status))
    return error;
  constexpr size_t kChunk = 16384;
  size_t size = 0;
  bytes.resize(std::min<uint64_t>(fs::is_regular_file(status) ? status.getSize() : kChunk, limit) + 1);
  while (size <= limit) {
    if (size == bytes.size())
      bytes.resize(std::min(2 * size + kChunk, limit + 1));
    const ssize_t count = ::read(descriptor, bytes.data() + size, bytes.size() - size);
    if (count == 0)
      break;
    if (count < 0 && errno != EINTR)
      return lastError();
    size += std::max<ssize_t>(count, 0);
  }
  bytes.resize(size);
  return {};
}

std::error_code writeAndClose(int descriptor, std::string_view bytes) {
  const std::error_code error = writeAll(descriptor, bytes);
  return ::close(descriptor) != 0 && !error ? lastError() : error;
}

/// The descriptor that `path` stands for, if it is one like `/dev/fd/1`.
std::optional<int> descriptorNamed(const std::filesystem::path& path) {
  int descriptor = -1;
  std::error_code error;
  if (llvm::StringRef(path.filename().native()).getAsInteger(10, descriptor) ||
      !std::filesystem::equivalent(path.parent_path(), "/dev/fd", error))
    return std::nullopt;
  return descriptor;
}

/// What writing to `path` would change: a symbolic link is written through, not replaced. A descriptor is not followed
/// to its file, since it may append to that.
std::string followLinks(const std::string& path) {
  constexpr int kMaxLinks = 40;
  std::filesystem::path target = path;
  std::error_code error;
  for (int links = 0; links < kMaxLinks && std::filesystem::is_symlink(target, error) && !descriptorNamed(target);
       ++links)
    target = target.parent_path() / std::filesystem::read_symlink(target, error);
  return target.string();
}

/// Keeps two runs with the same output from renaming their files at once. It locks a file beside that output, which
/// its holder removes. Where there can be no such file, there is no lock.
class RenameLock {
public:
  explicit RenameLock(const std::filesystem::path& output)
      : path_(output.parent_path() / (".spirv-weave-" + std::to_string(hash_value(output.filename())) + ".lock")) {
    while ((descriptor_ = ::open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666)) >= 0) {
      fs::file_status locked;
      fs::file_status named;
      if (::flock(descriptor_, LOCK_EX) != 0 || fs::status(descriptor_, locked) ||
          (!fs::status(path_, named) && fs::equivalent(locked, named)))
        return;
      // The run that held it has removed it.
      ::close(descriptor_);
    }
  }
  RenameLock(const RenameLock&) = delete;
  RenameLock& operator=(const RenameLock&) = delete;
  ~RenameLock() {
    if (descriptor_ < 0)
      return;
    ::unlink(path_.c_str());
    ::close(descriptor_);
  }

private:
  std::string path_;
  int descriptor_ = -1;
};

/// One output on its way to its place. Unless it is committed, it leaves nothing behind.
class PendingFile {
public:
  explicit PendingFile(const OutputFile& file) : file_(file) {}
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile() {
    if (!temporary_.empty())
      ::unlink(temporary_.c_str());
  }

  std::error_code write() {
    if (isInterrupted())
      return std::make_error_code(std::errc::interrupted);
    target_ = followLinks(file_.path);
    if (const std::optional<int> open = file_.path == "-" ? STDOUT_FILENO : descriptorNamed(target_))
      return writeAll(*open, file_.bytes);
    fs::file_status old;
    const bool exists = !fs::status(file_.path, old);
    int descriptor = -1;
    if (exists && !fs::is_regular_file(old)) {
      // Not `openFileForWrite`, which would go on waiting for a pipe's reader after a signal.
      descriptor = ::open(file_.path.c_str(), O_WRONLY | O_CLOEXEC);
      return descriptor < 0 ? lastError() : writeAndClose(descriptor, file_.bytes);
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

  Diagnostic failure(std::error_code error) const {
    return {.message = "cannot write " + (file_.path == "-" ? "to standard output" : "`" + file_.path + "`") + ": " +
                       error.message()};
  }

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

std::string inputName(const std::string& path) { return path == "-" ? "<stdin>" : path; }

std::optional<Diagnostic> readFile(const std::string& path, std::string& bytes) {
  int descriptor = STDIN_FILENO;
  std::error_code error = path == "-" ? std::error_code() : fs::openFileForRead(path, descriptor);
  bool outOfMemory = false;
  if (!error) {
    try {
      error = readUpTo(descriptor, kMaxMebibytes << 20, bytes);
    } catch (const std::bad_alloc&) {
      outOfMemory = true;
    }
    if (path != "-")
      ::close(descriptor);
  }
  if (outOfMemory)
    return Diagnostic{.message = "out of memory", .input = inputName(path)};
  if (error)
    return Diagnostic{.message = "cannot read `" + inputName(path) + "`: " + error.message()};
  if (bytes.size() > kMaxMebibytes << 20)
    return Diagnostic{.message = "`" + inputName(path) + "` is larger than the limit of " +
                                 std::to_string(kMaxMebibytes) + " MiB"};
  return std::nullopt;
}

std::optional<Diagnostic> writeFiles(std::span<const OutputFile> files) {
  const DeferredSignals deferred;
  std::list<PendingFile> pending(files.begin(), files.end());
  for (PendingFile& file : pending)
    if (const std::error_code error = file.write())
      return file.failure(error);
  std::optional<RenameLock> lock;
  if (const std::string* last = pending.size() > 1 ? pending.back().replaces() : nullptr)
    lock.emplace(*last);
  for (PendingFile& file : pending)
    if (const std::error_code error = file.commit())
      return file.failure(error);
  return std::nullopt;
}

std::error_code writeAll(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR && errno != EAGAIN)
      return lastError();
    bytes.remove_prefix(std::max<ssize_t>(count, 0));
    if (isInterrupted() && !bytes.empty())
      return std::make_error_code(std::errc::interrupted);
  }
  return {};
}

FileFacts examineFile(const std::string& path) {
  fs::file_status status;
  if (!fs::status(path, status)) {
    if (!fs::is_regular_file(status))
      return {};
    const fs::UniqueID id = status.getUniqueID();
    return {std::to_string(id.getDevice()) + ":" + std::to_string(id.getFile()), status.getSize()};
  }
  std::error_code error;
  const std::filesystem::path full =
      std::filesystem::weakly_canonical(std::filesystem::absolute(followLinks(path), error), error);
  return {error ? path : full.string()};
}

} // namespace weave::tool
