#pragma once

#include <cstdint>

#include "models/dpu/machine.hpp"

namespace pimgc::dpu {

enum class Direction : uint8_t { Read, Write };

/// The timing of the one engine between WRAM and MRAM. It serves requests in the order they
/// come, so a request's end is known as soon as it is made.
class DmaEngine {
 public:
  explicit DmaEngine(const DmaTiming& timing)
      : timing_(timing), next_refresh_(timing.refresh_period_cycles) {}

  /// Queues a request made at `now`, and gives the cycle at which its tasklet may issue again.
  Cycles request(Cycles now, Direction direction, uint32_t mram_address, uint32_t bytes);

 private:
  Cycles transfer_cycles(uint32_t bytes) const;
  void refresh_before(Cycles arrival);

  DmaTiming timing_;
  Cycles free_at_ = 0;
  Cycles next_refresh_;
};

}  // namespace pimgc::dpu
