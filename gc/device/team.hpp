// The tasklets that collect. One leads, as worker 0; the others are parked between jobs.
#pragma once

#include "gc/device/lock.hpp"
#include "gc/device/tasklets.hpp"

namespace gc {

inline constexpr bool kManyWorkers = build::workers > 1;
inline constexpr bool kManyMutators = build::mutators > 1;

class Team {
 public:
  using Job = void (*)(uint32_t worker);

  /// Runs the job on every worker, and returns when all are through.
  [[gnu::always_inline]] static void run(Job job) {
    if constexpr (kManyWorkers) {
      job_ = job;
      busy_ = build::workers - 1;
      if constexpr (kManyMutators) leader_ = tasklet_id();
      for (uint32_t worker = build::workers - 1; worker != 0; --worker) wake(seat(worker));
    }
    job(0);
    if constexpr (kManyWorkers) {
      step<"join">();
      spin_until_zero(busy_);
      job_ = nullptr;
    }
  }

  /// Parks this tasklet, does the jobs that it is woken for, and returns if woken for none.
  static void serve() {
    for (park(); kManyWorkers && job_ != nullptr; park()) {
      job_(seat(tasklet_id()));
      const Lock<Locks::World> lock;
      --busy_;
    }
  }

 private:
  /// From worker to tasklet and back: any mutator may lead, and changes places with tasklet 0.
  static uint32_t seat(uint32_t number) {
    if constexpr (!kManyMutators) return number;
    if (number == leader_) return 0;
    return number == 0 ? leader_ : number;
  }

  static inline Job job_;
  static inline uint32_t busy_;
  static inline uint32_t leader_;
};

}  // namespace gc
