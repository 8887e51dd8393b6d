// The fast engine books every instruction as `issue`, and moves those that spun afterwards. Until
// the run is settled only the sum of the two is right, which is all that a program can see.
#pragma once

#include <cstdint>
#include <vector>

#include "models/dpu/core.hpp"

namespace pimgc::dpu::fast {

inline void move_to_spin(SlotCycles& slots, uint64_t count) {
  slots.issue -= count;
  slots.spin += count;
}

/// Counts failed acquires, unless MarkedSpins will.
inline void count_waits(Core& core, uint32_t pc, uint64_t count) {
  if (!core.iram[pc].spins) move_to_spin(core.counters.slots, count);
}

/// Derives the slots of instructions marked `spin` from how often each has run.
class MarkedSpins {
 public:
  explicit MarkedSpins(Core& core) : counters_(core.counters) {
    for (uint32_t pc = 0; pc < core.iram.size(); ++pc) {
      if (core.iram[pc].spins) marked_.push_back(pc);
    }
  }

  /// The reference engine counts its own.
  void skip_all() { counted_ = executed(); }
  void skip_one() { ++counted_; }

  void count() {
    const uint64_t total = executed();
    move_to_spin(counters_.slots, total - counted_);
    counted_ = total;
  }

 private:
  uint64_t executed() const {
    uint64_t total = 0;
    for (const uint32_t pc : marked_) total += counters_.executed[pc];
    return total;
  }

  Counters& counters_;
  std::vector<uint32_t> marked_;
  uint64_t counted_ = 0;
};

}  // namespace pimgc::dpu::fast
