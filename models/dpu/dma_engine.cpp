#include "models/dpu/dma_engine.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace pimgc::dpu {

DmaEngine::DmaEngine(const DmaTiming& timing)
    : timing_(timing),
      read_{timing.read_setup_cycles, timing.read_tail_cycles},
      write_{timing.write_setup_cycles, timing.write_tail_cycles},
      row_alignment_(timing.row_bytes & -timing.row_bytes),
      next_refresh_(timing.refresh_period_cycles) {
  if (timing.model == DmaModel::Serial) {
    read_ = {timing.serial_read_cycles, 0};
    write_ = {timing.serial_write_cycles, 0};
    // This model knows neither rows nor refreshes.
    row_alignment_ = next_refresh_ = std::numeric_limits<uint64_t>::max();
  }
  for (uint32_t bytes = 0; bytes <= kMaxDmaBytes; bytes += kDmaAlignment) {
    transfer_cycles_[bytes / kDmaAlignment] =
        static_cast<uint32_t>(std::ceil(timing.cycles_per_byte * bytes));
  }
}

void DmaEngine::serve_in_pieces(Cycles now, Cycles setup, uint32_t mram_address, uint32_t bytes) {
  const auto row = static_cast<uint32_t>(timing_.row_bytes);
  for (uint32_t piece = 0; bytes > 0; mram_address += piece, bytes -= piece) {
    piece = std::min(bytes, row - mram_address % row);
    refresh_before(now);
    free_at_ = std::max(now, free_at_) + setup + transfer_cycles(piece);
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
