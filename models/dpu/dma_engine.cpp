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

Cycles DmaEngine::request(Cycles now, Direction direction, uint32_t mram_address, uint32_t bytes) {
  const bool reads = direction == Direction::Read;
  if (timing_.model == DmaModel::Serial) {
    const Cycles setup = reads ? timing_.serial_read_cycles : timing_.serial_write_cycles;
    free_at_ = std::max(now, free_at_) + setup + transfer_cycles(bytes);
    return free_at_;
  }
  const Cycles setup = reads ? timing_.read_setup_cycles : timing_.write_setup_cycles;
  while (bytes > 0) {
    const uint32_t piece = std::min(bytes, left_in_row(mram_address));
    if (next_refresh_ <= std::max(now, free_at_)) refresh_before(now);
    free_at_ = std::max(now, free_at_) + setup + transfer_cycles(piece);
    mram_address += piece;
    bytes -= piece;
  }
  return free_at_ + (reads ? timing_.read_tail_cycles : timing_.write_tail_cycles);
}

uint32_t DmaEngine::left_in_row(uint32_t mram_address) const {
  // A division would take longer than the rest of a request.
  const auto row = static_cast<uint32_t>(timing_.row_bytes);
  return row - ((row & (row - 1)) == 0 ? mram_address & (row - 1) : mram_address % row);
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
