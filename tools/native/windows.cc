#include "commands.h"
#include "os.h"
#include "signals.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Path.h>

#include <csignal>
#include <fcntl.h>
#include <io.h>
#include <windows.h>

namespace weave::tool {
namespace {

namespace fs = llvm::sys::fs;

std::wstring toWide(std::string_view text) {
  std::wstring wide;
  llvm::ConvertUTF8toWide(llvm::json::fixUTF8(text), wide);
  return wide;
}

/// Null for a file or a pipe.
HANDLE consoleOf(int descriptor, DWORD& mode) {
  const auto handle = reinterpret_cast<HANDLE>(::_get_osfhandle(descriptor));
  return ::GetConsoleMode(handle, &mode) ? handle : nullptr;
}

} // namespace

std::error_code os::writeAll(int descriptor, std::string_view bytes) {
  // A console would read bytes in its own code page.
  if (DWORD mode = 0; const HANDLE console = consoleOf(descriptor, mode)) {
    const std::wstring wide = toWide(bytes);
    return ::WriteConsoleW(console, wide.data(), wide.size(), nullptr, nullptr)
               ? std::error_code()
               : std::make_error_code(std::errc::io_error);
  }
  while (!bytes.empty()) {
    const int count = ::_write(descriptor, bytes.data(), std::min<size_t>(bytes.size(), INT_MAX));
    if (count < 0)
      return lastError();
    bytes.remove_prefix(count);
  }
  return {};
}

int os::openDevice(const std::string& path) { return ::_wopen(toWide(path).c_str(), _O_WRONLY | _O_BINARY); }

std::optional<int> os::descriptorNamed(const std::string&) { return std::nullopt; }

std::string os::followLinks(const std::string& path) {
  llvm::SmallString<128> real;
  return fs::is_regular_file(path) && !fs::real_path(path, real) ? real.str().str() : path;
}

std::string os::nameOfMissingFile(const std::string& path) {
  llvm::SmallString<128> full(path);
  std::ignore = fs::make_absolute(full);
  llvm::sys::path::native(full);
  llvm::sys::path::remove_dots(full, true);
  std::wstring wide = toWide(full.str());
  ::CharUpperBuffW(wide.data(), wide.size());
  std::string name;
  llvm::convertWideToUTF8(wide, name);
  return name;
}

os::RenameLock::RenameLock(const std::string& output)
    : name_("spirv-weave-" + std::to_string(std::hash<std::string>()(nameOfMissingFile(output)))) {
  if (const HANDLE mutex = ::CreateMutexA(nullptr, FALSE, name_.c_str())) {
    ::WaitForSingleObject(mutex, INFINITE);
    handle_ = reinterpret_cast<intptr_t>(mutex);
  }
}

os::RenameLock::~RenameLock() {
  if (handle_ < 0)
    return;
  ::ReleaseMutex(reinterpret_cast<HANDLE>(handle_));
  ::CloseHandle(reinterpret_cast<HANDLE>(handle_));
}

// Only a console that understands escape codes counts.
bool system::isTerminal(Stream stream) {
  DWORD mode = 0;
  const HANDLE console = consoleOf(static_cast<int>(stream), mode);
  return console && (stream == Stream::Input || ::SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING));
}

} // namespace weave::tool

int wmain(int argc, wchar_t** argv) {
  std::signal(SIGINT, weave::tool::onSignal);
  std::signal(SIGBREAK, weave::tool::onSignal);
  for (const int descriptor : {0, 1, 2})
    ::_setmode(descriptor, _O_BINARY);
  std::vector<std::string> arguments(argc - 1);
  for (int index = 1; index < argc; ++index)
    llvm::convertWideToUTF8(argv[index], arguments[index - 1]);
  return weave::tool::runCommand(arguments);
}
