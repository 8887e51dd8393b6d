#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "models/dpu/machine.hpp"

namespace pimgc::dpu {

enum class Direction : uint8_t { Read, Write };

/// The timing of the one engine between WRAM and MRAM. It serves requests in the order they
/// come, so a request's end is known as soon as it is made.
class DmaEngine {
 public:
  explicit DmaEngine(const DmaTiming& timing);

  /// Queues a request made at `now`, and gives the cycle at which its tasklet may issue again.
  [[gnu::always_inline]] Cycles request(Cycles now, Direction direction, uint32_t mram_address,
                                        uint32_t bytes) {
    const bool reads = direction == Direction::Read;
    if (timing_.model == DmaModel::Serial) {
      return serve(now, reads ? timing_.serial_read_cycles : timing_.serial_write_cycles, bytes);
    }
    const Cycles setup = reads ? timing_.read_setup_cycles : timing_.write_setup_cycles;
    for (uint32_t piece = 0; bytes > 0; mram_address += piece, bytes -= piece) {
      piece = std::min(bytes, left_in_row(mram_address));
      if (next_refresh_ <= std::max(now, free_at_)) refresh_before(now);
      serve(now, setup, piece);
    }
    return free_at_ + (reads ? timing_.read_tail_cycles : timing_.write_tail_cycles);
  }

 private:
  Cycles serve(Cycles now, Cycles setup, uint32_t bytes) {
    return free_at_ = std::max(now, free_at_) + setup + transfer_cycles(bytes);
  }

  Cycles transfer_cycles(uint32_t bytes) const { return transfer_cycles_[bytes / kDmaAlignment]; }

  uint32_t left_in_row(uint32_t mram_address) const {
    // A division would take longer than the rest of a request.
    const auto row = static_cast<uint32_t>(timing_.row_bytes);
    return row - ((row & (row - 1)) == 0 ? mram_address & (row - 1) : mram_address % row);
  }

  void refresh_before(Cycles arrival);

  DmaTiming timing_;
  std::array<uint32_t, kMaxDmaBytes / kDmaAlignment + 1> transfer_cycles_{};
  Cycles free_at_ = 0;
  Cycles next_refresh_;
};

}  // namespace pimgc::dpu
