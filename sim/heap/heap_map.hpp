#pragma once

#include <cstdint>

#include "gc/abi.hpp"
#include "sim/heap/class_table.hpp"

namespace pimgc {

/// Where the parts of a run's heap lie. It does not change while the kernel runs.
struct HeapMap {
  ClassTable classes;
  gc::Launch launch{};
  uint32_t mram_base = 0;
  uint32_t mutators = 1;
  /// The WRAM addresses of the kernel's variables.
  uint32_t heap_address = 0;
  uint32_t shadow_stacks_address = 0;
};

}  // namespace pimgc
