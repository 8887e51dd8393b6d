// The terms in which sprints share WRAM and locks.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

#include "models/dpu/fast/stamp.hpp"

namespace pimgc::dpu::fast {

/// Bit n stands for tasklet n.
using TaskletSet = uint32_t;

[[gnu::always_inline]] inline void for_each_in(TaskletSet tasklets, auto visit) {
  for (; tasklets != 0; tasklets &= tasklets - 1) visit(std::countr_zero(tasklets));
}

/// WRAM is claimed by the word, since neighbouring words are often different tasklets'.
inline constexpr uint32_t kCellBytes = 4;

enum class Access : uint8_t { Read, Write };

/// The last use of a cell by a sprint is its tasklet's claim to it: every use by another tasklet
/// before that one has issued. A cell with several readers has this stamp instead.
inline constexpr Stamp kShared = Stamp::last_of(Stamp::kLastLap);

/// Whether a tasklet surely has no rival for a cell, given that all turns up to `settled` have
/// issued.
inline bool is_open_to(uint32_t tasklet, Stamp last_use, Stamp settled) {
  return last_use.tasklet() == tasklet || last_use <= settled;
}

/// The same for all of several cells, of which a DMA may have hundreds.
inline bool are_open_to(uint32_t tasklet, const Stamp* last_uses, uint32_t cells, Stamp settled) {
  using Words [[gnu::vector_size(16)]] = int32_t;
  constexpr uint32_t kWidth = sizeof(Words) / sizeof(Stamp);
  if (cells < kWidth) {
    const auto is_open = [&](uint32_t cell) {
      return is_open_to(tasklet, last_uses[cell], settled);
    };
    return is_open(0) && is_open(cells - 1);
  }
  Words closed{};
  for (uint32_t first = 0; first < cells; first += kWidth) {
    Words uses;
    std::memcpy(&uses, last_uses + std::min(first, cells - kWidth), sizeof uses);
    closed |= ((uses & (Stamp::kLap - 1)) != static_cast<int32_t>(tasklet)) &
              (uses > std::bit_cast<int32_t>(settled));
  }
  return (closed[0] | closed[1] | closed[2] | closed[3]) == 0;
}

/// What the engine knows of a lock beyond its bit.
struct LockUsers {
  /// The last release by a sprint, which has cleared the bit. The lock is taken until that issues.
  Stamp release;
  /// The tasklets that spin on it. If it is free or about to be, the first to get a turn is due to
  /// try it then.
  TaskletSet waiters = 0;
};

}  // namespace pimgc::dpu::fast
