#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "models/dpu/fast/claims.hpp"
#include "models/dpu/fast/idle_slots.hpp"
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
  Cycles now() const { return epoch_ + rotation_.now(); }
  Lap lap_of(const Lane& lane) const { return rotation_.next_lap(lane.id()); }
  LockUsers& users_of_lock(uint32_t bit) { return lock_users_[bit]; }

  /// Whether any other tasklet may have run ahead.
  bool has_rivals() const { return rotation_.size() > 1; }
  /// Prepares for an access by rewinding each other tasklet whose sprint could tell the difference.
  void make_way(const Lane& lane, uint32_t address, uint32_t bytes, Access access) {
    const uint32_t first = address / kCellBytes;
    const uint32_t cells = (bytes + kCellBytes - 1) / kCellBytes;
    if (!claims_.are_open_to(lane.id(), first, cells, lane.settled())) [[unlikely]] {
      take_cells(lane, first, cells, access);
    }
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
    if (now() >= core_.dma_wait_until) [[unlikely]] {
      begin_dma_wait();
    }
  }
  /// Takes in a running tasklet, such as one that the event has woken.
  void pick_up(const Tasklet& tasklet);

  // Each event that issues ends with one of these.

  void go_on(Lane& lane, Lap next_event) {
    rotation_.set_event(lane.id(), next_event);
    lane.prefetch_for_event();
    if (lane.sprint().passed_waiters != 0) pass_locks_on(lane);
  }
  void sleep_until(Lane& lane, Cycles ready_at) {
    rotation_.leave(lane.id());
    add_sleeper(lane, ready_at);
  }
  /// False if that was the last tasklet, which ends the run.
  bool stop(Lane& lane);

 private:
  // There is room before the first lap for the replays of an instruction, and before the first slot
  // for the time that a tasklet has waited for its turn.
  static constexpr Lap kFirstLap = 256;
  static constexpr Slot kFirstSlot = 1 << 16;
  // A run ends, and the next starts with early laps again, well before Stamp::kLastLap.
  static constexpr Lap kLastFirstLap = Stamp::kLastLap / 2;
  static constexpr Lap kLongestRun = Stamp::kLastLap / 4;

  void pick_up_core();
  void run_events(Slot limit);
  void admit_alone(Lane& lane, Moment end);
  void admit_newcomer(Lane& lane, Moment ready);
  void hand_back_core();

  void add_sleeper(Lane& lane, Cycles ready_at) {
    lane.tasklet().ready_at = ready_at;
    const Slot slot = std::min<Cycles>(ready_at - epoch_, Moment::kNever);
    sleepers_.push({slot, lane.id()});
  }
  void take_cells(const Lane& lane, uint32_t first, uint32_t count, Access access);
  void pass_locks_on(Lane& releaser);

  void begin_dma_wait();
  /// Comes before a tasklet joins or stops, since IdleSlots must hear of the end first.
  void end_dma_wait_if_over() {
    if (now() >= core_.dma_wait_until && idle_slots_.is_in_wait()) [[unlikely]] {
      idle_slots_.end_wait(core_.dma_wait_until - epoch_);
    }
  }

  Rotation rotation_;
  Core& core_;
  Observer* observer_ = nullptr;
  Cycles epoch_ = 0;  ///< The cycle of slot 0.
  std::vector<Lane> lanes_;
  TaskletSet running_ = 0;
  /// The sleepers that have had no turn since they were picked up.
  TaskletSet newcomers_ = 0;
  IdleSlots idle_slots_;
  Claims claims_;
  Sleepers sleepers_;
  std::array<LockUsers, kMaxLockBits> lock_users_;
};

}  // namespace pimgc::dpu::fast
