#include "system.h"

#include "host.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

namespace weave::tool {

File system::lookUp(const std::string& path, size_t limit) {
  std::vector<std::string> reply = askHost({"look up", path}, 3);
  File file{.kind = llvm::StringSwitch<File::Kind>(reply[1])
                        .Case("file", File::Kind::Regular)
                        .Case("folder", File::Kind::Folder)
                        .Case("other", File::Kind::Other)
                        .Default(File::Kind::Missing),
            .problem = std::move(reply[0])};
  if (file.kind != File::Kind::Missing)
    file.realPath = std::move(reply[2]);
  if (limit != 0 && file.problem.empty())
    file.problem = read(file.kind == File::Kind::Regular ? file.realPath : path, limit, file.bytes);
  return file;
}

std::string system::read(const std::string& path, size_t limit, std::string& bytes) {
  std::vector<std::string> reply = askHost({"read", path, std::to_string(limit)}, 2);
  bytes = std::move(reply[1]);
  return reply[0];
}

std::optional<system::WriteFailure> system::replaceFiles(std::span<const OutputFile> files) {
  std::vector<std::string_view> request{"replace"};
  for (const OutputFile& file : files)
    request.insert(request.end(), {file.path, file.bytes});
  const std::vector<std::string> reply = askHost(request, 2);
  return reply[0].empty() ? std::nullopt : std::optional(WriteFailure{reply[1], reply[0]});
}

FileFacts system::examineFile(const std::string& path) {
  const std::vector<std::string> reply = askHost({"look up", path}, 3);
  return {reply[1] == "folder" || reply[1] == "other" ? "" : reply[2]};
}

std::string system::createFolder(const std::string& path) { return askHost({"create folder", path})[0]; }

bool system::print(Stream stream, std::string_view bytes) {
  return askHost({"print", std::to_string(static_cast<int>(stream)), bytes})[0].empty();
}

bool system::isTerminal(Stream stream) {
  return !askHost({"is terminal", std::to_string(static_cast<int>(stream))})[0].empty();
}

std::string system::environment(const char* name) { return askHost({"environment", name})[0]; }

void system::prepareHeap(size_t) {}

unsigned system::processorCount() { return 1; }

std::string system::runOnThreads(const std::function<void()>& own, size_t, std::function<void()>) {
  own();
  return "";
}

void system::runAlone(const std::function<void()>& work) { work(); }

std::string system::findProgram(const std::string& name) { return askHost({"find program", name})[0]; }

system::Verdict system::runOnFile(const std::string& program, const OutputFile& file,
                                  const std::function<std::vector<std::string>(const std::string&)>& command) {
  const std::vector<std::string> folder = askHost({"temporary folder"}, 2);
  if (!folder[0].empty())
    return {"cannot create a temporary folder: " + folder[0]};
  const std::string path = folder[1] + "/" + file.path;
  const std::vector<std::string> arguments = command(path);
  std::vector<std::string_view> request{"run on file", path, file.bytes, program};
  request.insert(request.end(), arguments.begin() + 1, arguments.end());
  const std::vector<std::string> reply = askHost(request, 3);
  Verdict verdict{.problem = reply[0], .log = reply[2]};
  llvm::to_integer(reply[1], verdict.status, 10);
  return verdict;
}

} // namespace weave::tool
