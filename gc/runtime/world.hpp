// Stopping the world. Mutators park at their next safepoint, and the last to arrive collects.
// One that has a heap to itself just collects.
#pragma once

#include "gc/heap/collector.hpp"

namespace gc {

class World {
 public:
  static bool is_stopping() { return kSharedHeap && stopping_ != 0; }

  /// Returns after a collection that has served `request`.
  [[gnu::noinline]] static void stop(Request request) {
    if constexpr (!kSharedHeap) {
      collect(request);
    } else if (arrive(request)) {
      lead();
    } else {
      enter_phase<"parked">();
      Team::serve();
      enter_phase<"mutator">();
    }
  }

  /// Spins until another mutator has set `word`, and lets collections go ahead meanwhile.
  static void await(const volatile uint32_t& word, uint32_t value) {
    while (word != value) {
      kSharedHeap ? spin_until_equal(word, value, stopping_) : spin_until_equal(word, value);
      if (is_stopping()) stop({});
    }
  }

  /// A mutator has finished. Others may have been waiting for it alone, and the last must empty
  /// the nursery if another kernel follows.
  static void leave(uint32_t checksum) {
    constexpr bool kHandsOver = build::nursery && build::kernel + 1 < build::kernels;
    bool must_lead = false;
    {
      const Lock<Locks::World, kManyMutators> lock;
      outcome.checksum += checksum;
      ++outcome.finished_mutators;
      must_lead = (is_stopping() || kHandsOver) && all_have_arrived();
    }
    if (must_lead) lead();
  }

 private:
  static bool all_have_arrived() {
    return __builtin_popcount(waiting_) + outcome.finished_mutators == build::mutators;
  }

  /// True for the last to arrive.
  static bool arrive(Request request) {
    const Lock<Locks::World> lock;
    if (request.bytes > pending_.bytes) pending_.bytes = request.bytes;
    pending_.full |= request.full;
    stopping_ = 1;
    waiting_ |= 1U << tasklet_id();
    return all_have_arrived();
  }

  [[gnu::noinline]] static void lead() {
    collect(pending_);
    uint32_t parked = waiting_ & ~(1U << tasklet_id());
    pending_ = {};
    waiting_ = 0;
    stopping_ = 0;
    for (uint32_t tasklet = 0; parked != 0; parked >>= 1, ++tasklet) {
      if ((parked & 1) != 0) wake(tasklet);
    }
  }

  [[gnu::always_inline]] static void collect(Request request) {
    Collector::collect(request);
    if (request.bytes != 0 && !Collector::has_room(request.bytes)) {
      out_of_memory(Outcome::Failure::HeapFull, request.bytes);
    }
    enter_phase<"mutator">();
  }

  static inline volatile uint32_t stopping_;
  static inline uint32_t waiting_;  ///< A bit for each mutator at the safepoint.
  static inline Request pending_;
};

}  // namespace gc
