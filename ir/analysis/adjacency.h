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

  /// The faster way, where the lists come in the order of their keys: `add` each value, and then `endList`.
  Adjacency(size_t keys, size_t expectedValues) {
    starts_.reserve(keys + 2);
    starts_.resize(2);
    values_.reserve(expectedValues);
  }
  void add(T value) { values_.push_back(value); }
  void endList() {
    starts_.back() = values_.size();
    starts_.push_back(0);
  }

  /// The lists of the reverse relation. `keyOf(value)` is below the number of keys, and `valueOf` is its inverse.
  template <class KeyOf, class ValueOf>
  Adjacency reversed(KeyOf keyOf, ValueOf valueOf) const {
    Adjacency result;
    result.starts_.resize(starts_.size());
    result.values_.resize(values_.size());
    for (const T& value : values_)
      ++result.starts_[keyOf(value) + 2];
    std::partial_sum(result.starts_.begin(), result.starts_.end(), result.starts_.begin());
    for (size_t key = 0; key + 2 < starts_.size(); ++key)
      for (const T& value : (*this)[key])
        result.values_[result.starts_[keyOf(value) + 1]++] = valueOf(key);
    return result;
  }

  /// The values of `key`. Empty for a key that is out of range.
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
