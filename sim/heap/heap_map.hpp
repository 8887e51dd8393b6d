#pragma once

#include <cstdint>

#include "gc/abi.hpp"
#include "sim/heap/class_table.hpp"

namespace pimgc {

/// Where the parts of a run's heap lie. It does not change while a kernel runs.
struct HeapMap {
  ClassTable classes;
  gc::Launch launch{};
  gc::Region old{};  ///< All of `heap.old`.
  uint32_t mram_base = 0;
  uint32_t mutators = 1;
  uint32_t heaps = 1;
  /// These repeat what the collector declares of itself.
  bool is_concurrent = false;
  bool promotes_in_order = false;
  bool forwards_lazily = false;
  /// The WRAM addresses of the running kernel's variables.
  uint32_t heaps_address = 0;
  uint32_t shadow_stacks_address = 0;
  uint32_t deliveries_address = 0;
  uint32_t marking_address = 0;
  uint32_t arrivals_address = 0;

  uint32_t heap_of(uint32_t tasklet) const { return heaps == 1 ? 0 : tasklet; }
  gc::Region room_of(uint32_t heap) const {
    const uint32_t whole = old.end - old.start;
    // Few runs have several heaps, and the others are spared a division for every object.
    const uint32_t bytes = (heaps > 1 ? whole / heaps : whole) / 8 * 8;
    return {old.start + heap * bytes, old.start + (heap + 1) * bytes};
  }
};

}  // namespace pimgc
