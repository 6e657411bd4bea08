#include "pipeline/pass_table.h"

#include <algorithm>

namespace weave::pipeline {

std::vector<PassInfo> cleanupRows();
std::vector<PassInfo> debugRows();
std::vector<PassInfo> controlRows();
std::vector<PassInfo> pointersRows();
std::vector<PassInfo> interfaceRows();
std::vector<PassInfo> memoryRows();
std::vector<PassInfo> arithmeticRows();

std::span<const PassInfo> passTable() {
  static const std::vector<PassInfo> table = [] {
    std::vector<PassInfo> rows;
    for (auto* part : {debugRows, controlRows, cleanupRows, pointersRows, interfaceRows, memoryRows, arithmeticRows})
      llvm::append_range(rows, part());
    std::ranges::stable_sort(rows, {}, &PassInfo::stage);
    return rows;
  }();
  return table;
}

const PassInfo* findPass(std::string_view name) {
  const auto found = std::ranges::find(passTable(), name, &PassInfo::name);
  return found == passTable().end() ? nullptr : &*found;
}

} // namespace weave::pipeline
