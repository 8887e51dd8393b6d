#pragma once

#include <compare>
#include <cstdint>
#include <cstring>

#include "models/dpu/machine.hpp"

namespace pimgc::dpu::fast {

/// A cycle, counted from shortly before the scheduler's present run began. It wraps below 0.
using Slot = uint32_t;

/// A slot and a tasklet in one word, ordered by slot and then by tasklet.
class Moment {
 public:
  /// The tasklet of the moment that never comes.
  static constexpr uint32_t kNobody = 31;
  static_assert(kMaxTasklets <= kNobody);
  /// No run comes near it, and there is room above it for all the delays of a run.
  static constexpr Slot kNever = 3 << 25;

  constexpr Moment() = default;
  constexpr Moment(Slot slot, uint32_t tasklet) : word_(slot * kSlot + tasklet) {}

  Slot slot() const { return word_ / kSlot; }
  uint32_t tasklet() const { return word_ % kSlot; }

  void put_off() { word_ += kSlot; }
  auto operator<=>(const Moment&) const = default;
  /// Whether its slot is no later than the other's.
  bool is_due_by(Moment other) const { return word_ <= (other.word_ | kNobody); }

  /// The earliest that comes after this one among the first `count` moments. It reads on to a
  /// multiple of four, and at least twelve.
  Moment first_later(const Moment* moments, uint32_t count) const;

 private:
  static constexpr uint32_t kSlot = kNobody + 1;

  uint32_t word_ = kNever * kSlot + kNobody;
};

/// By value, so that the compiler needs no branch.
inline Moment earlier(Moment a, Moment b) { return a < b ? a : b; }

inline Moment Moment::first_later(const Moment* moments, uint32_t count) const {
  using Words [[gnu::vector_size(16)]] = uint32_t;
  using Keys [[gnu::vector_size(16)]] = int32_t;
  // Subtracting this makes the next word the least of signed numbers, and this one the greatest.
  const uint32_t origin = word_ + 1 + (1U << 31);
  const auto four_from = [&](size_t start) {
    Words words;
    std::memcpy(&words, moments + start, sizeof words);
    return __builtin_convertvector(words - origin, Keys);
  };
  const auto least = [](Keys a, Keys b) { return a < b ? a : b; };
  // Eleven tasklets fill the chip's pipeline, and need no loop.
  Keys keys = least(least(four_from(0), four_from(4)), four_from(8));
  for (size_t start = 12; start < count; start += 4) keys = least(keys, four_from(start));
  keys = least(keys, Keys{keys[2], keys[3], keys[0], keys[1]});
  keys = least(keys, Keys{keys[1], keys[0], keys[3], keys[2]});
  Moment first;
  first.word_ = keys[0] + origin;
  return first;
}

/// Of the tasklets that want a slot, the lowest rank gets it: one that is waking, and otherwise the
/// one that was ready first.
class Rank {
 public:
  Rank() = default;
  Rank(Moment ready, bool is_waking)
      : word_(Moment(ready.slot() + (is_waking ? 0 : kAwake), ready.tasklet())) {}

  Slot ready() const { return word_.slot() % kAwake; }
  uint32_t tasklet() const { return word_.tasklet(); }
  bool is_waking() const { return word_.slot() < kAwake; }
  auto operator<=>(const Rank&) const = default;

 private:
  static constexpr Slot kAwake = 1 << 26;

  Moment word_;
};

}  // namespace pimgc::dpu::fast
