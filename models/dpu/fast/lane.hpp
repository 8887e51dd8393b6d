#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "models/dpu/fast/claims.hpp"
#include "models/dpu/fast/code.hpp"
#include "models/dpu/fast/sprint.hpp"

namespace pimgc::dpu::fast {

/// One tasklet, and the instructions that it has run but that have yet to issue. The instruction
/// after them is its event: the next that the scheduler must run in its own slot. The alignment
/// makes its size a power of two, so that finding one takes only a shift.
class alignas(512) Lane {
 public:
  /// The lap of the event of a lane that waits for another, and is rewound long before that.
  static constexpr Lap kEndOfWait = Stamp::kLastLap;

  Lane(Core& core, Code& code, Claims& claims, LockUsers* lock_users, uint32_t id);

  uint32_t id() const { return id_; }
  TaskletSet self() const { return sprint_.self; }
  Tasklet& tasklet() { return sprint_.tasklet; }
  Sprint& sprint() { return sprint_; }
  DmaCounts& dma_counts(const Operation& transfer) const { return dma_counts_[transfer.dma_cause]; }

  const Operation& event() const { return *event_; }
  /// Every turn up to this one has issued by the time of its event.
  Stamp settled() const { return Stamp::last_of(sprint_.clock.lap() - 1); }
  /// The lock that it spins on, or null.
  LockUsers* awaited_lock() const { return awaited_lock_; }

  /// Other lanes' events may come before this one's, and hide the host's wait for its MRAM.
  void prefetch_for_event() const {
    if (!is_transfer(event_->shape.op)) return;
    const isa::Instruction& transfer = event_->instruction;
    core_->mram.prefetch(sprint_.tasklet.registers[transfer.rb],
                         kDmaAlignment * (transfer.immediate + 1));
  }

  /// Takes up the tasklet as the core has it, with its next instruction as the event.
  void pick_up();
  /// Gives the tasklet back to the core, with what it has logged and counted. It must not be ahead.
  void hand_back();
  void hand_in_records();

  /// Counts the event, which has issued, as has all of the sprint before it.
  void pass_event(uint32_t next_pc, bool has_spun) {
    count_turns(event_replays_, has_spun);
    event_ = operations_[next_pc];
  }

  /// Leaves the event, which is due now, to be the first instruction of a sprint.
  void put_event_in_sprint() {
    // The sprint counts its replays, but not those of an instruction that `ldmai` has replaced.
    const uint32_t extra = event_replays_ - replays_of(*event_, tasklet().just_written);
    sprint_.clock.advance(extra);
    sprint_.wasted.replays += extra;
  }

  // The lane goes on in one of these ways, each of which gives the lap of its next event.

  /// After an event, through a sprint.
  Lap run_ahead();
  /// After a DMA, with its first turn in `lap`.
  Lap rejoin(Lap lap) {
    sprint_.clock = {lap, id_};
    return run_ahead();
  }
  /// After `pick_up`, likewise.
  Lap resume(Lap lap);
  /// Runs one pass of what may be a wait loop. If that changes nothing, every further pass is the
  /// same until a cell that it reads is written, so the lane waits.
  Lap poll();
  /// Repeats its event, a failed `acquire`, as one of the lock's waiters.
  Lap spin(LockUsers& lock);
  /// Undoes its turns from `next` on, so that the tasklet is exactly at the present, and its next
  /// instruction is its event.
  Lap rewind(Lap next);

  /// The replays of its event before that lap. It must not be ahead.
  uint32_t turns_wasted_before(Lap next) const { return next - sprint_.clock.lap(); }
  /// If it was spinning, counts the turns that it has spun for before `next`.
  void end_spin(Lap next);
  /// Whether its latest sprint changed no register, as in a wait loop.
  bool seems_to_wait() const;

 private:
  // A sprint's budget of turns grows when it is used up, and shrinks when work is undone.
  static constexpr uint32_t kMinBudget = 32;
  static constexpr uint32_t kMaxBudget = 1024;
  static constexpr uint32_t kMostInstructions = kMaxBudget + Stretch::kLongest;
  static constexpr uint32_t kLongestWaitLoop = 16;

  /// The state before the sprint.
  struct Checkpoint {
    std::array<uint32_t, isa::kWorkRegisters> registers{};
    bool zero_flag = false;
    bool carry_flag = false;
    isa::RegisterSet just_written = 0;
    Stamp clock;
    Sprint::Wasted wasted;
    Record* next_record = nullptr;
  };

  /// Only a tasklet that runs has these.
  struct Logs {
    std::array<Entry, (1 + entries_of(isa::Op::Sd)) * kMostInstructions> journal;
    std::array<Record, 128> records;
  };

  /// For one instruction.
  void count_turns(uint32_t replays, bool has_spun) {
    sprint_.clock.advance(replays + 1);
    sprint_.wasted.replays += replays;
    sprint_.wasted.spins += has_spun ? 1 : 0;
  }

  void begin_sprint();
  /// Runs `event_` in the sprint, and moves on. False if it is declined.
  bool advance();
  /// Takes over where host code has stopped short of an event.
  void continue_sprint();
  /// Gives the lap in which the event issues.
  Lap await_event() {
    event_replays_ = replays_of(*event_, sprint_.tasklet.just_written);
    return sprint_.clock.lap() + event_replays_;
  }
  uint32_t replays_of(const Operation& operation, isa::RegisterSet just_written) const {
    return operation.conflicts_after(just_written) ? replay_turns_ : 0;
  }

  void rewind_sprint(Lap next);
  uint32_t pass_wait_loop(Lap next);
  void return_to_checkpoint();
  void repeat_until(Lap next);
  void undo(Entry entry);

  Sprint sprint_;
  const Operation* event_ = nullptr;
  /// The turns that the event wastes before it issues.
  uint32_t event_replays_ = 0;
  uint32_t replay_turns_;
  uint32_t budget_ = kMinBudget;
  uint32_t id_;
  std::unique_ptr<Logs> logs_;
  LockUsers* awaited_lock_ = nullptr;
  Operation* const* operations_;  ///< By pc.
  Code* code_;
  DmaCounts* dma_counts_;
  Checkpoint checkpoint_;
  /// Its sprint is one pass of a wait loop, which it repeats.
  bool is_polling_ = false;
  std::array<char, kCellBytes> nowhere_{};  ///< `undo` writes here what undoes nothing.
  Core* core_;
};

static_assert(sizeof(Lane) == alignof(Lane));

}  // namespace pimgc::dpu::fast
