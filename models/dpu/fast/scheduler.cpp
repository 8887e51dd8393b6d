#include "models/dpu/fast/scheduler.hpp"

#include <bit>
#include <utility>

#include "models/dpu/fast/turn.hpp"

namespace pimgc::dpu::fast {

Scheduler::Scheduler(Core& core, Code& code)
    : rotation_(core.machine.pipeline.revolver_cycles),
      core_(core),
      idle_slots_(rotation_),
      claims_(core.wram.size(), rotation_) {
  lanes_.reserve(core.machine.tasklets);
  for (uint32_t id = 0; id < core.machine.tasklets; ++id) {
    lanes_.emplace_back(core, code, claims_, lock_users_.data(), id);
  }
}

void Scheduler::run(Observer& observer, Cycles limit) {
  observer_ = &observer;
  pick_up_core();
  const Cycles longest = Cycles{kLongestRun} * rotation_.revolver();
  run_events(kFirstSlot + std::min(limit - now(), longest));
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
  epoch_ = core_.now - kFirstSlot;
  rotation_.restart(kFirstSlot, first_lap);
  sleepers_.clear();
  idle_slots_.restart(core_.dma_wait_until > now());
  running_ = newcomers_ = 0;
  for (uint32_t position = 0; position < core_.queue.size(); ++position) {
    pick_up(core_.queue[position]);
  }
}

[[gnu::noinline]] void Scheduler::pick_up(const Tasklet& tasklet) {
  Lane& lane = lanes_[tasklet.id()];
  lane.pick_up();
  rotation_.make_room_for(lane.id());
  add_sleeper(lane, tasklet.ready_at);
  running_ |= lane.self();
  newcomers_ |= lane.self();
}

/// A sleeper joins before an event in the same slot, which it may take.
[[gnu::flatten, gnu::noinline]] void Scheduler::run_events(Slot limit) {
  const Moment end(limit, 0);
  Lane* lanes = lanes_.data();
  while (true) {
    const Moment event = rotation_.next_event();
    const Moment sleeper = sleepers_.next();
    if (!sleeper.is_due_by(event)) {
      if (event >= end) break;
      rotation_.advance_to(event.slot());
      rotation_.pass_event();
      if (!take_turn(lanes[event.tasklet()], *this)) return;
      continue;
    }
    if (sleeper >= end) break;
    sleepers_.pop();
    Lane& lane = lanes[sleeper.tasklet()];
    if ((newcomers_ & lane.self()) != 0) [[unlikely]] {
      admit_newcomer(lane, sleeper);
      continue;
    }
    rotation_.advance_to(sleeper.slot());
    end_dma_wait_if_over();
    if (rotation_.size() == 0) {
      admit_alone(lane, earlier(sleepers_.next(), end));
    } else {
      go_on(lane, lane.rejoin(rotation_.join_on_time(sleeper.tasklet())));
    }
  }
  rotation_.advance_to(limit);
}

/// A tasklet that gets from one DMA to its next before `end`, with no other awake, need not join.
inline void Scheduler::admit_alone(Lane& lane, Moment end) {
  const Slot start = rotation_.now();
  const Lap first_lap = rotation_.lap();
  const Lap event_lap = lane.rejoin(first_lap);
  const uint32_t turns = event_lap - first_lap;
  const Slot slot = start + turns * rotation_.revolver();
  // Its turns are counted all at once, so a wait for DMAs must not end among them.
  const bool is_undisturbed =
      slot < end.slot() && (epoch_ + slot < core_.dma_wait_until || !idle_slots_.is_in_wait());
  if (is_undisturbed) [[likely]] {
    rotation_.advance_to(slot);
    rotation_.count_lone_turns(turns);
    if (const Cycles ready_at = try_transfer(lane, *this); ready_at != 0) [[likely]] {
      rotation_.count_lone_turns(1);
      return add_sleeper(lane, ready_at);
    }
    rotation_.count_lone_turns(-turns);
    rotation_.advance_to(start);
  }
  rotation_.join_on_time(lane.id());
  go_on(lane, event_lap);
}

/// Only a newcomer can be waking, overdue, or partway through its replays.
[[gnu::noinline]] void Scheduler::admit_newcomer(Lane& lane, Moment ready) {
  newcomers_ &= ~lane.self();
  rotation_.advance_to(std::max(ready.slot(), rotation_.now()));
  end_dma_wait_if_over();
  const bool is_waking = std::exchange(lane.tasklet().is_waking, false);
  go_on(lane, lane.resume(rotation_.join({ready, is_waking})));
}

void Scheduler::hand_back_core() {
  core_.queue = {};
  for_each_in(running_, [&](uint32_t id) {
    Lane& lane = lanes_[id];
    if (rotation_.has(id)) {
      rewind(id);
      const Rank rank = rotation_.next_rank(id);
      lane.tasklet().ready_at = epoch_ + rank.ready();
      lane.tasklet().is_waking = rank.is_waking();
      lane.tasklet().wasted_turns = lane.turns_wasted_before(lap_of(lane));
    }
    lane.hand_back();
    core_.queue.push(core_.tasklets[id]);
  });

  end_dma_wait_if_over();
  SlotCycles& slots = core_.counters.slots;
  idle_slots_.hand_in(slots);
  // Each slot that is not counted yet held an ordinary instruction.
  slots.issue += now() - slots.total();
  core_.now = now();
}

bool Scheduler::stop(Lane& lane) {
  Tasklet& tasklet = lane.tasklet();
  tasklet.running = false;
  tasklet.ready_at = now() + rotation_.revolver();
  lane.hand_back();
  end_dma_wait_if_over();
  rotation_.leave(lane.id());
  running_ &= ~lane.self();
  if (running_ != 0) return true;
  rotation_.advance_to(rotation_.now() + 1);
  return false;
}

[[gnu::noinline]] void Scheduler::begin_dma_wait() {
  end_dma_wait_if_over();
  idle_slots_.begin_wait();
}

/// For each lock that its sprint has released.
[[gnu::noinline]] void Scheduler::pass_locks_on(Lane& releaser) {
  for (TaskletSet waiters = std::exchange(releaser.sprint().passed_waiters, 0); waiters != 0;) {
    const LockUsers& lock = *lanes_[std::countr_zero(waiters)].awaited_lock();
    pass_lock_on(lock, lock.release);
    waiters &= ~lock.waiters;
  }
}

[[gnu::noinline]] void Scheduler::take_cells(const Lane& lane, uint32_t first, uint32_t count,
                                             Access access) {
  for (uint32_t cell = first; cell < first + count; ++cell) {
    if (claims_.is_open_to(lane.id(), cell, lane.settled())) continue;
    for_each_in(claims_.take_in_turn(cell, lane.id(), access),
                [&](uint32_t rival) { rewind(rival); });
  }
}

[[gnu::noinline]] void Scheduler::rewind(uint32_t id) {
  rotation_.set_event(id, lanes_[id].rewind(rotation_.next_lap(id)));
}

}  // namespace pimgc::dpu::fast
