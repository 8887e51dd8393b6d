// The variables that the host reads and writes by name.
#pragma once

#include "gc/device/memory.hpp"

namespace gc {

[[gnu::used]] inline Launch launch asm("gc_launch");
[[gnu::used]] inline Heap heap asm("gc_heap");
[[gnu::used]] inline Outcome outcome asm("gc_outcome");
/// The address of each mutator's newest RootLink.
[[gnu::used]] inline uint32_t shadow_stacks[build::mutators] asm("gc_shadow_stacks");

/// True for null too.
[[gnu::const]] inline bool is_in_wram(uint32_t address) {
  return build::nursery && address < build::mram_base;
}
inline bool is_young(Ref ref) { return ref != 0 && is_in_wram(ref); }

[[noreturn]] inline void out_of_memory(Outcome::Failure failure, uint32_t wanted_bytes = 0) {
  outcome.failure = failure;
  outcome.wanted_bytes = wanted_bytes;
  asm volatile("fault 1" ::: "memory");
  __builtin_unreachable();
}

}  // namespace gc
