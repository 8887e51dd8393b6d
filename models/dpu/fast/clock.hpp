// The schedulers keep the time in a register, and book only the slots that hold no instruction.
#pragma once

#include <algorithm>

#include "models/dpu/core.hpp"

namespace pimgc::dpu::fast {

/// Books the empty slots before `ready_at`, and gives the time after them.
inline Cycles idle_until(Core& core, Cycles now, Cycles ready_at) {
  if (ready_at <= now) return now;
  SlotCycles& slots = core.counters.slots;
  if (ready_at <= core.dma_wait_until) {
    slots.idle_dma += ready_at - now;
  } else {
    const Cycles dma_end = std::max(now, core.dma_wait_until);
    slots.idle_dma += dma_end - now;
    slots.idle_revolver += ready_at - dma_end;
  }
  return ready_at;
}

/// Brings the core's clock to `now`. Each slot that nobody has booked held an instruction.
inline void set_clock(Core& core, Cycles now) {
  core.counters.slots.issue += now - core.counters.slots.total();
  core.now = now;
}

}  // namespace pimgc::dpu::fast
