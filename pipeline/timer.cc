#include "pipeline/timer.h"

#include <llvm/Support/Format.h>
#include <llvm/Support/raw_ostream.h>

namespace weave::pipeline {

void Timer::lap(std::string_view step) {
  if (enabled_)
    laps_.emplace_back(step, Clock::now() - start_);
  restart();
}

void Timer::restart() {
  if (enabled_)
    start_ = Clock::now();
}

std::string Timer::report() const {
  Clock::duration total{};
  for (const auto& [step, time] : laps_)
    total += time;
  std::string text = "   wall ms  share  step\n";
  llvm::raw_string_ostream out(text);
  const auto row = [&](std::string_view step, std::chrono::duration<double, std::milli> time) {
    out << llvm::format("%10.3f %5.1f%%  ", time.count(), total.count() ? 100 * time / total : 0) << step << '\n';
  };
  for (const auto& [step, time] : laps_)
    row(step, time);
  row("total", total);
  return text;
}

} // namespace weave::pipeline
