#include "models/dpu/reference_engine.hpp"

#include <algorithm>

#include "models/dpu/core_bus.hpp"
#include "models/dpu/execute.hpp"

namespace pimgc::dpu {
namespace {

void idle_until(Core& core, Cycles cycle) {
  if (cycle <= core.now) return;
  const Cycles dma_end = std::clamp(core.dma_wait_until, core.now, cycle);
  core.counters.slots.idle_dma += dma_end - core.now;
  core.counters.slots.idle_revolver += cycle - dma_end;
  core.now = cycle;
}

}  // namespace

void step(Core& core, Observer& observer) {
  Tasklet& tasklet = core.queue.pop();
  idle_until(core, tasklet.ready_at);

  const uint32_t pc = tasklet.pc;
  const LoadedInstruction& loaded = core.iram[pc];
  for (const Mark* mark : loaded.observed_marks) observer.on_mark(tasklet.id(), *mark);

  const Cycles replay = replay_cycles(core.machine.pipeline, loaded.reads | tasklet.just_written);
  const Cycles last_slot = core.now + replay;
  tasklet.just_written = loaded.writes;
  tasklet.ready_at = last_slot + core.machine.pipeline.revolver_cycles;

  CoreBus bus(core, tasklet, last_slot);
  const bool waited = execute(loaded.instruction, tasklet, bus);
  if (loaded.checks_stack) bus.check_stack();
  bus.check_pc();

  SlotCycles& slots = core.counters.slots;
  ++(waited || loaded.spins ? slots.spin : slots.issue);
  slots.replay += replay;
  ++core.counters.executed[pc];
  core.now = last_slot + 1;
  if (tasklet.running) core.queue.push(tasklet);
}

void run_reference(Core& core, Observer& observer, Cycles deadline) {
  while (!core.queue.empty() && core.now < deadline) step(core, observer);
}

Issue traced_step(Core& core, Observer& observer) {
  const Tasklet& tasklet = core.queue[0];
  const LoadedInstruction& loaded = core.iram[tasklet.pc];
  const DmaCounts& dmas = core.counters.dma[tasklet.id()][loaded.dma_cause];
  const DmaCounts dmas_before = dmas;
  const Cycles spins_before = core.counters.slots.spin;
  Issue issue{.instruction = loaded.instruction,
              .tasklet = tasklet.id(),
              .pc = tasklet.pc,
              .idle_since = core.now,
              .start = std::max(core.now, tasklet.ready_at),
              .dma_cause = core.dma_causes[loaded.dma_cause]};
  step(core, observer);
  issue.end = core.now;
  issue.ready_at = tasklet.ready_at;
  issue.next_pc = tasklet.pc;
  issue.spins = core.counters.slots.spin != spins_before;
  issue.dma_bytes = static_cast<uint32_t>(dmas.bytes - dmas_before.bytes);
  return issue;
}

}  // namespace pimgc::dpu
