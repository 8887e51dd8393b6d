// Seeded numbers and checksums from shifts alone, since the DPU has no 32-bit multiplier.
#pragma once

#include "gc/runtime/mutator.hpp"

namespace workload {

/// Folds a value into a checksum that depends on the order.
inline uint32_t mix(uint32_t checksum, uint32_t value) {
  return __builtin_rotateleft32(checksum, 5) + (value ^ 0x9e3779b9);
}

/// Marsaglia's xorshift32, with a separate stream for each seed and mutator.
class Random {
 public:
  explicit Random(uint32_t mutator) : state_(scramble(scramble(gc::launch.seed) + mutator)) {
    if (state_ == 0) state_ = 1;
  }

  static uint32_t after(uint32_t state) {
    state ^= state << 13;
    state ^= state >> 17;
    return state ^ state << 5;
  }

  uint32_t next() { return state_ = after(state_); }

  uint32_t below(uint32_t limit) { return next() % limit; }
  bool percent(uint32_t chance) { return below(100) < chance; }

 private:
  /// Xorshift is linear, so near seeds would give related streams.
  static uint32_t scramble(uint32_t value) {
    for (uint32_t round = 0; round < 4; ++round) {
      value += (value << 10) + 0x9e3779b9;
      value ^= value >> 13;
    }
    return value;
  }

  uint32_t state_;
};

/// This mutator's part of `total` units of work.
inline uint32_t share_of(uint32_t total, uint32_t mutator) {
  return total / gc::build::mutators + (mutator < total % gc::build::mutators ? 1 : 0);
}

}  // namespace workload
