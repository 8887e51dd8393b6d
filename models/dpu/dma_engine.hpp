#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "models/dpu/machine.hpp"

namespace pimgc::dpu {

enum class Direction : uint8_t { Read, Write };

struct Transfer {
  Direction direction;
  uint32_t wram_address;
  uint32_t mram_address;
  uint32_t bytes;
};

/// The timing of the one engine between WRAM and MRAM. It serves requests in the order they
/// come, so a request's end is known as soon as it is made.
class DmaEngine {
 public:
  explicit DmaEngine(const DmaTiming& timing);

  /// Queues a request made at `now`, and gives the cycle at which its tasklet may issue again.
  [[gnu::always_inline]] Cycles request(Cycles now, Direction direction, uint32_t mram_address,
                                        uint32_t bytes) {
    const Ticks arrival = now * kTicksPerCycle;
    const Ticks start = earliest_start(arrival, direction);
    // An aligned DMA of the least size cannot cross a row.
    const bool may_cross_rows = (bytes > kDmaAlignment || mram_address % kDmaAlignment != 0) &&
                                (mram_address ^ (mram_address + bytes - 1)) >= row_alignment_;
    if (start >= next_refresh_ || may_cross_rows) [[unlikely]] {
      return serve_in_pieces(arrival, direction, mram_address, bytes);
    }
    return serve(start, direction, bytes);
  }

 private:
  /// The engine's time is kept in fractions of a cycle, since its measured costs are not whole.
  using Ticks = uint64_t;
  static constexpr Ticks kTicksPerCycle = 256;

  /// What a piece of one size and direction costs, counted from its start.
  struct Cost {
    uint32_t engine;   ///< Until the engine is free.
    uint32_t tasklet;  ///< Until the tasklet may issue, if this is its request's last piece.
  };

  Ticks earliest_start(Ticks arrival, Direction direction) const {
    return std::max(arrival, free_at_ + (direction == last_direction_ ? 0 : turnaround_));
  }

  /// Serves a piece that lies in one row, and gives the cycle at which its tasklet could go on.
  Cycles serve(Ticks start, Direction direction, uint32_t bytes) {
    const Cost& cost = costs_[static_cast<size_t>(direction)][bytes / kDmaAlignment];
    last_direction_ = direction;
    free_at_ = start + cost.engine;
    return (start + cost.tasklet + kTicksPerCycle - 1) / kTicksPerCycle;
  }

  /// Serves one piece for each row, with the refreshes that fall due before it.
  Cycles serve_in_pieces(Ticks arrival, Direction direction, uint32_t mram_address, uint32_t bytes);
  void refresh_before(Ticks arrival);

  Ticks free_at_ = 0;
  Ticks next_refresh_;
  Ticks turnaround_;
  /// The largest power of two that divides a row. Bytes within one such block share a row.
  uint64_t row_alignment_;
  Direction last_direction_ = Direction::Read;
  DmaTiming timing_;
  std::array<std::array<Cost, kMaxDmaBytes / kDmaAlignment + 1>, 2> costs_{};
};

}  // namespace pimgc::dpu
