#pragma once

#include "models/dpu/core.hpp"
#include "models/dpu/fast/lanes.hpp"

namespace pimgc::dpu::fast {

/// Gives out issue slots exactly as the reference engine would, until `deadline` or until the next
/// instruction is the reference engine's to run. It leaves the core's clock and queue exact, but
/// tasklets may be ahead.
void schedule(Core& core, Lanes& lanes, Cycles deadline);

}  // namespace pimgc::dpu::fast
