// The schedulers give instructions their slots, in the reference engine's order.
#pragma once

#include <cstdint>

#include "models/dpu/fast/lanes.hpp"

namespace pimgc::dpu::fast {

/// Where a scheduler has stopped.
enum class Reached : uint8_t {
  Deadline,
  /// The reference engine must run the next instruction, even if the wait for it has passed the
  /// deadline.
  Declined
};

/// For one running tasklet.
Reached schedule_alone(Core& core, Lanes& lanes, Cycles deadline);
/// For more. They may be left ahead of the clock.
Reached schedule_together(Core& core, Lanes& lanes, Cycles deadline);

}  // namespace pimgc::dpu::fast
