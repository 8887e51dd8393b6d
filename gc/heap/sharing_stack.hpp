// A work stack whose workers keep their work to themselves until one is idle, and then hand it
// an entry directly. No lock is taken while all are busy, and none is rushed at.
#pragma once

#include "gc/heap/work_stack.hpp"

namespace gc {

/// Each of the `kWorkers` makes its own, and pops it until null.
template <uint32_t kWorkers = build::workers>
class SharingStack {
 public:
  explicit SharingStack(uint32_t worker) : top_(entries_[worker]) {}

  /// Whether this worker has no work of its own.
  bool empty() const { return is_at_an_end(top_); }

  [[gnu::always_inline]] void push(Ref ref) {
    if (kWorkers > 1 && idle_ != nullptr && hand_over(ref)) return;
    *top_ = ref;
    keep_branch();  // Or clang adds first, and needs a move.
    ++top_;
    if (is_at_an_end(top_)) [[unlikely]] {
      top_ = spill_half(top_ - kEntries);
    }
  }

  [[gnu::always_inline]] Ref pop() {
    if (is_at_an_end(top_)) [[unlikely]] {
      if (!take_spilled()) return wait_for_gift();
    }
    const Ref newest = *--top_;
    if (kWorkers > 1 && idle_ != nullptr && !is_at_an_end(top_)) [[unlikely]] {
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
  static constexpr Ref kNoGift = 1;

  /// An idle worker's empty stack holds this.
  struct Mailbox {
    volatile Ref gift;
    Mailbox* next;
    uint32_t waiting;  ///< This worker and those after it.
  };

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
    const Guard guard;
    Mailbox* const taker = idle_;
    if (taker == nullptr) return false;
    Mailbox* const next = taker->next;  // Once it has the gift, the taker may overwrite this.
    publish(taker->gift, ref);
    idle_ = next;
    return true;
  }

  [[gnu::always_inline]] bool take_spilled() {
    if (shared_stack.empty()) return false;
    const Guard guard;
    for (const Ref* end = top_ + (kHalf / 2); top_ != end && !shared_stack.empty(); ++top_) {
      *top_ = shared_stack.pop();
    }
    return !is_at_an_end(top_);
  }

  /// Only a busy worker makes work, and it looks at what it has spilled before it goes idle. So the
  /// last to go idle ends the round, with a null for everyone.
  [[gnu::always_inline]] Ref wait_for_gift() {
    Mailbox& mine = wram<Mailbox>(address_of(top_));
    mine.gift = kNoGift;
    Mailbox* next = nullptr;
    {
      const Guard guard;
      mine.next = next = idle_;
      mine.waiting = next == nullptr ? 1 : next->waiting + 1;
      idle_ = &mine;
    }
    if (mine.waiting == kWorkers) [[unlikely]] {
      idle_ = nullptr;
      while (next != nullptr) {
        Mailbox* const taker = next;
        next = taker->next;
        publish(taker->gift, 0);
      }
      return 0;
    }
    return spin_while_equal(mine.gift, kNoGift);
  }

  alignas(4 * kEntries) static inline Ref entries_[kWorkers][kEntries];
  static inline Mailbox* volatile idle_;

  Ref* top_;
};

}  // namespace gc
