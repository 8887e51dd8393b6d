#include "models/dpu/fast/scheduler.hpp"

#include <algorithm>

#include "models/dpu/fast/clock.hpp"
#include "models/dpu/fast/rotation.hpp"
#include "models/dpu/fast/spins.hpp"
#include "models/dpu/fast/turn.hpp"

namespace pimgc::dpu::fast {
namespace {

/// Shorter bursts and skips save less than it costs to look for them.
constexpr uint32_t kLongBurst = 64;
constexpr uint32_t kMinRoundsToSkip = 4;
/// Keeps a run's counts within 32 bits.
constexpr Cycles kLongestFullRun = 1 << 30;

/// Runs and issues the lane's next instruction. False if that is the reference engine's to run.
[[gnu::always_inline]] inline bool take_turn(const Operation& operation, Turn& turn, Clock& clock) {
  Lane& lane = turn.lane;
  Tasklet& tasklet = lane.tasklet();
  const Cycles replay = operation.replay_after(tasklet.just_written);
  turn.last_slot = clock.start(lane.ready_at) + replay;
  if (!operation.in_turn(operation, tasklet, turn)) return false;

  lane.ready_at = clock.issue(lane.ready_at, 1, replay);
  if (is_transfer(operation.shape.op)) {
    lane.ready_at = std::max(lane.ready_at, turn.transfer_ends);
    clock.note_transfer(turn.core);
  }
  if (turn.waited) count_waits(turn.core, operation.pc, 1);
  return true;
}

/// As many instructions as surely issue before the deadline, even if all of them replay.
uint32_t budget_alone(const Core& core, Cycles start, Cycles deadline) {
  if (start >= deadline || start < core.dma_wait_until) return 0;
  const PipelineTiming& timing = core.machine.pipeline;
  const Cycles longest = timing.revolver_cycles + timing.replay_cycles;
  if (deadline - start >= longest * Burst::kMaxLength) return Burst::kMaxLength;
  return static_cast<uint32_t>((deadline - start) / longest);
}

void schedule_alone(Core& core, Lanes& lanes, Cycles deadline) {
  Clock clock(core);
  Tasklet& tasklet = core.queue[0];
  Lane& lane = lanes.of(tasklet);
  lane.rewind();
  lane.ready_at = tasklet.ready_at;
  while (clock.now() < deadline) {
    if (const uint32_t budget = budget_alone(core, clock.start(lane.ready_at), deadline);
        budget > 0) {
      const Burst& burst = lane.run_alone(budget);
      if (burst.length > 0) lane.ready_at = clock.issue(lane.ready_at, burst.length, burst.replay);
      if (burst.length == budget) continue;
    }
    Turn turn{core, lanes, lane};
    if (!take_turn(lane.next_operation(), turn, clock)) break;
  }
  tasklet.ready_at = lane.ready_at;
  clock.write_back(core);
}

/// A ring that fills the pipeline leaves no slot empty, so its rounds are a sum. One round is kept
/// back, to be issued slot by slot and set each lane's `ready_at`.
[[gnu::noinline]] Clock skip_full_rounds(Clock clock, Lane& front, Cycles horizon,
                                         const PipelineTiming& timing) {
  uint64_t size = 0;
  uint64_t rounds = Burst::kMaxLength;
  Lane* lane = &front;
  do {
    rounds = std::min<uint64_t>(rounds, lane->unissued());
    if (rounds < kMinRoundsToSkip || lane->ready_at > clock.now() + size) return clock;
    ++size;
    lane = lane->next;
  } while (lane != &front);
  if (size < timing.revolver_cycles || horizon <= clock.now()) return clock;

  rounds = std::min(rounds, (horizon - clock.now()) / (size * (1 + timing.replay_cycles)));
  if (rounds < kMinRoundsToSkip) return clock;
  const auto skipped = static_cast<uint32_t>(rounds - 1);
  for (; size > 0; --size, lane = lane->next) {
    clock.issue_back_to_back(skipped, lane->issue(skipped));
  }
  return clock;
}

struct FullRun {
  Lane* last;  ///< To issue.
  uint32_t instructions;
  uint32_t replay;
};

/// Issues what the lanes after `last` have prepared, for as long as no slot stays empty. Most of a
/// contended run is spent here, so it is a function of its own, whose values all fit in registers.
[[gnu::noinline]] FullRun issue_while_full(Lane* last, Cycles start, Cycles horizon,
                                           Cycles revolver) {
  Cycles now = start;
  uint32_t instructions = 0;
  for (Lane* lane = last->next; lane->ready_at <= now && now < horizon; lane = lane->next) {
    if (lane->still_spins()) [[likely]] {
      lane->issue_spin();
    } else if (lane->is_ahead()) {
      now += lane->issue(1);
    } else if (lane->still_waits()) {
      now += lane->issue_poll();
    } else {
      break;
    }
    lane->ready_at = now++ + revolver;
    ++instructions;
    last = lane;
  }
  return {last, instructions, static_cast<uint32_t>(now - start - instructions)};
}

/// Issues from the ring instructions that have already run, starting with the front's. Stops at a
/// lane that has none left, or at `horizon`.
[[gnu::always_inline]] inline void issue_prepared(Clock& clock, Rotation& rotation,
                                                  Cycles horizon) {
  Lane* lane = &rotation.front();
  Cycles replay = lane->is_ahead() ? lane->issue(1) : lane->issue_poll();
  while (true) {
    lane->ready_at = clock.issue(lane->ready_at, 1, replay);
    if (lane->next->ready_at <= clock.now()) {
      const Cycles end = std::min(horizon, clock.now() + kLongestFullRun);
      const FullRun run = issue_while_full(lane, clock.now(), end, clock.revolver_cycles());
      clock.issue_back_to_back(run.instructions, run.replay);
      lane = run.last;
    }
    rotation.move_to_back(*lane);
    lane = lane->next;
    if (clock.start(lane->ready_at) >= horizon) return;
    if (lane->is_ahead()) {
      replay = lane->issue(1);
    } else if (lane->still_waits()) {
      replay = lane->issue_poll();
    } else {
      return;
    }
  }
}

[[gnu::noinline]] void schedule_together(Core& core, Lanes& lanes, Cycles deadline) {
  Clock clock(core);
  Rotation rotation(core, lanes);
  while (clock.now() < deadline) {
    Lane& lane = rotation.choose_front();
    if (lane.is_ahead() || lane.still_waits()) {
      issue_prepared(clock, rotation, std::min(deadline, rotation.next_wake()));
      continue;
    }

    lane.stop_waiting();
    const Operation& operation = lane.next_operation();
    Turn turn{core, lanes, lane};
    if (!take_turn(operation, turn, clock)) break;
    lane.run_ahead(operation, turn);
    if (is_transfer(operation.shape.op)) {
      rotation.put_front_to_sleep();
      continue;
    }
    rotation.move_to_back(lane);
    if (lane.unissued() >= kLongBurst) {
      const Cycles horizon = std::min(deadline, rotation.next_wake());
      clock = skip_full_rounds(clock, rotation.front(), horizon, core.machine.pipeline);
    }
  }
  rotation.write_back(core);
  clock.write_back(core);
}

}  // namespace

void schedule(Core& core, Lanes& lanes, Cycles deadline) {
  if (core.queue.size() == 1) {
    schedule_alone(core, lanes, deadline);
  } else {
    schedule_together(core, lanes, deadline);
  }
}

}  // namespace pimgc::dpu::fast
