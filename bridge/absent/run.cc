#include "bridge/bridge.h"

namespace weave::bridge {

void run(const Job&, Reply& reply) noexcept { reply.outcome = Outcome::Absent; }

} // namespace weave::bridge
