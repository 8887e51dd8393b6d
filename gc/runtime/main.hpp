// A kernel's entry, included after its collector and its workload. The workload defines
// `uint32_t workload::run(uint32_t mutator)`, and the checksum is the sum of what those return.
#pragma once

#include "gc/heap/overlay.hpp"
#include "gc/runtime/mutator.hpp"

namespace gc {

/// Tasklet 0 runs this before it boots the others.
[[gnu::constructor]] static void start_heap() { Collector::start(); }

}  // namespace gc

int main() {  // NOLINT(misc-definitions-in-headers)
  if (gc::Collector::kHasOverlay && gc::launch.resumes != 0) gc::Overlay::resume();
  const bool is_mutator = gc::tasklet_id() < gc::build::mutators;
  gc::Team::assemble(is_mutator);
  if (is_mutator) {
    gc::step<"run">();
    gc::World::leave(workload::run(gc::mutator_id()));
    gc::enter_phase<"parked">();
  }
  gc::Team::serve();
  return 0;
}
