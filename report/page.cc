#include "report/page.h"

#include "report/text.h"

namespace weave::report {
namespace {

constexpr std::string_view kTemplate =
#include "page.inc"
    ;
constexpr std::string_view kPlaceholder = "{{data}}";

} // namespace

std::string writePage(std::string_view wgsl, std::string_view sourceMap) {
  std::string data = "{\"wgsl\":";
  appendJsonString(data, wgsl);
  data.append(",\n\"map\":").append(sourceMap) += '}';

  const size_t place = kTemplate.find(kPlaceholder);
  std::string page(kTemplate.substr(0, place));
  // Without a `<`, nothing can end the script element. JSON has one only inside a string, where it can be escaped.
  std::string_view rest = data;
  for (size_t at = rest.find('<'); at != std::string_view::npos; at = rest.find('<')) {
    page.append(rest.substr(0, at)).append("\\u003c");
    rest.remove_prefix(at + 1);
  }
  page.append(rest).append(kTemplate.substr(place + kPlaceholder.size()));
  return page;
}

} // namespace weave::report
