#pragma once

#include <cstdint>

#include "workloads/import/heap_graph.hpp"
#include "workloads/import/trace.hpp"

namespace pimgc::heaps {

/// A made-up trace that builds a dump's reachable objects depth first. `garbage_percent` of the
/// bytes that it allocates die at once, in objects shaped like the dump's small ones.
void trace_rebuilding(const HeapGraph& graph, uint32_t garbage_percent, uint32_t seed,
                      const TraceSink& sink);

}  // namespace pimgc::heaps
