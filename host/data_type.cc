#include "host/data_type.h"

#include <utility>

namespace weave::host {
namespace {

/// In the order of `Scalar`.
constexpr std::pair<std::string_view, uint32_t> kScalars[] = {{"bool", 1}, {"u8", 1},  {"i8", 1},  {"u16", 2},
                                                              {"i16", 2},  {"u32", 4}, {"i32", 4}, {"u64", 8},
                                                              {"i64", 8},  {"f16", 2}, {"f32", 4}, {"f64", 8}};
static_assert(std::size(kScalars) == static_cast<size_t>(Scalar::F64) + 1);

} // namespace

std::string_view nameOf(Scalar scalar) { return kScalars[static_cast<size_t>(scalar)].first; }
uint32_t sizeOf(Scalar scalar) { return kScalars[static_cast<size_t>(scalar)].second; }

} // namespace weave::host
