#pragma once

#include <cstdint>

#include "models/dpu/counters.hpp"

namespace pimgc::dpu {

/// The counter behind `time` and `time_cfg`. It starts out counting cycles.
class PerformanceCounter {
 public:
  /// Reads the counter, then applies `configuration`: bit 0 resets it, and bits 1 and 2 choose
  /// what it counts from now on.
  uint64_t read(const SlotCycles& elapsed, uint32_t configuration) {
    const uint64_t value = source(elapsed) - origin_;
    const auto chosen = static_cast<Mode>(configuration >> 1 & 3);
    if (chosen != Mode::Keep) mode_ = chosen;
    origin_ = source(elapsed) - ((configuration & 1) != 0 ? 0 : value);
    return value;
  }

 private:
  enum class Mode : uint8_t { Keep, CountCycles, CountInstructions, Off };

  uint64_t source(const SlotCycles& elapsed) const {
    if (mode_ == Mode::Off) return 0;
    return mode_ == Mode::CountCycles ? elapsed.total() : elapsed.instructions();
  }

  Mode mode_ = Mode::CountCycles;
  uint64_t origin_ = 0;
};

}  // namespace pimgc::dpu
