/// What `posix.cc` and `windows.cc` each do in their own way.
#pragma once

#include <cerrno>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>

namespace weave::tool::os {

inline std::error_code lastError() { return {errno, std::generic_category()}; }

/// Gives up on a full pipe once a signal is waiting.
std::error_code writeAll(int descriptor, std::string_view bytes);

/// Opens a device or a pipe for writing. Negative, with `errno` set, if it cannot.
int openDevice(const std::string& path);

/// The descriptor that `path` stands for, if it is one like `/dev/fd/1`.
std::optional<int> descriptorNamed(const std::string& path);

/// What writing to `path` would change: a symbolic link is written through, not replaced. A descriptor is not followed
/// to its file, since it may append to that.
std::string followLinks(const std::string& path);

/// Equal for two paths that would become one file.
std::string nameOfMissingFile(const std::string& path);

/// Keeps two runs with the same output from renaming their files at once. Where the system cannot, there is no lock.
class RenameLock {
public:
  explicit RenameLock(const std::string& output);
  RenameLock(const RenameLock&) = delete;
  RenameLock& operator=(const RenameLock&) = delete;
  ~RenameLock();

private:
  std::string name_;
  intptr_t handle_ = -1;
};

} // namespace weave::tool::os
