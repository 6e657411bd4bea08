#include "console.h"

#include <utility>

namespace weave::tool {

Console::Console(Stream stream, const CommandLine& line)
    : stream_(stream), isTerminal_(system::isTerminal(stream) && system::environment("TERM") != "dumb") {
  if (line.json)
    style_ = MessageStyle::Json;
  else if (line.color.value_or(isTerminal_ && system::environment("NO_COLOR").empty()))
    style_ = MessageStyle::Color;
}

void Console::print(const Diagnostic& diagnostic) {
  const bool separate = std::exchange(printedOne_, true) && style_ != MessageStyle::Json;
  write((separate ? "\n" : "") + render(diagnostic, style_));
}

void Console::print(std::span<const Diagnostic> diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics)
    print(diagnostic);
}

void Console::write(std::string_view text) {
  if (text.empty())
    return;
  clearProgress();
  if (!system::print(stream_, text))
    failed_ = true;
}

void Console::showProgress(size_t done, size_t total) {
  if (!isTerminal_ || style_ == MessageStyle::Json)
    return;
  constexpr size_t kWidth = 30;
  std::string bar(kWidth * done / total, '=');
  bar.resize(kWidth, ' ');
  showsProgress_ = false; // The new line covers the old one.
  write("\rTranslating [" + bar + "] " + std::to_string(done) + "/" + std::to_string(total));
  showsProgress_ = true;
}

void Console::clearProgress() {
  if (std::exchange(showsProgress_, false))
    write("\r\x1b[K");
}

} // namespace weave::tool
