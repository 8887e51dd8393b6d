#pragma once

#include <cstdint>
#include <vector>

#include "workloads/import/heap_graph.hpp"
#include "workloads/replay/last_use.hpp"
#include "workloads/replay/record_file.hpp"
#include "workloads/replay/step.hpp"

namespace pimgc::heaps {

/// A trace, turned into steps for the kernel.
struct Replay {
  /// In these, an allocation's header is an index into `shapes`.
  RecordFile<replay::Step> steps;
  std::vector<HeapObject> shapes;
  uint32_t handles = 0;
  uint32_t table_entries = 0;
  uint64_t events = 0;
  uint64_t allocated_bytes = 0;
  uint64_t peak_live_bytes = 0;
  uint64_t peak_pins = 0;
};

Replay plan_replay(const std::string& name, const TraceSource& source);

}  // namespace pimgc::heaps
