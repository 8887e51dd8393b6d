#include "models/dpu/fast/claims.hpp"

#include <utility>

namespace pimgc::dpu::fast {

Claims::Claims(size_t wram_bytes, const Rotation& rotation)
    : claims_(wram_bytes / kCellBytes), rotation_(rotation) {}

Stamp* Claims::shared_reads_of(uint32_t tasklet) {
  shared_reads_[tasklet].resize(claims_.size());
  return shared_reads_[tasklet].data();
}

TaskletSet Claims::rivals(uint32_t cell, uint32_t tasklet, Access access) const {
  const Claim& claim = claims_[cell];
  TaskletSet ahead = 0;
  if (claim.last_use != Claim::kShared) {
    if (access == Access::Read && claim.users != 1U << claim.last_use.tasklet()) return 0;
    ahead = rotation_.is_ahead(claim.last_use) ? 1U << claim.last_use.tasklet() : 0;
  } else if (access == Access::Write) {
    for_each_in(claim.users, [&](uint32_t reader) {
      ahead |= static_cast<TaskletSet>(rotation_.is_ahead(shared_reads_[reader][cell])) << reader;
    });
  }
  return ahead & ~(1U << tasklet);
}

void Claims::share(uint32_t cell, Stamp read) {
  Claim& claim = claims_[cell];
  if (claim.last_use != Claim::kShared) {
    const Stamp last = std::exchange(claim, {Claim::kShared}).last_use;
    if (rotation_.is_ahead(last)) share(cell, last);
  }
  claim.users |= 1U << read.tasklet();
  shared_reads_[read.tasklet()][cell] = read;
}

bool Claims::try_to_use(uint32_t cell, Stamp use, Access access) {
  const uint32_t tasklet = use.tasklet();
  if (rivals(cell, tasklet, access) != 0) return false;
  Claim& claim = claims_[cell];
  if (access == Access::Write) {
    claim = {use, 1U << tasklet};
  } else if (claim.last_use == Claim::kShared ||
             (claim.last_use.tasklet() != tasklet && rotation_.is_ahead(claim.last_use))) {
    share(cell, use);
  } else {
    claim.last_use = use;
  }
  return true;
}

bool Claims::try_to_poll(uint32_t cell, uint32_t tasklet) {
  if (rivals(cell, tasklet, Access::Read) != 0) return false;
  share(cell, {Stamp::kLastLap, tasklet});
  return true;
}

TaskletSet Claims::take_in_turn(uint32_t cell, uint32_t tasklet, Access access) {
  const TaskletSet to_rewind = rivals(cell, tasklet, access);
  if (access == Access::Write || to_rewind != 0) claims_[cell] = {};
  return to_rewind;
}

}  // namespace pimgc::dpu::fast
