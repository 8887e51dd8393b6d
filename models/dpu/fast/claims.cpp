#include "models/dpu/fast/claims.hpp"

#include <algorithm>

namespace pimgc::dpu::fast {

Claims::Claims(size_t wram_bytes, const Rotation& rotation)
    : claims_(wram_bytes / kCellBytes), rotation_(rotation) {}

Stamp* Claims::shared_reads_of(uint32_t tasklet) {
  shared_reads_[tasklet].resize(claims_.size());
  return shared_reads_[tasklet].data();
}

TaskletSet Claims::rival_readers(uint32_t cell, uint32_t tasklet) const {
  TaskletSet rivals = 0;
  for_each_in(rotation_.members() & ~(1U << tasklet), [&](uint32_t reader) {

    if (rotation_.is_ahead(reader, shared_reads_[reader][cell].lap())) rivals |= 1U << reader;
  });
  return rivals;
}

bool Claims::try_to_share(uint32_t cell, Stamp read) {
  Claim& claim = claims_[cell];
  if (claim.last_use != Claim::kShared && has_rival(claim, read.tasklet())) {
    if (claim.is_written != 0) return false;
    shared_reads_[claim.last_use.tasklet()][cell] = claim.last_use;
  }
  claim = {Claim::kShared};
  shared_reads_[read.tasklet()][cell] = read;
  return true;
}

bool Claims::try_to_use(uint32_t cell, Stamp use, Access access) {
  Claim& claim = claims_[cell];
  const uint32_t tasklet = use.tasklet();
  const bool is_shared = claim.last_use == Claim::kShared;
  if (access == Access::Write) {
    if (is_shared ? rival_readers(cell, tasklet) != 0 : has_rival(claim, tasklet)) return false;
    claim = {use, 1};
    return true;
  }
  if (is_shared || has_rival(claim, tasklet)) return try_to_share(cell, use);
  claim = {use, claim.last_use.tasklet() == tasklet ? claim.is_written : 0};
  return true;
}

bool Claims::try_to_poll(uint32_t cell, uint32_t tasklet) {
  return try_to_share(cell, {Stamp::kLastLap, tasklet});
}

TaskletSet Claims::take_in_turn(uint32_t cell, uint32_t tasklet, Access access) {
  Claim& claim = claims_[cell];
  TaskletSet rivals = 0;
  if (claim.last_use == Claim::kShared) {
    if (access == Access::Read) return 0;
    rivals = rival_readers(cell, tasklet);
    for_each_in(rivals, [&](uint32_t reader) { shared_reads_[reader][cell] = {}; });
  } else if (has_rival(claim, tasklet)) {
    if (access == Access::Read && claim.is_written == 0) return 0;
    rivals = 1U << claim.last_use.tasklet();
  }
  claim = {};
  return rivals;
}

void Claims::clear() {
  std::ranges::fill(claims_, Claim());
  for (std::vector<Stamp>& reads : shared_reads_) std::ranges::fill(reads, Stamp());
}

}  // namespace pimgc::dpu::fast
