// A lane is rewound by returning to its checkpoint, repeating the instructions that have issued
// with the values in its journal, and undoing what the others did to WRAM and to locks.
#include <algorithm>
#include <bit>
#include <cstring>
#include <span>
#include <utility>

#include "models/dpu/fast/lane.hpp"

namespace pimgc::dpu::fast {

Lap Lane::rewind(Lap next) {
  end_spin(next);
  if (is_polling_ || next < sprint_.clock.lap()) {
    rewind_sprint(next);
    await_event();
  }
  tasklet().wasted_turns = next - sprint_.clock.lap();
  return sprint_.clock.lap() + event_replays_;
}

void Lane::rewind_sprint(Lap next) {
  uint32_t passes = 0;
  if (std::exchange(is_polling_, false)) {
    passes = pass_wait_loop(next);
  } else {
    budget_ = std::max(budget_ / 2, kMinBudget);
  }

  std::array<Step, kMostInstructions + 1> steps;
  std::array<Step, kMostInstructions + 1> changes;
  Step* last_step = steps.data();
  Step* last_change = changes.data();
  steps[0] = {};
  for (JournalWord* entry = logs_->journal.data(); entry != sprint_.journal_end;) {
    const auto stretch = std::bit_cast<Stretch>(*entry++);
    for (const Operation& operation : std::span(&(*code_)[stretch.pc], stretch.instructions)) {
      // The sprint was counted once, and is to count once for each whole pass.
      sprint_.executed[operation.site] += uint64_t{passes} - 1;
      *last_step++ = *last_change = {&operation, entry};
      last_change += operation.is_undoable ? 1 : 0;
      entry += operation.journal_words;
    }
  }

  const JournalWord* first_undone = repeat_until(next, steps.data());
  while (last_change != changes.data() && (--last_change)->entry >= first_undone) undo(*last_change);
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

/// Gives the entry of the first step that it does not repeat, which becomes the event.
const JournalWord* Lane::repeat_until(Lap next, const Step* step) {
  Tasklet& state = tasklet();
  std::ranges::copy(checkpoint_.registers, state.registers.begin());
  state.zero_flag = checkpoint_.zero_flag;
  state.carry_flag = checkpoint_.carry_flag;
  state.just_written = checkpoint_.just_written;
  sprint_.clock = checkpoint_.clock;
  sprint_.wasted = checkpoint_.wasted;
  sprint_.next_record = checkpoint_.next_record;

  sprint_.mode = Sprint::Mode::Repeat;
  for (;; ++step) {
    event_ = step->operation;
    if (await_event() >= next) break;
    sprint_.journal_end = step->entry;
    event_->ahead(*event_, sprint_);
    count_turns(event_replays_, event_->spins);
  }
  sprint_.mode = Sprint::Mode::Ahead;
  return step->entry;
}

void Lane::undo(Step step) {
  const JournalWord target = *step.entry;
  const isa::Op op = step.operation->shape.op;
  if (op == isa::Op::Release) {
    sprint_.locks[target] = true;
    sprint_.lock_users[target].release = {};
  } else {
    std::memcpy(sprint_.wram + target, step.entry + 1, access_bytes(op));
  }
}

}  // namespace pimgc::dpu::fast
