// A work stack whose workers keep their work to themselves until one is idle, and then hand it
// an entry directly. No lock is taken while all are busy, and none is rushed at.
#pragma once

#include "gc/heap/work_stack.hpp"

namespace gc {

/// Each of the `kWorkers` makes its own, and pops it until null.
template <uint32_t kWorkers = build::workers>
class SharingStack {
 public:
  explicit SharingStack(uint32_t worker) : worker_(worker), top_(entries_[worker]) {}

  [[gnu::always_inline]] void push(Ref ref) {
    if (kWorkers > 1 && idle_ != 0 && hand_over(ref)) return;
    *top_ = ref;
    keep_branch();  // Or clang adds first, and needs a move.
    ++top_;
    if (is_at_an_end(top_)) [[unlikely]] {
      top_ = spill_half(top_ - kEntries);
    }
  }

  [[gnu::always_inline]] Ref pop() {
    if (is_at_an_end(top_)) [[unlikely]] {
      top_ = find_work(worker_, top_);
      if (is_at_an_end(top_)) return 0;
    }
    const Ref newest = *--top_;
    if (kWorkers > 1 && idle_ != 0 && !is_at_an_end(top_)) [[unlikely]] {
      Ref* const bottom = &wram<Ref>(address_of(top_) & ~(sizeof entries_[0] - 1));
      if (hand_over(*bottom)) *bottom = *--top_;
    }
    __builtin_assume(newest != 0);
    return newest;
  }

 private:
  using Guard = Lock<Locks::WorkStack, (kWorkers > 1)>;
  static constexpr uint32_t kEntries = 32;
  static constexpr uint32_t kHalf = kEntries / 2;
  static constexpr Ref kAllDone = 1;

  /// Each stack is aligned to its size, so one instruction tests this.
  static bool is_at_an_end(const Ref* top) { return address_of(top) % sizeof entries_[0] == 0; }

  [[gnu::always_inline]] static Ref* spill_half(Ref* bottom) {
    const Guard guard;
    for (uint32_t i = 0; i < kHalf; ++i) {
      shared_stack.push(bottom[i]);
      bottom[i] = bottom[i + kHalf];
    }
    return bottom + kHalf;
  }

  [[gnu::always_inline]] static bool hand_over(Ref ref) {
    uint32_t waiting = 0;
    {
      const Guard guard;
      waiting = idle_;
      idle_ = waiting & (waiting - 1);
    }
    if (waiting != 0) gifts_[__builtin_ctz(waiting)] = ref;
    return waiting != 0;
  }

  /// Gives the new top. Only a busy worker makes work, and it looks at what it has spilled before
  /// it goes idle. So the last to go idle ends the round.
  [[gnu::always_inline]] static Ref* find_work(uint32_t worker, Ref* top) {
    constexpr uint32_t kEveryone = (1U << kWorkers) - 1;
    while (!shared_stack.empty()) {
      const Guard guard;
      if (shared_stack.empty()) continue;
      for (const Ref* end = top + (kHalf / 2); top != end && !shared_stack.empty(); ++top) {
        *top = shared_stack.pop();
      }
      return top;
    }
    gifts_[worker] = 0;
    uint32_t waiting = 1U << worker;
    {
      const Guard guard;
      idle_ = waiting |= idle_;
    }
    if (waiting == kEveryone) {
      idle_ = 0;
      for (volatile Ref& gift : gifts_) gift = kAllDone;
    }
    spin_while_equal(gifts_[worker], 0);
    *top = gifts_[worker];
    if (*top == kAllDone) return top;
    keep_branch();
    return top + 1;
  }

  alignas(4 * kEntries) static inline Ref entries_[kWorkers][kEntries];
  static inline volatile Ref gifts_[kWorkers];
  static inline volatile uint32_t idle_;  ///< A bit for each worker that waits for a gift.

  uint32_t worker_;
  Ref* top_;
};

}  // namespace gc
