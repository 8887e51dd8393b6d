#pragma once

#include <filesystem>

#include "workloads/import/heap_graph.hpp"

namespace pimgc::heaps {

/// Every object of a trace, as its last line leaves them.
HeapGraph read_trace_graph(const std::filesystem::path& path);

}  // namespace pimgc::heaps
