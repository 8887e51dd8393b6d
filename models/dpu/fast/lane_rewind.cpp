// A lane is rewound by returning to its checkpoint, repeating the instructions that have issued
// with the values in its journal, and undoing what the others did to WRAM and to locks.
#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "models/dpu/fast/lane.hpp"

namespace pimgc::dpu::fast {

Lap Lane::rewind(Lap next) {
  end_spin(next);
  if (is_polling_ || next < sprint_.clock.lap()) rewind_sprint(next);
  return sprint_.clock.lap() + event_replays_;
}

void Lane::rewind_sprint(Lap next) {
  uint64_t passes = 0;
  if (std::exchange(is_polling_, false)) {
    passes = pass_wait_loop(next);
  } else {
    budget_ = std::max(budget_ / 2, kMinBudget);
  }

  // The sprint was counted once, and is to count once for each whole pass.
  const Entry* end = sprint_.journal_end;
  for (const Entry* entry = logs_->journal.data(); entry != end;) {
    const auto stretch = std::bit_cast<Stretch>(entry->value);
    code_->run_counts().add(operations_[stretch.pc]->site, stretch.instructions, passes - 1);
    entry += stretch.entries;
  }
  return_to_checkpoint();
  repeat_until(next);
  while (end != sprint_.journal_end) undo(*--end);
}

/// Moves the checkpoint on by the passes that end before `next`, and gives their number.
uint32_t Lane::pass_wait_loop(Lap next) {
  const uint32_t turns = sprint_.clock.lap() - checkpoint_.clock.lap();
  const uint32_t passes = (next - checkpoint_.clock.lap()) / turns;
  checkpoint_.clock.advance(passes * turns);
  checkpoint_.wasted.replays += passes * (sprint_.wasted.replays - checkpoint_.wasted.replays);
  checkpoint_.wasted.spins += passes * (sprint_.wasted.spins - checkpoint_.wasted.spins);
  return passes;
}

void Lane::return_to_checkpoint() {
  Tasklet& state = tasklet();
  std::memcpy(&state.registers, &checkpoint_.registers, sizeof checkpoint_.registers);
  state.zero_flag = checkpoint_.zero_flag;
  state.carry_flag = checkpoint_.carry_flag;
  state.just_written = checkpoint_.just_written;
  sprint_.clock = checkpoint_.clock;
  sprint_.wasted = checkpoint_.wasted;
  sprint_.next_record = checkpoint_.next_record;
  sprint_.journal_end = logs_->journal.data();
}

/// The first instruction that it does not repeat becomes the event.
void Lane::repeat_until(Lap next) {
  sprint_.mode = Sprint::Mode::Repeat;
  for (uint32_t left = 0;; --left, ++event_) {
    if (left == 0) {
      const auto stretch = std::bit_cast<Stretch>(sprint_.journal_end++->value);
      event_ = operations_[stretch.pc];
      left = stretch.instructions;
    }
    if (await_event() >= next) break;
    event_->ahead(*event_, sprint_);
    count_turns(event_replays_, event_->spins);
  }
  sprint_.mode = Sprint::Mode::Ahead;
}

inline void Lane::undo(Entry entry) {
  if (entry.tag == Entry::kRelease) [[unlikely]] {
    sprint_.locks[entry.value] = true;
    sprint_.lock_users[entry.value].release = {};
    return;
  }
  // Writing every entry somewhere is quicker than a branch.
  char* cell =
      entry.tag == Entry::kRead ? nowhere_.data() : sprint_.wram + entry.tag - Entry::kWritten;
  std::memcpy(cell, &entry.value, kCellBytes);
}

}  // namespace pimgc::dpu::fast
