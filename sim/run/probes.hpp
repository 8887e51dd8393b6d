// Ways to watch a run. None changes its result, and one that is not set costs no time.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "models/dpu/counters.hpp"
#include "models/dpu/tracer.hpp"

namespace pimgc {

/// Cycles that the DPU spent in one step of one phase.
struct Span {
  std::string_view phase;
  std::string_view step;
  dpu::Cycles start = 0;
  dpu::Cycles end = 0;
};

struct CollectionRecord {
  std::string_view kind;
  uint32_t heap = 0;
  dpu::Cycles start = 0;
  dpu::Cycles cycles = 0;    ///< This and the next leave out a replayer's own work.
  dpu::DmaCounts dma;        ///< Of the tasklets that use this heap.
  uint32_t young_bytes = 0;  ///< Before it.
  uint32_t old_bytes_before = 0;
  uint32_t old_bytes_after = 0;
  uint64_t survivors = 0;  ///< The objects promoted, or for a major collection all that remain.
};

struct Probes {
  /// Called now and then, with the simulated time and the collections so far.
  std::function<void(double seconds, uint64_t collections)> on_progress;
  std::function<void(const Span&)> on_span;
  std::function<void(const CollectionRecord&)> on_collection;
  std::vector<dpu::Tracer*> tracers;
};

}  // namespace pimgc
