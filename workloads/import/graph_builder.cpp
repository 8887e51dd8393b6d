#include "workloads/import/graph_builder.hpp"

#include <fmt/core.h>

#include <utility>

namespace pimgc::heaps {

ObjectIndex GraphBuilder::add_object(uint64_t id, bool is_array) {
  const auto index = static_cast<ObjectIndex>(graph_.objects.size());
  if (index == kMaxObjects) source_.fail(fmt::format("more than {} objects", kMaxObjects));
  if (!index_of_.emplace(id, index).second) {
    source_.fail(fmt::format("two objects have the id {:#x}", id));
  }
  graph_.objects.push_back({.is_array = is_array});
  return index;
}

void GraphBuilder::add_edge(ObjectIndex from, uint64_t to_id) {
  if (edge_ids_.size() == kMaxEdges) source_.fail(fmt::format("more than {} slots", kMaxEdges));
  HeapObject& object = graph_.objects[from];
  if (object.slots++ == 0) object.first_edge = edge_ids_.size();
  edge_ids_.push_back(to_id);
}

void GraphBuilder::set_data_bytes(ObjectIndex object, uint64_t bytes) {
  graph_.objects[object].data_words = (bytes + 3) / 4;
}

void GraphBuilder::set_class(ObjectIndex object, const std::string& name) {
  const auto [entry, is_new] = class_indices_.try_emplace(name, class_indices_.size());
  if (is_new) graph_.class_names.push_back(name);
  graph_.objects[object].class_index = entry->second;
}

HeapGraph GraphBuilder::finish() {
  if (graph_.objects.empty()) source_.fail("the dump holds no object");
  const auto find = [&](uint64_t id) {
    const auto found = id == 0 ? index_of_.end() : index_of_.find(id);
    return found == index_of_.end() ? kNull : found->second;
  };
  graph_.edges.reserve(edge_ids_.size());
  for (const uint64_t id : edge_ids_) {
    graph_.edges.push_back(find(id));
    if (id != 0 && graph_.edges.back() == kNull) ++graph_.dangling;
  }
  std::vector<bool> is_root(graph_.objects.size());
  for (const uint64_t id : root_ids_) {
    const ObjectIndex root = find(id);
    if (root == kNull || is_root[root]) continue;
    is_root[root] = true;
    graph_.roots.push_back(root);
  }
  return std::move(graph_);
}

}  // namespace pimgc::heaps
