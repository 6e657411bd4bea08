#include "signals.h"
#include "system.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>

#include <cstdlib>
#include <mutex>
#include <pthread.h>
#include <thread>

namespace weave::tool {

namespace fs = llvm::sys::fs;

std::string system::environment(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

unsigned system::processorCount() { return std::thread::hardware_concurrency(); }

// Not std::thread, whose stack is as small as 128 KiB on some systems.
std::string system::runOnThreads(const std::function<void()>& own, size_t count, std::function<void()> other) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, size_t{8} << 20);
  const auto start = [](void* work) -> void* {
    (*static_cast<std::function<void()>*>(work))();
    return nullptr;
  };
  std::vector<pthread_t> threads;
  threads.reserve(count);
  int refusal = 0;
  for (pthread_t thread{}; threads.size() < count && !(refusal = pthread_create(&thread, &attributes, start, &other));)
    threads.push_back(thread);
  pthread_attr_destroy(&attributes);
  const auto join = llvm::make_scope_exit([&] {
    for (const pthread_t thread : threads)
      pthread_join(thread, nullptr);
  });
  own();
  return refusal ? std::generic_category().message(refusal) : "";
}

void system::runAlone(const std::function<void()>& work) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  work();
}

std::string system::findProgram(const std::string& name) {
  const llvm::ErrorOr<std::string> found = name.empty() ? name : llvm::sys::findProgramByName(name);
  return found && fs::can_execute(*found) ? *found : "";
}

system::Verdict system::runOnFile(const std::string& program, const OutputFile& file,
                                  const std::function<std::vector<std::string>(const std::string&)>& command) {
  const DeferredSignals deferred;
  llvm::SmallString<128> folder;
  if (const std::error_code error = fs::createUniqueDirectory("spirv-weave", folder))
    return {"cannot create a temporary folder: " + error.message()};
  const auto remove = llvm::make_scope_exit([&] { std::ignore = fs::remove_directories(folder); });

  const OutputFile copy{(folder + "/" + file.path).str(), file.bytes};
  if (const std::optional<WriteFailure> failure = replaceFiles({&copy, 1}))
    return {"cannot write `" + copy.path + "`: " + failure->problem};
  const std::vector<std::string> arguments = command(copy.path);
  const std::string log = (folder + "/log").str();
  std::string reason;
  Verdict verdict;
  verdict.status =
      llvm::sys::ExecuteAndWait(program, std::vector<llvm::StringRef>(arguments.begin(), arguments.end()), {},
                                {llvm::StringRef(), llvm::StringRef(log), llvm::StringRef(log)}, 0, 0, &reason);
  if (const std::string problem = read(log, size_t{128} << 20, verdict.log); !problem.empty())
    return {"cannot read `" + log + "`: " + problem};
  verdict.log += verdict.status < 0 ? reason : "";
  return verdict;
}

} // namespace weave::tool
