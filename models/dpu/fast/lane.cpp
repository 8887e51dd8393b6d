#include "models/dpu/fast/lane.hpp"

#include <bit>

#include "models/dpu/fast/spins.hpp"

namespace pimgc::dpu::fast {

Lane::Lane(Core& core, std::span<const Operation> code, Claim* claims, uint32_t id)
    : core_(&core),
      tasklet_(&core.tasklets[id]),
      dma_counts_(core.counters.dma[id].data()),
      burst_{Bounds(core, code, id), claims, 1U << id} {}

void Lane::make_way_for_all(uint32_t address, uint32_t bytes, Access access) {
  for (uint32_t offset = 0; offset < bytes; offset += kCellBytes) {
    make_way(address + offset, access);
  }
}

void Lane::contend_for(Claim& claim) {
  Lane* lanes = this - tasklet_->id();
  for (TaskletSet holders = claim.holders(); holders != 0; holders &= holders - 1) {
    lanes[std::countr_zero(holders)].rewind();
  }
  claim.set_contended();
}

void Lane::rewind() {
  stop_waiting();
  if (!is_ahead()) return;
  reach_ = std::max(reach_ / 4, kMinReach);

  for (uint64_t* executed : burst_.steps_taken()) --*executed;
  while (burst_.overwrite_count > 0) {
    const Burst::Overwrite& overwrite = burst_.overwrites[--burst_.overwrite_count];
    bounds().write(overwrite.address, overwrite.old_cell);
  }
  checkpoint_.ready_at = tasklet_->ready_at;
  *tasklet_ = checkpoint_;

  // Its claims have kept all that the burst read as it was, so it takes the same path again.
  if (const uint32_t issued = burst_.length - unissued(); issued > 0) {
    run_from_checkpoint(next_operation(), issued);
  }
  issued_ = last_;
}

bool Lane::burst_changed_nothing() const {
  return burst_.overwrite_count == 0 && tasklet_->zero_flag == checkpoint_.zero_flag &&
         tasklet_->carry_flag == checkpoint_.carry_flag &&
         tasklet_->registers == checkpoint_.registers;
}

void Lane::count_laps() {
  core_->counters.executed[tasklet_->pc] += wait_.laps;
  for (uint64_t* executed : burst_.steps_taken()) *executed += wait_.laps;
  if (wait_.poll_waits) count_waits(*core_, tasklet_->pc, wait_.laps);
  wait_ = {};
}

}  // namespace pimgc::dpu::fast
