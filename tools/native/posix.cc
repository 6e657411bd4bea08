#include "commands.h"
#include "os.h"
#include "signals.h"

#include <llvm/Support/FileSystem.h>

#include <csignal>
#include <fcntl.h>
#include <filesystem>
#include <sys/file.h>
#include <unistd.h>

namespace weave::tool {
namespace {

namespace fs = llvm::sys::fs;

void installSignalHandlers() {
  // A closed pipe and a file size limit become errors of `write`.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action = {};
    sigaction(signal, nullptr, &action);
    // As under `nohup`.
    if (action.sa_handler == SIG_IGN)
      continue;
    // Without SA_RESTART, so that a write to a full pipe gives up.
    action.sa_handler = onSignal;
    action.sa_flags = SA_RESETHAND;
    sigaction(signal, &action, nullptr);
  }
}

} // namespace

std::error_code os::writeAll(int descriptor, std::string_view bytes) {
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

// Not `openFileForWrite`, which would go on waiting for a pipe's reader after a signal.
int os::openDevice(const std::string& path) { return ::open(path.c_str(), O_WRONLY | O_CLOEXEC); }

std::optional<int> os::descriptorNamed(const std::string& path) {
  const std::filesystem::path parts = path;
  int descriptor = -1;
  std::error_code error;
  if (llvm::StringRef(parts.filename().native()).getAsInteger(10, descriptor) ||
      !std::filesystem::equivalent(parts.parent_path(), "/dev/fd", error))
    return std::nullopt;
  return descriptor;
}

std::string os::followLinks(const std::string& path) {
  constexpr int kMaxLinks = 40;
  std::filesystem::path target = path;
  std::error_code error;
  for (int links = 0; links < kMaxLinks && std::filesystem::is_symlink(target, error) && !descriptorNamed(target);
       ++links)
    target = target.parent_path() / std::filesystem::read_symlink(target, error);
  return target.string();
}

std::string os::nameOfMissingFile(const std::string& path) {
  std::error_code error;
  const std::filesystem::path full =
      std::filesystem::weakly_canonical(std::filesystem::absolute(followLinks(path), error), error);
  return error ? path : full.string();
}

// It locks a file beside the output, which its holder removes.
os::RenameLock::RenameLock(const std::string& output) {
  const std::filesystem::path parts = output;
  name_ = parts.parent_path() / (".spirv-weave-" + std::to_string(hash_value(parts.filename())) + ".lock");
  for (int descriptor = -1;
       (descriptor = ::open(name_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666)) >= 0;) {
    fs::file_status locked;
    fs::file_status named;
    if (::flock(descriptor, LOCK_EX) != 0 || fs::status(descriptor, locked) ||
        (!fs::status(name_, named) && fs::equivalent(locked, named))) {
      handle_ = descriptor;
      return;
    }
    // The run that held it has removed it.
    ::close(descriptor);
  }
}

os::RenameLock::~RenameLock() {
  if (handle_ < 0)
    return;
  ::unlink(name_.c_str());
  ::close(static_cast<int>(handle_));
}

bool system::isTerminal(Stream stream) { return ::isatty(static_cast<int>(stream)) != 0; }

} // namespace weave::tool

int main(int argc, char** argv) {
  weave::tool::installSignalHandlers();
  return weave::tool::runCommand(std::vector<std::string>(argv + 1, argv + argc));
}
