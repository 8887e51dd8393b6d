// The gray objects, on three levels: a few for each worker, a shared top in WRAM, and a bottom
// in MRAM. A full level moves its older half down.
/* pimgc {
  "options": {
    "local_stack": {"default": 4, "min": 2, "max": 64,
                    "doc": "Work-stack entries that each tasklet keeps to itself"},
    "shared_stack": {"default": 256, "min": 4, "max": 1024, "power_of_two": true,
                     "doc": "Shared work-stack entries in WRAM; the rest go to MRAM"}
  }
} */
#pragma once

#include "gc/device/lock.hpp"
#include "gc/device/tasklets.hpp"
#include "gc/heap/state.hpp"

namespace gc {

/// The two lower levels. The WRAM part is a ring, so a half comes and goes without moving the
/// other.
class SharedStack {
 public:
  static bool empty() { return size_ == 0; }

  static void push(Ref ref) {
    if (size_ - spilled_ == option::shared_stack) spill();
    ring_.words[size_++ % option::shared_stack] = ref;
  }

  static Ref pop() {
    if (size_ == spilled_) {
      spilled_ -= kHalf;
      dma::read<"work_stack">(launch.spill.address + 4 * spilled_, lowest_half());
    }
    return ring_.words[--size_ % option::shared_stack];
  }

 private:
  static constexpr uint32_t kHalf = option::shared_stack / 2;

  static Block<kHalf>& lowest_half() {
    return wram<Block<kHalf>>(address_of(&ring_.words[spilled_ % option::shared_stack]));
  }

  [[gnu::noinline]] static void spill() {
    if (spilled_ + kHalf > launch.spill.count) out_of_memory(Outcome::Failure::WorkStackFull);
    dma::write<"work_stack">(launch.spill.address + 4 * spilled_, lowest_half());
    spilled_ += kHalf;
  }

  static inline Block<option::shared_stack> ring_;
  static inline uint32_t size_;
  static inline uint32_t spilled_;
};

/// One worker's end of the stack. Each of the `kWorkers` makes its own, and pops it until null.
template <uint32_t kWorkers = build::workers>
class WorkStack {
 public:
  WorkStack() = default;
  WorkStack(const WorkStack&) = delete;
  WorkStack& operator=(const WorkStack&) = delete;

  [[gnu::always_inline]] void push(Ref ref) {
    if (top_ == local_ + option::local_stack) share_half();
    *top_++ = ref;
  }

  /// Null when no work is left anywhere, and no worker can make more.
  [[gnu::always_inline]] Ref pop() {
    if (top_ == local_ && !refill()) return 0;
    __builtin_assume(top_[-1] != 0);
    return *--top_;
  }

 private:
  using Guard = Lock<Locks::WorkStack, (kWorkers > 1)>;
  static constexpr uint32_t kHalf = option::local_stack / 2;
  static constexpr uint32_t kHasWork = 1;

  [[gnu::noinline]] void share_half() {
    {
      const Guard guard;
      for (uint32_t i = 0; i < kHalf; ++i) SharedStack::push(local_[i]);
      if constexpr (kWorkers > 1) signal_ |= kHasWork;
    }
    for (uint32_t i = kHalf; i < option::local_stack; ++i) local_[i - kHalf] = local_[i];
    top_ -= kHalf;
  }

  /// Call with the lock held.
  [[gnu::always_inline]] bool take_half() {
    for (; top_ != local_ + kHalf && !SharedStack::empty(); ++top_) *top_ = SharedStack::pop();
    if (kWorkers > 1 && SharedStack::empty()) signal_ &= ~kHasWork;
    return top_ != local_;
  }

  /// A worker is idle from finding the stack empty until it takes work, both under the lock, and
  /// only a busy worker adds work. So when the last goes idle, the round is over.
  [[gnu::noinline]] bool refill() {
    if constexpr (kWorkers == 1) return take_half();
    uint32_t quiet = 0;
    {
      const Guard guard;
      if (take_half()) return true;
      quiet = signal_;
      if (++idle_ == kWorkers) {
        idle_ = 0;
        signal_ += 2;
        return false;
      }
    }
    while (true) {
      spin_while_equal(signal_, quiet);
      if ((signal_ & ~kHasWork) != quiet) return false;
      const Guard guard;
      if (take_half()) {
        --idle_;
        return true;
      }
    }
  }

  /// What idle workers poll: twice the number of finished rounds, plus kHasWork.
  static inline uint32_t signal_;
  static inline uint32_t idle_;

  Ref local_[option::local_stack];
  Ref* top_ = local_;
};

}  // namespace gc
