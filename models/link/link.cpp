#include "models/link/link.hpp"

#include <algorithm>

namespace pimgc::link {

Link Link::host_bus(const dpu::HostTiming& host, uint32_t dpus) {
  // Ranks are assumed not to slow one another.
  const uint32_t ranks = (dpus + kDpusPerRank - 1) / kDpusPerRank;
  return {host.transfer_microseconds,
          {host.from_dpu_gb_per_second, ranks * host.from_rank_gb_per_second},
          {host.to_dpu_gb_per_second, ranks * host.to_rank_gb_per_second},
          true};
}

Link Link::shared_memory() { return {0.1, {50, 50}, {50, 50}}; }

/// The paper's 200 Gb/s.
Link Link::rdma() { return {3, {25, 25}, {25, 25}}; }

double Link::rate(dpu::Direction direction, uint32_t users) const {
  const Rates& rates = direction == dpu::Direction::Read ? read : write;
  return std::min(rates.of_one, rates.of_all / std::max(users, 1U));
}

double Link::microseconds(dpu::Direction direction, uint64_t bytes, uint32_t users) const {
  return latency_microseconds + static_cast<double>(bytes) / rate(direction, users) / 1000;
}

}  // namespace pimgc::link
