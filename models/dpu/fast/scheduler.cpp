#include "models/dpu/fast/scheduler.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace pimgc::dpu::fast {

Scheduler::Scheduler(Core& core, Code& code)
    : core_(core),
      revolver_(core.machine.pipeline.revolver_cycles),
      rotation_(revolver_),
      claims_(core.wram.size(), rotation_) {
  lanes_.reserve(core.machine.tasklets);
  for (uint32_t id = 0; id < core.machine.tasklets; ++id) {
    lanes_.emplace_back(core, code, claims_, lock_users_.data(), id);
  }
}

void Scheduler::run(Observer& observer, Cycles limit) {
  observer_ = &observer;
  pick_up_core();
  run_events(std::min(limit, now() + kLongestRun));
  hand_back_core();
}

/// Every tasklet starts as a sleeper, and finds its seat as it would after a DMA.
void Scheduler::pick_up_core() {
  // The gap puts most of what was undone at the end of the last run into the past.
  Lap first_lap = rotation_.lap() + kFirstLap;
  if (first_lap > kLastFirstLap) {
    first_lap = kFirstLap;
    claims_.clear();
    lock_users_.fill({});
  }
  rotation_.restart(core_.now, first_lap);
  in_dma_wait_ = core_.dma_wait_until > now();
  scaled_idle_revolver_ = 0;
  running_ = waking_ = 0;
  for (uint32_t position = 0; position < core_.queue.size(); ++position) {
    pick_up(core_.queue[position]);
  }
}

[[gnu::flatten]] void Scheduler::run_events(Cycles limit) {
  while (true) {
    const Moment event = rotation_.next_event();
    const Moment sleeper = sleepers_.next();
    if (sleeper.cycle() <= event.cycle()) {
      const Cycles cycle = std::max(sleeper.cycle(), now());
      if (cycle >= limit) break;
      rotation_.advance_to(cycle);
      admit(sleepers_.pop());
      continue;
    }
    if (event.cycle() >= limit) break;
    rotation_.advance_to(event.cycle());
    Lane& lane = lanes_[event.tasklet()];
    if (!lane.event().in_turn(lane.event(), lane, *this)) return;
  }
  rotation_.advance_to(limit);
}

inline void Scheduler::admit(Moment sleeper) {
  close_dma_wait();
  Lane& lane = lanes_[sleeper.tasklet()];
  const bool is_waking = waking_ != 0 && (waking_ & lane.self()) != 0;
  if (is_waking) {
    waking_ &= ~lane.self();
    lane.tasklet().is_waking = false;
  }
  go_on(lane, lane.rejoin(rotation_.join({sleeper, is_waking})));
}

void Scheduler::hand_back_core() {
  core_.queue = {};
  while (!sleepers_.next().is_never()) {
    const Moment sleeper = sleepers_.pop();
    lanes_[sleeper.tasklet()].tasklet().ready_at = sleeper.cycle();
  }
  for_each_in(running_, [&](uint32_t id) {
    Lane& lane = lanes_[id];
    if (rotation_.has(id)) {
      rewind(id);
      const Rank rank = rotation_.next_rank(id);
      lane.tasklet().ready_at = rank.ready().cycle();
      lane.tasklet().is_waking = rank.is_waking();
    }
    lane.hand_back();
    core_.queue.push(core_.tasklets[id]);
  });

  close_dma_wait();
  const uint64_t scaled_idle = rotation_.scaled_empty_slots(now());
  const Cycles idle_revolver =
      (scaled_idle_revolver_ + (in_dma_wait_ ? 0 : scaled_idle)) / revolver_;
  SlotCycles& slots = core_.counters.slots;
  slots.idle_revolver += idle_revolver;
  slots.idle_dma += scaled_idle / revolver_ - idle_revolver;
  // Each slot that is not counted yet held an ordinary instruction.
  slots.issue += now() - slots.total();
  core_.now = now();
}

void Scheduler::pick_up(const Tasklet& tasklet) {
  Lane& lane = lanes_[tasklet.id()];
  lane.pick_up();
  rotation_.make_room_for(lane.id());
  sleepers_.push({tasklet.ready_at, lane.id()});
  running_ |= lane.self();
  if (tasklet.is_waking) waking_ |= lane.self();
}

bool Scheduler::stop(Lane& lane) {
  lane.tasklet().running = false;
  lane.tasklet().ready_at = now() + revolver_;
  lane.hand_back();
  close_dma_wait();
  rotation_.leave(lane.id());
  running_ &= ~lane.self();
  if (running_ != 0) return true;
  rotation_.advance_to(now() + 1);
  return false;
}

[[gnu::noinline]] void Scheduler::pass_locks_on(Lane& releaser) {
  for (TaskletSet waiters = std::exchange(releaser.sprint().passed_waiters, 0); waiters != 0;) {
    const LockUsers& lock = *lanes_[std::countr_zero(waiters)].awaited_lock();
    pass_lock_on(lock, lock.release);
    waiters &= ~lock.waiters;
  }
}

[[gnu::noinline]] void Scheduler::take_cells(const Lane& lane, uint32_t first, uint32_t end,
                                             Access access) {
  for (uint32_t cell = first; cell < end; ++cell) {
    if (claims_.table()[cell].is_open_to(lane.id(), lane.settled())) continue;
    for_each_in(claims_.take_in_turn(cell, lane.id(), access),
                [&](uint32_t rival) { rewind(rival); });
  }
}

[[gnu::noinline]] void Scheduler::rewind(uint32_t id) {
  rotation_.set_event(id, lanes_[id].rewind(rotation_.next_lap(id)));
}

}  // namespace pimgc::dpu::fast
