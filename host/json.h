#pragma once

#include "host/interface.h"

namespace weave::host {

/// The reflection file, which docs/reflection.md describes.
std::string printJson(const Interface& interface);

} // namespace weave::host
