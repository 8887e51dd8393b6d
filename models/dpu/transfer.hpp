#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "models/dpu/core.hpp"

namespace pimgc::dpu {

struct Transfer {
  Direction direction;
  uint32_t wram_address;
  uint32_t mram_address;
  uint32_t bytes;
};

/// Most transfers are of the least size, which then needs no call.
inline void copy_bytes(char* to, const char* from, uint32_t bytes) {
  bytes == kDmaAlignment ? std::memcpy(to, from, kDmaAlignment) : std::memcpy(to, from, bytes);
}

/// Carries out and counts the valid transfer that the tasklet's current instruction requests in
/// `slot`. Gives the cycle at which it ends.
[[gnu::always_inline]] inline Cycles run_transfer(Core& core, const Tasklet& tasklet, Cycles slot,
                                                  const Transfer& transfer) {
  const auto [direction, wram_address, mram_address, bytes] = transfer;
  const Cycles done = core.dma.request(slot, direction, mram_address, bytes);
  core.dma_wait_until = std::max(core.dma_wait_until, done);

  char* buffer = core.wram.data() + wram_address;
  DmaCounts& counts = core.counters.dma[tasklet.id()][core.iram[tasklet.pc].dma_cause];
  if (direction == Direction::Read) {
    copy_bytes(buffer, core.mram.data() + mram_address, bytes);
    ++counts.reads;
  } else {
    copy_bytes(core.mram.data() + mram_address, buffer, bytes);
    core.mram.note_write(mram_address, bytes);
    ++counts.writes;
  }
  counts.bytes += bytes;
  ++core.counters.dma_sizes[bytes / kDmaAlignment];
  return done;
}

}  // namespace pimgc::dpu
