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

/// The last use of one cell by a sprint. Every use by another tasklet before that one has issued.
struct Claim {
  /// Stands for the last use of a cell that has several readers, each of which keeps its own.
  static constexpr Stamp kShared = Stamp::last_of(Stamp::kLastLap);

  /// Whether the tasklet surely has no rival, given that all turns up to `settled` have issued.
  bool is_open_to(uint32_t tasklet, Stamp settled) const {
    return last_use.tasklet() == tasklet || last_use <= settled;
  }

  Stamp last_use;
  /// The readers of a shared cell. Otherwise the last tasklet to have written it, if any.
  TaskletSet users = 0;
};

/// What the engine knows of a lock beyond its bit.
struct LockUsers {
  /// The last release by a sprint, which has cleared the bit. The lock is taken until that issues.
  Stamp release;
  /// The tasklets that spin on it. If it is free or about to be, the first to get a turn is due to
  /// try it then.
  TaskletSet waiters = 0;
};

}  // namespace pimgc::dpu::fast
