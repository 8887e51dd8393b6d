#include "workloads/import/heap_graph.hpp"

#include <algorithm>

#include "gc/abi.hpp"

namespace pimgc::heaps {

uint64_t HeapObject::bytes() const {
  return (sizeof(gc::Head) + 4 * (slots + data_words) + 7) / 8 * 8;
}

void HeapObject::grow_to(uint64_t total_bytes) {
  const uint64_t fixed = sizeof(gc::Head) + uint64_t{4} * slots;
  data_words = (std::max(total_bytes, fixed) - fixed + 3) / 4;
  is_array = slots == 0 || (data_words == 0 && slots > gc::SlotMap::kFields);
}

uint64_t HeapGraph::fan_out(const HeapObject& object) const {
  return object.slots - std::ranges::count(edges_of(object), kNull);
}

Reachable HeapGraph::reachable() const {
  std::vector<bool> reached(objects.size());
  Reachable found;
  const auto reach = [&](std::span<const ObjectIndex> targets) {
    for (const ObjectIndex target : targets) {
      if (target == kNull || reached[target]) continue;
      reached[target] = true;
      found.objects.push_back(target);
    }
  };
  reach(roots);
  for (size_t next = 0; next < found.objects.size(); ++found.depth) {
    for (const size_t end = found.objects.size(); next < end; ++next) {
      reach(edges_of(objects[found.objects[next]]));
    }
  }
  return found;
}

}  // namespace pimgc::heaps
