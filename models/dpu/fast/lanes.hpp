#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "models/dpu/fast/claim.hpp"
#include "models/dpu/fast/lane.hpp"

namespace pimgc::dpu::fast {

enum class Access : uint8_t { Read, Write };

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

  /// Prepares for an access in turn, by rewinding any other tasklet whose burst could tell the
  /// difference. True if the cell is contended, so that it now changes only in turn.
  bool make_way(const Lane& lane, uint32_t address, Access access) {
    Claim& claim = claims_[address / kCellBytes];
    if (claim.is_contended()) return true;
    const TaskletSet self = lane.as_set();
    if (!(access == Access::Read ? claim.bars_reading(self) : claim.bars_writing(self))) {
      return false;
    }
    for (TaskletSet holders = claim.holders(); holders != 0; holders &= holders - 1) {
      lanes_[std::countr_zero(holders)].rewind();
    }
    claim.set_contended();
    return true;
  }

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
