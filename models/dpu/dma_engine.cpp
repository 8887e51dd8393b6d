#include "models/dpu/dma_engine.hpp"

#include <algorithm>
#include <cmath>

namespace pimgc::dpu {

DmaEngine::DmaEngine(const DmaTiming& timing)
    : timing_(timing), next_refresh_(timing.refresh_period_cycles) {
  for (uint32_t bytes = 0; bytes <= kMaxDmaBytes; bytes += kDmaAlignment) {
    transfer_cycles_[bytes / kDmaAlignment] =
        static_cast<uint32_t>(std::ceil(timing.cycles_per_byte * bytes));
  }
}

/// Runs the refreshes that fall due before the next piece can start.
void DmaEngine::refresh_before(Cycles arrival) {
  const Cycles period = timing_.refresh_period_cycles;
  while (next_refresh_ <= std::max(arrival, free_at_)) {
    // An idle engine refreshes on time, so only the last refresh before the arrival matters.
    if (free_at_ <= next_refresh_ && next_refresh_ < arrival) {
      next_refresh_ += (arrival - next_refresh_) / period * period;
    }
    free_at_ = std::max(free_at_, next_refresh_) + timing_.refresh_cycles;
    next_refresh_ += period;
  }
}

}  // namespace pimgc::dpu
