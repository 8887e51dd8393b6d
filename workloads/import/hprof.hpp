#pragma once

#include <filesystem>

#include "workloads/import/heap_graph.hpp"

namespace pimgc::heaps {

/// The first dump of a JVM's or Android's HPROF file, plain or gzipped; docs/heaps.md gives the
/// counting rule. Throws InputError with the offset and the cause.
HeapGraph read_hprof(const std::filesystem::path& path);

}  // namespace pimgc::heaps
