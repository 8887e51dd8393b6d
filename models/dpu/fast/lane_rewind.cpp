// A lane is rewound by returning to its checkpoint, repeating the instructions that have issued
// with the values in its journal, and undoing what the others did outside the tasklet.
#include <algorithm>
#include <bit>
#include <cstring>
#include <span>
#include <utility>

#include "models/dpu/fast/attempt.hpp"
#include "models/dpu/fast/lane.hpp"

namespace pimgc::dpu::fast {
namespace {

/// Gives an instruction what it got in the sprint, and lets it change nothing a second time.
struct JournalBus : DecliningBus {
  template <class T>
  T load(uint32_t /*address*/) const {
    T value;
    std::memcpy(&value, entry, sizeof value);
    return value;
  }
  static void store(uint32_t /*address*/, auto /*value*/) {}
  static bool set_lock(uint32_t /*bit*/, bool /*value*/) { return true; }

  const JournalWord* entry;
};

/// One instruction of a sprint.
struct Step {
  const Operation* operation;
  const JournalWord* entry;
};

void repeat(Step step, Tasklet& tasklet) {
  const Operation& operation = *step.operation;
  JournalBus bus{{}, step.entry};
  tasklet.pc = operation.pc;
  execute(operation.instruction, tasklet, bus);
  tasklet.just_written = operation.writes;
}

}  // namespace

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
  Lap lap = checkpoint_.clock.lap();
  uint32_t passes = 0;
  if (std::exchange(is_polling_, false)) {
    const uint32_t turns_of_pass = sprint_.clock.lap() - lap;
    passes = (next - lap) / turns_of_pass;
    lap += passes * turns_of_pass;
  } else {
    budget_ = std::max(budget_ / 2, kMinBudget);
  }
  return_to_checkpoint();
  sprint_.clock = {lap, id_};

  std::array<Step, kMostInstructions> too_early;
  size_t count = 0;
  isa::RegisterSet just_written = checkpoint_.just_written;
  for (const JournalWord* entry = logs_->journal.data(); entry != sprint_.journal_end;) {
    const auto stretch = std::bit_cast<Stretch>(*entry++);
    for (const Operation& operation : std::span(&(*code_)[stretch.pc], stretch.instructions)) {
      const uint32_t replays = replays_of(operation, std::exchange(just_written, operation.writes));
      lap += replays + 1;
      const bool has_issued = lap <= next;
      if (has_issued) {
        repeat({&operation, entry}, tasklet());
        sprint_.clock = {lap, id_};
      } else {
        too_early[count++] = {&operation, entry};
      }
      // The sprint counted it once.
      const int64_t more_runs = int64_t{passes} - (has_issued ? 0 : 1);
      sprint_.executed[operation.site] += more_runs;
      sprint_.replays += more_runs * replays;
      sprint_.spins += operation.spins ? more_runs : 0;
      entry += journal_words(operation.shape.op);
    }
  }
  while (count-- > 0) {
    event_ = too_early[count].operation;
    undo(*event_, too_early[count].entry);
  }
}

void Lane::return_to_checkpoint() {
  Tasklet& state = tasklet();
  std::ranges::copy(checkpoint_.registers, state.registers.begin());
  state.zero_flag = checkpoint_.zero_flag;
  state.carry_flag = checkpoint_.carry_flag;
  state.just_written = checkpoint_.just_written;
}

void Lane::undo(const Operation& operation, const JournalWord* entry) {
  const isa::Op op = operation.shape.op;
  sprint_.next_record -= operation.recordings;
  if (op == isa::Op::Release) {
    sprint_.locks[*entry] = true;
    sprint_.lock_users[*entry].release = {};
  } else if (accesses_wram(op) && !is_load(op)) {
    std::memcpy(sprint_.wram + *entry, entry + 1, access_bytes(op));
  }
}

}  // namespace pimgc::dpu::fast
