#pragma once

#include "models/dpu/core.hpp"
#include "models/dpu/observer.hpp"
#include "models/dpu/tracer.hpp"

namespace pimgc::dpu {

/// Jumps to the cycle in which the next instruction issues, and runs it. Some tasklet must be
/// running. This function is the definition of the model's timing.
void step(Core& core, Observer& observer);
/// The same, and says what happened.
Issue traced_step(Core& core, Observer& observer);

/// Steps until every tasklet has stopped or `core.now` reaches `deadline`.
void run_reference(Core& core, Observer& observer, Cycles deadline);

}  // namespace pimgc::dpu
