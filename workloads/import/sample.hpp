#pragma once

#include <cstdint>

#include "workloads/import/heap_graph.hpp"

namespace pimgc::heaps {

/// Reachable objects of at most `bytes` in all, in their old order. The sample grows from the roots
/// along references chosen at random, so all of it is reachable. Other references become null.
HeapGraph sample_of(const HeapGraph& graph, uint64_t bytes, uint32_t seed);

}  // namespace pimgc::heaps
