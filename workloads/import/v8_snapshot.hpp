#pragma once

#include <filesystem>

#include "workloads/import/heap_graph.hpp"

namespace pimgc::heaps {

/// A `.heapsnapshot` of Node or Chrome. Throws InputError with the offset and the cause.
HeapGraph read_v8_snapshot(const std::filesystem::path& path);

}  // namespace pimgc::heaps
