#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "models/dpu/core.hpp"

namespace pimgc::dpu {

inline bool is_valid(const Core& core, const Transfer& transfer) {
  return (transfer.wram_address | transfer.mram_address) % kDmaAlignment == 0 &&
         core.wram.contains(transfer.wram_address, transfer.bytes) &&
         core.mram.contains(transfer.mram_address, transfer.bytes);
}

/// Most transfers are of the least size, which then needs no call.
inline void copy_bytes(char* to, const char* from, uint32_t bytes) {
  bytes == kDmaAlignment ? std::memcpy(to, from, kDmaAlignment) : std::memcpy(to, from, bytes);
}

/// Carries out and counts a valid transfer, requested in `slot`. Gives the cycle at which it ends.
[[gnu::always_inline]] inline Cycles run_transfer(Core& core, DmaCounts& counts, Cycles slot,
                                                  const Transfer& transfer) {
  const auto [direction, wram_address, mram_address, bytes] = transfer;
  const Cycles done = core.dma.request(slot, direction, mram_address, bytes);
  core.dma_wait_until = std::max(core.dma_wait_until, done);

  ++(direction == Direction::Read ? counts.reads : counts.writes);
  counts.bytes += bytes;
  ++core.counters.dma_sizes[bytes / kDmaAlignment];

  char* buffer = core.wram.data() + wram_address;
  if (direction == Direction::Read) {
    copy_bytes(buffer, core.mram.data() + mram_address, bytes);
  } else {
    copy_bytes(core.mram.data() + mram_address, buffer, bytes);
    core.mram.note_write(mram_address, bytes);
  }
  return done;
}

}  // namespace pimgc::dpu
