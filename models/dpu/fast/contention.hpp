#pragma once

#include <array>
#include <cstdint>

#include "models/dpu/fast/stamp.hpp"

namespace pimgc::dpu::fast {

/// Finds the cells that cause one rewind after another, and so are quicker to use only in turns.
/// It affects nothing but speed.
class Contention {
 public:
  /// How many uses a cell stays contended for.
  static constexpr uint32_t kUses = 2048;

  /// Notes that a use of the cell in this lap has needed a rewind. True if it is now contended.
  bool note_rewind(uint32_t cell, Lap lap) {
    Streak& streak = streaks_[cell % streaks_.size()];
    const bool goes_on = streak.cell == cell && lap - streak.lap <= kLongestGap;
    streak = {cell, lap, goes_on ? streak.length + 1 : 1};
    return streak.length >= kShortestStreak;
  }

 private:
  static constexpr Lap kLongestGap = 48;
  static constexpr uint32_t kShortestStreak = 24;

  struct Streak {
    uint32_t cell = 0;
    Lap lap = 0;
    uint32_t length = 0;
  };

  std::array<Streak, 61> streaks_;
};

}  // namespace pimgc::dpu::fast
