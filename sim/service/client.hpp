#pragma once

#include <cstdint>

#include "gc/abi.hpp"
#include "models/dpu/machine.hpp"

namespace pimgc::service {

/// What a DPU and the service tell each other when they meet.
struct Client {
  // From the DPU's side.
  bool is_running = true;
  gc::Marking marking{};
  uint32_t heap_bytes = 0;
  bool wants_threads = false;  ///< From the start of a remote cycle until its marker has ended.
  /// Of its last remote cycle: from getting threads to sending the bitmap, the bytes scanned, and
  /// the threads. All 0 before the first.
  dpu::Cycles last_duration = 0;
  uint64_t last_scanned_bytes = 0;
  uint32_t last_threads = 0;

  // From the service's.
  uint32_t threads = 0;
  uint32_t planned_threads = 0;
  uint32_t link_users = 1;
  uint32_t trigger_cycle = 0;
  dpu::Cycles lease_end = 0;
  dpu::Cycles waiting_since = 0;
  dpu::Cycles granted_at = 0;
};

}  // namespace pimgc::service
