#include "workloads/import/heap_graph.hpp"

namespace pimgc::heaps {

uint64_t HeapGraph::count_reachable() const {
  std::vector<bool> reached(objects.size());
  std::vector<ObjectIndex> order;
  const auto reach = [&](std::span<const ObjectIndex> targets) {
    for (const ObjectIndex target : targets) {
      if (target == kNull || reached[target]) continue;
      reached[target] = true;
      order.push_back(target);
    }
  };
  reach(roots);
  for (size_t next = 0; next < order.size(); ++next) {  // NOLINT(modernize-loop-convert): it grows.
    reach(edges_of(objects[order[next]]));
  }
  return order.size();
}

}  // namespace pimgc::heaps
