#include <algorithm>

#include "models/dpu/fast/clock.hpp"
#include "models/dpu/fast/rotation.hpp"
#include "models/dpu/fast/scheduler.hpp"

namespace pimgc::dpu::fast {
namespace {

/// Shorter bursts and skips save less than it costs to look for them.
constexpr uint32_t kLongBurst = 64;
constexpr uint32_t kMinRoundsToSkip = 4;

/// A ring that fills the pipeline leaves no slot empty, so its rounds are a sum. One round is kept
/// back, to be issued slot by slot and set each lane's `ready_at`. Gives the time after the rest.
[[gnu::noinline]] Cycles skip_full_rounds(Core& core, Lane& front, Cycles now, Cycles horizon) {
  const PipelineTiming& timing = core.machine.pipeline;
  uint64_t size = 0;
  uint64_t rounds = Burst::kMaxLength;
  Lane* lane = &front;
  do {
    rounds = std::min<uint64_t>(rounds, lane->unissued());
    if (rounds < kMinRoundsToSkip || lane->ready_at > now + size) return now;
    ++size;
    lane = lane->next;
  } while (lane != &front);
  if (size < timing.revolver_cycles || horizon <= now) return now;

  rounds = std::min(rounds, (horizon - now) / (size * (1 + timing.replay_cycles)));
  if (rounds < kMinRoundsToSkip) return now;
  const auto skipped = static_cast<uint32_t>(rounds - 1);
  for (; size > 0; --size, lane = lane->next) {
    const Cycles replay = lane->issue(skipped);
    core.counters.slots.replay += replay;
    now += skipped + replay;
  }
  return now;
}

/// While all other tasklets wait for DMAs, a burst that ends before one wakes issues at once.
Cycles issue_unopposed(Core& core, Rotation& rotation, Cycles now, Cycles deadline) {
  Lane& lane = rotation.front();
  if (lane.next != &lane || !lane.is_ahead()) return now;
  const Cycles revolver = core.machine.pipeline.revolver_cycles;
  const Cycles gaps = lane.unissued() - 1;
  const Cycles last = std::max(now, lane.ready_at) + lane.unissued_replay() + gaps * revolver;
  if (last >= std::min({deadline, rotation.next_wake(), core.dma_wait_until})) return now;

  const Cycles replay = lane.issue(gaps + 1);
  core.counters.slots.replay += replay;
  core.counters.slots.idle_dma += last - now - gaps - replay;
  lane.ready_at = last + revolver;
  rotation.move_front_to_back();
  return last + 1;
}

}  // namespace

Reached schedule_together(Core& core, Lanes& lanes, Cycles deadline) {
  const Cycles revolver = core.machine.pipeline.revolver_cycles;
  Rotation rotation(core, lanes);
  Cycles now = core.now;
  const auto issue = [&](Lane& lane, Cycles replay) {
    core.counters.slots.replay += replay;
    now += replay;
    lane.ready_at = now++ + revolver;
  };

  Reached reached = Reached::Deadline;
  while (now < deadline) {
    Lane& lane = rotation.front();
    now = idle_until(core, now, lane.ready_at);
    if (lane.is_ahead()) [[likely]] {
      issue(lane, lane.issue(1));
      rotation.move_front_to_back();
    } else if (!lane.still_waits()) {
      rotation.detach_front();
      lane.stop_waiting();
      const Operation& operation = lane.next_operation();
      const Cycles replay = operation.replay_after(lane.tasklet().just_written);
      const Cycles ends = operation.in_turn(operation, lane, now + replay);
      if (ends == kDeclined) {
        reached = Reached::Declined;
        break;
      }
      issue(lane, replay);
      if (ends > lane.ready_at) {
        rotation.put_front_to_sleep(ends);
        now = issue_unopposed(core, rotation, now, deadline);
        continue;
      }
      rotation.move_front_to_back();
      if (lane.unissued() >= kLongBurst) {
        now =
            skip_full_rounds(core, rotation.front(), now, std::min(deadline, rotation.next_wake()));
      }
    } else if (lane.spins()) {
      if (now + lane.convoy.size > std::min(deadline, rotation.next_wake())) {
        rotation.detach_front();
      }
      lane.issue_spins();
      lane.ready_at = now + revolver;
      now += lane.convoy.size;
      rotation.move_spinners_to_back();
    } else {
      issue(lane, lane.issue_poll());
      rotation.move_front_to_back();
    }
  }
  rotation.write_back(core);
  set_clock(core, now);
  return reached;
}

}  // namespace pimgc::dpu::fast
