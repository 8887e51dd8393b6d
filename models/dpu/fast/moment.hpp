#pragma once

#include <compare>
#include <cstdint>

#include "models/dpu/machine.hpp"

namespace pimgc::dpu::fast {

/// A cycle and a tasklet in one word, ordered by cycle and then by tasklet.
class Moment {
 public:
  /// The tasklet of the moment that never comes.
  static constexpr uint32_t kNobody = 31;
  static_assert(kMaxTasklets <= kNobody);

  /// Later than any other.
  constexpr Moment() = default;
  constexpr Moment(Cycles cycle, uint32_t tasklet) : word_(cycle * kCycle + tasklet) {}

  Cycles cycle() const { return word_ / kCycle; }
  uint32_t tasklet() const { return word_ % kCycle; }
  bool is_never() const { return word_ == Moment().word_; }

  void put_off(Cycles cycles) { word_ += cycles * kCycle; }
  bool operator<(Moment other) const { return word_ < other.word_; }

  /// Keeps the order of the moments after `start`, and puts `start` itself last of all.
  uint64_t since(Moment start) const { return word_ - (start.word_ + 1); }
  /// Undoes `since`.
  static Moment at(uint64_t since, Moment start) { return from_word(since + (start.word_ + 1)); }

 private:
  friend class Rank;
  static constexpr uint64_t kCycle = kNobody + 1;

  static Moment from_word(uint64_t word) {
    Moment moment;
    moment.word_ = word;
    return moment;
  }

  uint64_t word_ = ~uint64_t{0};
};

/// By value, so that the compiler needs no branch.
inline Moment earlier(Moment a, Moment b) { return a < b ? a : b; }

/// Of the tasklets that want a slot, the lowest rank gets it: one that is waking, and otherwise the
/// one that was ready first.
class Rank {
 public:
  Rank() = default;
  Rank(Moment ready, bool is_waking) : word_(ready.word_ | (is_waking ? 0 : kAwake)) {}

  Moment ready() const { return Moment::from_word(word_ & ~kAwake); }
  bool is_waking() const { return word_ < kAwake; }
  auto operator<=>(const Rank&) const = default;

 private:
  static constexpr uint64_t kAwake = uint64_t{1} << 63;

  uint64_t word_ = 0;
};

}  // namespace pimgc::dpu::fast
