// What it costs to move bytes between DPUs and a host.
#pragma once

#include <cstdint>

#include "models/dpu/dma_engine.hpp"

namespace pimgc::link {

inline constexpr uint32_t kDpusPerRank = 64;

/// Rates are in GB/s. A `Read` takes bytes out of a DPU.
struct Link {
  /// The real one. MRAM cannot be reached while its DPU runs.
  static Link host_bus(const dpu::HostTiming& host, uint32_t dpus);
  /// These two are hypothetical: they reach MRAM through its DMA engine, beside the tasklets.
  static Link shared_memory();
  static Link rdma();

  /// For each of `users` that share the link.
  double rate(dpu::Direction direction, uint32_t users) const;
  double microseconds(dpu::Direction direction, uint64_t bytes, uint32_t users) const;

  struct Rates {
    double of_one;
    double of_all;
  };

  double latency_microseconds = 0;
  Rates read{};
  Rates write{};
  bool stops_dpu = false;
};

}  // namespace pimgc::link
