#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <span>

#include "models/dpu/fast/burst.hpp"
#include "models/dpu/fast/turn.hpp"

namespace pimgc::dpu::fast {

/// One tasklet, and the burst of instructions that it has run but that have yet to issue.
class Lane {
 public:
  Lane(Core& core, std::span<const Operation> code, Claim* claims, uint32_t id);

  Tasklet& tasklet() const { return *tasklet_; }
  TaskletSet as_set() const { return burst_.self; }
  const Bounds& bounds() const { return burst_.bounds; }
  const Operation& next_operation() const { return bounds().code[tasklet_->pc]; }

  /// Runs up to `budget` instructions of the only running tasklet. They cannot be undone.
  const Burst& run_alone(uint32_t budget) {
    run(&Operation::alone, budget);
    return burst_;
  }

  /// Runs ahead from the end of a turn, in which the tasklet ran `operation`.
  void run_ahead(const Operation& operation, const Turn& turn) {
    if (next_operation().is_shared) {
      burst_.length = 0;
      issued_ = last_ = burst_.steps.data();
    } else {
      checkpoint_ = *tasklet_;
      run_from_checkpoint(reach_);
      if (burst_.length == reach_) reach_ = std::min(2 * reach_, Burst::kMaxLength);
    }
    if (turn.polled_cell != nullptr && tasklet_->pc == operation.pc &&
        (!is_ahead() || burst_changed_nothing())) {
      start_waiting(operation, turn);
    }
  }

  bool is_ahead() const { return issued_ != last_; }
  uint32_t unissued() const { return static_cast<uint32_t>(last_ - issued_); }

  /// Issues the burst's next `count` instructions, and gives their replay cycles.
  uint32_t issue(uint32_t count) {
    const uint32_t before = issued_->replay_so_far;
    issued_ += count;
    return issued_->replay_so_far - before;
  }

  /// Whether the tasklet is in a wait loop, and another lap would go just as the last did.
  bool still_waits() const {
    return wait_.cell != nullptr && std::memcmp(wait_.cell, &wait_.value, kCellBytes) == 0;
  }

  /// Issues the wait loop's polling instruction, and gives its replay cycles. The burst is the
  /// rest of the lap.
  uint32_t issue_poll() {
    ++wait_.laps;
    issued_ = burst_.steps.data();
    return wait_.poll_replay;
  }

  /// The same two for a loop of one instruction that never replays, as a lock's is.
  bool still_spins() const {
    return std::memcmp(wait_.spin_cell, &wait_.spin_value, kCellBytes) == 0;
  }
  void issue_spin() { ++wait_.laps; }

  /// Counts the laps of a wait loop, and leaves it.
  void stop_waiting() {
    if (wait_.cell != nullptr) count_laps();
  }

  /// Undoes the instructions that have not issued, so that the tasklet is exactly at the present.
  void rewind();

  /// Stands in for the tasklet's `ready_at` while the lane is in the rotation.
  Cycles ready_at = 0;
  Lane* next = nullptr;

 private:
  static constexpr uint32_t kMinReach = 8;

  static constexpr uint64_t kNever = 1;

  struct WaitLoop {
    const void* cell = nullptr;  ///< Null outside a wait loop.
    uint64_t value = 0;
    /// In any other loop these two differ, which saves a test for null.
    const void* spin_cell = &kNever;
    uint64_t spin_value = 0;
    uint64_t laps = 0;
    uint32_t poll_replay = 0;
    bool poll_waits = false;
  };

  void run(BurstHandler Operation::* handler, uint32_t budget) {
    burst_.budget = budget;
    const Operation& first = next_operation();
    const isa::RegisterSet just_written = tasklet_->just_written;
    (first.*handler)(first, *tasklet_, burst_, {0, first.replay_after(just_written)}, just_written);
  }

  void run_from_checkpoint(uint32_t budget) {
    burst_.overwrite_count = 0;
    run(&Operation::ahead, budget);
    issued_ = burst_.steps.data();
    last_ = issued_ + burst_.length;
  }

  bool burst_changed_nothing() const;

  /// The tasklet has come back to the instruction that polled, and changed nothing on the way.
  /// Every further lap is the same until the polled cell changes.
  void start_waiting(const Operation& poll, const Turn& turn) {
    wait_.cell = turn.polled_cell;
    std::memcpy(&wait_.value, wait_.cell, kCellBytes);
    wait_.poll_replay = poll.replay_after(tasklet_->just_written);
    wait_.poll_waits = turn.waited;
    if (burst_.length > 0 || wait_.poll_replay > 0) return;
    wait_.spin_cell = wait_.cell;
    wait_.spin_value = wait_.value;
  }

  void count_laps();

  const Burst::Step* issued_ = nullptr;  ///< The last step that has issued.
  const Burst::Step* last_ = nullptr;
  WaitLoop wait_;
  Core* core_;
  Tasklet* tasklet_;
  /// The budget for running ahead. It shrinks when work is undone, and grows when it is used up.
  uint32_t reach_ = kMinReach;
  Tasklet checkpoint_;
  Burst burst_;
};

}  // namespace pimgc::dpu::fast
