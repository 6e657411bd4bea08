#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace weave::ir {

/// A list of values for each small integer key, all in one array.
template <class T>
class Adjacency {
public:
  using Pairs = std::vector<std::pair<uint32_t, T>>;

  Adjacency() = default;
  /// Each list keeps the order of `pairs`.
  Adjacency(size_t keys, const Pairs& pairs) : starts_(keys + 2), values_(pairs.size()) {
    for (const auto& pair : pairs)
      ++starts_[pair.first + 2];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (const auto& [key, value] : pairs)
      values_[starts_[key + 1]++] = value;
  }

  /// Empty for a key that is out of range.
  std::span<const T> operator[](size_t key) const {
    if (key + 2 >= starts_.size())
      return {};
    return {values_.data() + starts_[key], values_.data() + starts_[key + 1]};
  }

private:
  std::vector<uint32_t> starts_;
  std::vector<T> values_;
};

} // namespace weave::ir
