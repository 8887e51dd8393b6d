#pragma once

#include <filesystem>

#include "sim/config/json.hpp"
#include "workloads/import/heap_graph.hpp"

namespace pimgc {

/// Of the reachable objects: how many, their bytes and depth, and their sizes and fan-out.
Json reachable_statistics(const heaps::HeapGraph& graph);

/// What `sim inspect` says of a dump or trace.
Json inspect(const std::filesystem::path& file);

}  // namespace pimgc
