#pragma once

#include <cstdint>
#include <vector>

#include "models/dpu/memory.hpp"
#include "sim/heap/class_table.hpp"
#include "workloads/import/heap_graph.hpp"

namespace pimgc {

/// An imported heap as DPU objects, side by side in the order of the file.
class DumpImage {
 public:
  /// Adds a class for each shape of object.
  DumpImage(const heaps::HeapGraph& graph, ClassTable& classes);

  uint64_t bytes() const { return offsets_.back(); }

  /// The objects must fit. Each gets data of its own, so that the verifier can tell them apart.
  void write(dpu::Memory& mram, uint32_t start, const gc::Table& handles) const;

 private:
  const heaps::HeapGraph& graph_;
  std::vector<gc::Header> headers_;
  std::vector<uint64_t> offsets_ = {0};
};

}  // namespace pimgc
