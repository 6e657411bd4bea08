#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

namespace weave::pipeline {

/// The wall time of the steps of one run, for `--time-report`.
class Timer {
public:
  explicit Timer(bool enabled) : enabled_(enabled) { restart(); }

  /// Charges the time since the last call to `step`.
  void lap(std::string_view step);
  /// Charges it to nothing.
  void restart();

  /// A table, with a row for each lap.
  std::string report() const;

private:
  using Clock = std::chrono::steady_clock;

  bool enabled_;
  Clock::time_point start_;
  std::vector<std::pair<std::string, Clock::duration>> laps_;
};

} // namespace weave::pipeline
