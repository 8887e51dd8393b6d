#include <algorithm>

#include "models/dpu/fast/clock.hpp"
#include "models/dpu/fast/scheduler.hpp"
#include "models/dpu/transfer.hpp"

namespace pimgc::dpu::fast {
namespace {

struct TransferBus : DecliningBus {
  [[gnu::always_inline]] void transfer(const Transfer& transfer) {
    if (!is_valid(core, transfer)) return decline();
    ends = run_transfer(core, counts, slot, transfer);
  }

  Core& core;
  DmaCounts& counts;
  Cycles slot;
  Cycles ends = 0;
};

/// Runs the lane's next instruction, a DMA, and gives the cycle at which it ends.
template <isa::Op kOp>
Cycles transfer_alone(const Operation& operation, Lane& lane, Cycles slot) {
  const FixedShape<Shape{.op = kOp, .source = isa::Source::Register}> shape(operation.shape);
  TransferBus bus{{}, lane.core(), lane.dma_counts(operation), slot};
  return attempt(shape, operation, lane.tasklet(), lane.bounds(), bus) == nullptr ? kDeclined
                                                                                  : bus.ends;
}

/// As many instructions as surely issue before the deadline, even if all of them replay.
uint32_t budget_alone(const Core& core, Cycles start, Cycles deadline) {
  if (start >= deadline || start < core.dma_wait_until) return 0;
  const PipelineTiming& timing = core.machine.pipeline;
  const Cycles longest = timing.revolver_cycles + timing.replay_cycles;
  if (deadline - start >= longest * Burst::kMaxLength) return Burst::kMaxLength;
  return static_cast<uint32_t>((deadline - start) / longest);
}

}  // namespace

Reached schedule_alone(Core& core, Lanes& lanes, Cycles deadline) {
  Tasklet& tasklet = core.queue[0];
  Lane& lane = lanes.of(tasklet);
  lane.rewind();
  const Cycles revolver = core.machine.pipeline.revolver_cycles;
  SlotCycles& slots = core.counters.slots;
  Cycles now = core.now;
  Reached reached = Reached::Deadline;
  while (now < deadline) {
    now = idle_until(core, now, tasklet.ready_at);
    const Operation& operation = lane.next_operation();
    if (is_transfer(operation.shape.op)) {
      const Cycles replay = operation.replay_after(tasklet.just_written);
      const Cycles ends = operation.shape.op == isa::Op::Ldma
                              ? transfer_alone<isa::Op::Ldma>(operation, lane, now + replay)
                              : transfer_alone<isa::Op::Sdma>(operation, lane, now + replay);
      if (ends != kDeclined) {
        slots.replay += replay;
        now += replay;
        tasklet.ready_at = std::max(now++ + revolver, ends);
        continue;
      }
    } else if (const uint32_t budget = budget_alone(core, now, deadline); budget > 0) {
      if (const Burst& burst = lane.run_alone(budget); burst.length > 0) {
        slots.replay += burst.replay;
        slots.idle_revolver += (burst.length - 1) * (revolver - 1);
        now += burst.replay + (burst.length - 1) * revolver;
        tasklet.ready_at = now++ + revolver;
        continue;
      }
    }
    reached = Reached::Declined;
    break;
  }
  set_clock(core, now);
  return reached;
}

}  // namespace pimgc::dpu::fast
