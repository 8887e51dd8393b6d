#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "models/dpu/fast/claims.hpp"
#include "models/dpu/fast/lane.hpp"
#include "models/dpu/fast/rotation.hpp"
#include "models/dpu/fast/sleepers.hpp"
#include "models/dpu/observer.hpp"

namespace pimgc::dpu::fast {

/// Runs the lanes' events in the order, and in the cycles, in which the reference engine would.
class Scheduler {
 public:
  Scheduler(Core& core, Code& code);

  /// False for a pipeline that is far from any real one.
  static bool can_run(const PipelineTiming& timing) {
    return timing.revolver_cycles <= Rotation::kMaxSeats && timing.replay_cycles <= kFirstLap / 2;
  }

  /// Passes the slots before `limit`, or fewer if every tasklet stops, an event declines, or
  /// millions have passed. The core is then what it would be under the reference engine.
  void run(Observer& observer, Cycles limit);

  // The rest serves the event that is running.

  Core& core() const { return core_; }
  Observer& observer() const { return *observer_; }
  Cycles now() const { return rotation_.now(); }
  Lap lap_of(const Lane& lane) const { return rotation_.next_lap(lane.id()); }
  LockUsers& users_of_lock(uint32_t bit) { return lock_users_[bit]; }

  /// Prepares for an access by rewinding each other tasklet whose sprint could tell the difference.
  void make_way(const Lane& lane, uint32_t address, uint32_t bytes, Access access) {
    uint32_t cell = address / kCellBytes;
    const uint32_t end = cell + (bytes + kCellBytes - 1) / kCellBytes;
    while (claims_.table()[cell].is_open_to(lane.id(), lane.settled())) {
      if (++cell == end) return;
    }
    take_cells(lane, cell, end, access);
  }

  /// Whether a sprint has run ahead through a release of the lock, which is taken until then.
  bool is_release_ahead(const LockUsers& lock) const { return rotation_.is_ahead(lock.release); }
  /// Makes the first waiter that has a turn after the release due in that turn.
  void pass_lock_on(const LockUsers& lock, Stamp release) {
    rotation_.hasten_first_after(release, lock.waiters);
  }
  /// Leaves the tasklet exactly at the present.
  void rewind(uint32_t id);
  /// Comes before each request to the DMA engine.
  void on_transfer() {
    if (now() < core_.dma_wait_until) return;
    close_dma_wait();
    scaled_idle_revolver_ += rotation_.scaled_empty_slots(now());
    in_dma_wait_ = true;
  }
  /// Takes in a running tasklet, such as one that the event has woken.
  void pick_up(const Tasklet& tasklet);

  /// Comes as soon as the event has issued. One of the next three must follow.
  void pass_event() { rotation_.pass_event(); }

  void go_on(Lane& lane, Lap next_event) {
    rotation_.set_event(lane.id(), next_event);
    if (lane.sprint().passed_waiters != 0) pass_locks_on(lane);
  }
  void sleep_until(Lane& lane, Cycles ready_at) {
    close_dma_wait();
    rotation_.leave(lane.id());
    sleepers_.push({ready_at, lane.id()});
  }
  /// False if that was the last tasklet, which ends the run.
  bool stop(Lane& lane);

 private:
  // Stamps have room for the laps of one run after kLastFirstLap, and for the replays of one
  // instruction before kFirstLap.
  static constexpr Lap kFirstLap = 256;
  static constexpr Lap kLastFirstLap = Stamp::kLastLap / 4;
  static constexpr Cycles kLongestRun = Stamp::kLastLap / 2;

  void pick_up_core();
  void run_events(Cycles limit);
  void admit(Moment sleeper);
  void hand_back_core();

  void take_cells(const Lane& lane, uint32_t first, uint32_t end, Access access);
  void pass_locks_on(Lane& releaser);
  /// The rotation cannot count empty slots across a change, so this comes before each.
  void close_dma_wait() {
    if (now() < core_.dma_wait_until || !in_dma_wait_) return;
    scaled_idle_revolver_ -= rotation_.scaled_empty_slots(core_.dma_wait_until);
    in_dma_wait_ = false;
  }

  Core& core_;
  Observer* observer_ = nullptr;
  Cycles revolver_;
  Rotation rotation_;
  Sleepers sleepers_;
  std::vector<Lane> lanes_;
  Claims claims_;
  TaskletSet running_ = 0;
  TaskletSet waking_ = 0;  ///< The sleepers that `boot` or `resume` has woken.
  std::array<LockUsers, kMaxLockBits> lock_users_;

  /// Whether empty slots now count as `idle_dma`.
  bool in_dma_wait_ = false;
  /// The empty slots outside such waits, as Rotation::scaled_empty_slots gives them. Outside a wait
  /// it lacks that function's present value.
  uint64_t scaled_idle_revolver_ = 0;
};

}  // namespace pimgc::dpu::fast
