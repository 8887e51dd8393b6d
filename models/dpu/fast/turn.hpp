// A turn runs one instruction in its own slot, so it may touch what tasklets share: contended WRAM,
// locks, the DMA engine, the counter and each other. The lane then runs ahead from there.
#pragma once

#include "models/dpu/fast/operation.hpp"

namespace pimgc::dpu::fast {

/// Runs the lane's event, as its TurnHandler does.
bool take_turn(Lane& lane, Scheduler& scheduler);
/// Runs the lane's event only if it is an ordinary DMA, and schedules nothing. Gives the cycle at
/// which the tasklet is ready again, or 0 if it did not run.
Cycles try_transfer(Lane& lane, Scheduler& scheduler);

TurnHandler turn_handler(const Shape& shape);
/// For an operation with marks for the Observer. It declines if they need the DPU's whole state.
bool take_observed_turn(const Operation& operation, Lane& lane, Scheduler& scheduler);

}  // namespace pimgc::dpu::fast
