#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <span>

#include "models/dpu/fast/burst.hpp"

namespace pimgc::dpu::fast {

enum class Access : uint8_t { Read, Write };

/// One tasklet, and the burst of instructions that it has run but that have yet to issue.
class Lane {
 public:
  /// All lanes lie in one array, in the order of their ids.
  Lane(Core& core, std::span<const Operation> code, Claim* claims, uint32_t id);

  Core& core() const { return *core_; }
  Tasklet& tasklet() const { return *tasklet_; }
  DmaCounts& dma_counts(const Operation& transfer) const { return dma_counts_[transfer.dma_cause]; }
  const Bounds& bounds() const { return burst_.bounds; }
  const Operation& next_operation() const { return bounds().code[tasklet_->pc]; }

  /// Runs up to `budget` instructions of the only running tasklet. They cannot be undone.
  const Burst& run_alone(uint32_t budget) {
    run(&Operation::alone, next_operation(), budget);
    return burst_;
  }

  /// Prepares for an access in turn, by rewinding any other tasklet whose burst could tell the
  /// difference. True if the cell is contended, so that it now changes only in turn.
  bool make_way(uint32_t address, Access access) {
    Claim& claim = burst_.claims[address / kCellBytes];
    if (!(access == Access::Read ? claim.bars_reading(burst_.self)
                                 : claim.bars_writing(burst_.self))) {
      return false;
    }
    if (!claim.is_contended()) [[unlikely]] {
      contend_for(claim);
    }
    return true;
  }
  void make_way_for_all(uint32_t address, uint32_t bytes, Access access);

  /// Runs ahead from the end of a turn.
  [[gnu::always_inline]] void run_ahead(const Operation& first) {
    if (first.is_shared) {
      burst_.length = 0;
      issued_ = last_ = burst_.tallies.data();
    } else {
      checkpoint_ = *tasklet_;
      run_from_checkpoint(first, reach_);
      if (burst_.length == reach_) reach_ = std::min(2 * reach_, Burst::kMaxLength);
    }
  }

  /// After running ahead from a poll of `cell`. If the tasklet has come back to it, and changed
  /// nothing on the way, every further lap is the same until the cell changes.
  void look_for_wait_loop(const Operation& poll, const void* cell, bool poll_waits) {
    if (tasklet_->pc != poll.pc || (is_ahead() && !burst_changed_nothing())) return;
    wait_.cell = cell;
    std::memcpy(&wait_.value, cell, kCellBytes);
    wait_.poll_replay = poll.replay_after(tasklet_->just_written);
    wait_.poll_waits = poll_waits;
    if (!is_ahead() && wait_.poll_replay == 0) wait_.spin = &poll;
  }

  bool is_ahead() const { return issued_ != last_; }
  uint32_t unissued() const { return static_cast<uint32_t>(last_ - issued_); }
  uint32_t unissued_replay() const { return last_->replay() - issued_->replay(); }

  /// Issues the burst's next `count` instructions, and gives their replay cycles.
  uint32_t issue(uint32_t count) {
    const uint32_t before = issued_->replay();
    issued_ += count;
    return issued_->replay() - before;
  }

  /// Whether the tasklet is in a wait loop, and another lap would go just as the last did.
  bool still_waits() const {
    return wait_.cell != nullptr && std::memcmp(wait_.cell, &wait_.value, kCellBytes) == 0;
  }

  /// Issues the wait loop's polling instruction, and gives its replay cycles. The burst is the
  /// rest of the lap.
  uint32_t issue_poll() {
    ++wait_.laps;
    issued_ = burst_.tallies.data();
    return wait_.poll_replay;
  }

  /// Whether its wait loop is one instruction that never replays, as a lock's is.
  bool spins() const { return wait_.spin != nullptr; }
  /// Whether `other` spins just as this lane does, so that either can count the laps of both.
  bool spins_like(const Lane& other) const {
    return other.wait_.spin == wait_.spin && other.wait_.cell == wait_.cell &&
           other.wait_.value == wait_.value;
  }
  void issue_spins() { wait_.laps += convoy.size; }

  /// Counts the laps of a wait loop, and leaves it.
  void stop_waiting() {
    if (wait_.cell != nullptr) count_laps();
  }

  /// Undoes the instructions that have not issued, so that the tasklet is exactly at the present.
  void rewind();

  /// Stands in for the tasklet's `ready_at` while the lane is in the rotation.
  Cycles ready_at = 0;
  Lane* next = nullptr;

  /// This lane and those that it stands for in the rotation: they spin like it, and are ready in
  /// the cycles right after it.
  struct Convoy {
    uint64_t size = 1;
    Lane* second = nullptr;
    Lane* last = nullptr;
  } convoy;

 private:
  static constexpr uint32_t kMinReach = 8;

  struct WaitLoop {
    const void* cell = nullptr;  ///< Null outside a wait loop.
    uint64_t value = 0;
    const Operation* spin = nullptr;
    uint64_t laps = 0;
    uint32_t poll_replay = 0;
    bool poll_waits = false;
  };

  void run(BurstHandler Operation::* handler, const Operation& first, uint32_t budget) {
    burst_.budget = budget;
    const isa::RegisterSet just_written = tasklet_->just_written;
    (first.*handler)(first, *tasklet_, burst_, {0, first.replay_after(just_written)}, just_written);
  }

  void run_from_checkpoint(const Operation& first, uint32_t budget) {
    burst_.overwrite_count = 0;
    run(&Operation::ahead, first, budget);
    issued_ = burst_.tallies.data();
    last_ = issued_ + burst_.length;
  }

  void contend_for(Claim& claim);
  bool burst_changed_nothing() const;
  void count_laps();

  const Tally* issued_ = nullptr;  ///< After the last step that has issued.
  const Tally* last_ = nullptr;
  WaitLoop wait_;
  Core* core_;
  Tasklet* tasklet_;
  DmaCounts* dma_counts_;
  /// The budget for running ahead. It shrinks when work is undone, and grows when it is used up.
  uint32_t reach_ = kMinReach;
  Tasklet checkpoint_;
  Burst burst_;
};

}  // namespace pimgc::dpu::fast
