#include "host.h"

#include "commands.h"

extern "C" {
/// `strings` is `count` pairs of an address and a size. Returns how many strings the reply has.
[[clang::import_module("weave"), clang::import_name("ask")]] size_t weaveAsk(const void* strings, size_t count);
/// Returns the size of a string of the last reply, and copies it to `buffer` unless that is null.
[[clang::import_module("weave"), clang::import_name("take")]] size_t weaveTake(size_t index, char* buffer);
}

namespace weave::tool {

std::vector<std::string> askHost(std::span<const std::string_view> request, size_t count) {
  std::vector<std::pair<const char*, size_t>> strings;
  strings.reserve(request.size());
  for (const std::string_view each : request)
    strings.emplace_back(each.data(), each.size());
  std::vector<std::string> reply(weaveAsk(strings.data(), strings.size()));
  for (size_t index = 0; index < reply.size(); ++index) {
    reply[index].resize(weaveTake(index, nullptr));
    weaveTake(index, reply[index].data());
  }
  reply.resize(std::max(reply.size(), count));
  return reply;
}

void tellHost(std::string_view request) {
  const std::pair string(request.data(), request.size());
  weaveAsk(&string, 1);
}

} // namespace weave::tool

/// Runs the command once, and returns its exit status. It may be called again, unless it has trapped.
extern "C" [[clang::export_name("run")]] int weaveRun() {
  return weave::tool::runCommand(weave::tool::askHost({"arguments"}, 0));
}
