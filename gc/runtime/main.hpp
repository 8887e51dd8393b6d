// A kernel's entry, included after its collector and its workload. The workload defines
// `uint32_t workload::run(uint32_t mutator)`, and the checksum is the sum of what those return.
#pragma once

#include "gc/runtime/mutator.hpp"

namespace gc {

inline uint32_t booting = build::tasklets > 1 ? 1 : 0;

/// Tasklet 0 runs this before it boots the others.
[[gnu::constructor]] static void start_heap() { Collector::start(); }

}  // namespace gc

int main() {  // NOLINT(misc-definitions-in-headers)
  const uint32_t id = gc::build::tasklets > 1 ? gc::tasklet_id() : 0;
  if (id == gc::build::tasklets - 1) gc::booting = 0;
  if (id < gc::build::mutators) {
    // A tasklet cannot be woken for a collection before it has booted.
    gc::spin_until_zero(gc::booting);
    gc::step<"run">();
    gc::World::leave(workload::run(gc::mutator_id()));
    gc::enter_phase<"parked">();
  }
  gc::Team::serve();
  return 0;
}
