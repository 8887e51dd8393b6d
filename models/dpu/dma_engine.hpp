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
    const Costs& costs = direction == Direction::Read ? read_ : write_;
    const Cycles start = std::max(now, free_at_);
    if (start >= next_refresh_ || (mram_address ^ (mram_address + bytes - 1)) >= row_alignment_)
        [[unlikely]] {
      serve_in_pieces(now, costs.setup, mram_address, bytes);
    } else {
      free_at_ = start + costs.setup + transfer_cycles(bytes);
    }
    return free_at_ + costs.tail;
  }

 private:
  struct Costs {
    Cycles setup;
    Cycles tail;  ///< Holds the tasklet, but not the engine.
  };

  Cycles transfer_cycles(uint32_t bytes) const { return transfer_cycles_[bytes / kDmaAlignment]; }

  /// One piece for each row, with the refreshes that fall due before it.
  void serve_in_pieces(Cycles now, Cycles setup, uint32_t mram_address, uint32_t bytes);
  void refresh_before(Cycles arrival);

  DmaTiming timing_;
  Costs read_;
  Costs write_;
  /// The largest power of two that divides a row. Bytes within one such block share a row.
  uint64_t row_alignment_;
  std::array<uint32_t, kMaxDmaBytes / kDmaAlignment + 1> transfer_cycles_{};
  Cycles free_at_ = 0;
  Cycles next_refresh_;
};

}  // namespace pimgc::dpu
