// A heap from outside, in no particular format. No dump states a layout that a DPU could use, so
// each object gets ours: its references first, then its other data.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace pimgc::heaps {

using ObjectIndex = uint32_t;
inline constexpr ObjectIndex kNull = ~ObjectIndex{0};

struct HeapObject {
  uint64_t data_words = 0;
  uint64_t first_edge = 0;
  uint32_t slots = 0;
  bool is_array = false;  ///< An array has slots or data, never both.
};

struct HeapGraph {
  std::vector<HeapObject> objects;
  std::vector<ObjectIndex> edges;  ///< One for each slot.
  std::vector<ObjectIndex> roots;  ///< Distinct, and none null.
  uint64_t dangling = 0;           ///< References to nothing, which became null.

  std::span<const ObjectIndex> edges_of(const HeapObject& object) const {
    return std::span(edges).subspan(object.first_edge, object.slots);
  }
  uint64_t count_reachable() const;
};

}  // namespace pimgc::heaps
