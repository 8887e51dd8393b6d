#pragma once

#include <cstdint>

#include "models/dpu/dpu.hpp"
#include "sim/config/config.hpp"
#include "sim/heap/heap_map.hpp"
#include "workloads/import/heap_graph.hpp"

namespace pimgc {

struct PreparedHeap {
  HeapMap map;
  /// The `heap.old` that the dump needs, if the config gives less. Nothing was written then.
  uint64_t missing_room_for = 0;
};

/// Gives the loaded kernel its numbers, and lays out MRAM: the class table, the handles, the weak
/// handles, `heap.old` with the dump's objects if there is one, and the work stack in the rest.
/// Throws InputError if MRAM is too small.
PreparedHeap prepare_heap(dpu::Dpu& dpu, const Config& config, const heaps::HeapGraph* dump);

}  // namespace pimgc
