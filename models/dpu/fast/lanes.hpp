#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "models/dpu/fast/claim.hpp"
#include "models/dpu/fast/lane.hpp"

namespace pimgc::dpu::fast {

/// Every tasklet's lane, and the claims that keep their bursts apart.
class Lanes {
 public:
  Lanes(Core& core, std::span<const Operation> code) : claims_(core.wram.size() / kCellBytes) {
    lanes_.reserve(core.machine.tasklets);
    for (uint32_t id = 0; id < core.machine.tasklets; ++id) {
      lanes_.emplace_back(core, code, claims_.data(), id);
    }
  }

  Lane& of(const Tasklet& tasklet) { return lanes_[tasklet.id()]; }

  void rewind() {
    for (Lane& lane : lanes_) lane.rewind();
  }

  /// Only while no tasklet is ahead.
  void forget_claims() { std::ranges::fill(claims_, Claim()); }

 private:
  std::vector<Claim> claims_;
  std::vector<Lane> lanes_;
};

}  // namespace pimgc::dpu::fast
