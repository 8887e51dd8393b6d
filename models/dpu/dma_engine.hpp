#pragma once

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
  Cycles request(Cycles now, Direction direction, uint32_t mram_address, uint32_t bytes);

 private:
  Cycles transfer_cycles(uint32_t bytes) const { return transfer_cycles_[bytes / kDmaAlignment]; }
  uint32_t left_in_row(uint32_t mram_address) const;
  void refresh_before(Cycles arrival);

  DmaTiming timing_;
  std::array<uint32_t, kMaxDmaBytes / kDmaAlignment + 1> transfer_cycles_{};
  Cycles free_at_ = 0;
  Cycles next_refresh_;
};

}  // namespace pimgc::dpu
