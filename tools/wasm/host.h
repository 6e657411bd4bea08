/// The module's two imports, through which it asks the program that runs it. docs/dev/packaging.md lists the requests.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace weave::tool {

/// The first string names the request. The reply has at least `count` strings: a host may leave out empty ones at its
/// end.
std::vector<std::string> askHost(std::span<const std::string_view> request, size_t count);

inline std::vector<std::string> askHost(std::initializer_list<std::string_view> request, size_t count = 1) {
  return askHost(std::span(request.begin(), request.size()), count);
}

/// A request of one string, whose reply is not wanted. It allocates nothing.
void tellHost(std::string_view request);

} // namespace weave::tool
