// Questions about everything that the roots reach.
#pragma once

#include <cstdint>
#include <string>

#include "sim/heap/heap_view.hpp"

namespace pimgc {

/// A hash of the reachable graph's shapes, data and edges that does not depend on addresses.
uint32_t graph_checksum(const HeapView& heap);

/// The shortest way from a root to the object, such as "handle 3 -> 0x10400, field 1 -> 0x10420".
std::string path_to(const HeapView& heap, gc::Ref object);

/// "handle 3", "weak handle 3" or "the stack root at 0x1f40".
std::string root_name(const HeapView& heap, uint32_t slot);

}  // namespace pimgc
