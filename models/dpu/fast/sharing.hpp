// The terms in which sprints share WRAM and locks.
#pragma once

#include <bit>
#include <cstdint>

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

/// What the engine knows of a lock beyond its bit.
struct LockUsers {
  /// The last release by a sprint, which has cleared the bit. The lock is taken until that issues.
  Stamp release;
  /// The tasklets that spin on it. If it is free or about to be, the first to get a turn is due to
  /// try it then.
  TaskletSet waiters = 0;
};

}  // namespace pimgc::dpu::fast
