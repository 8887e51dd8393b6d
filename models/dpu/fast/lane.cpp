#include "models/dpu/fast/lane.hpp"

#include <algorithm>
#include <cstring>
#include <span>
#include <utility>

namespace pimgc::dpu::fast {

Lane::Lane(Core& core, Code& code, Claims& claims, LockUsers* lock_users, uint32_t id)
    : sprint_{.self = 1U << id,
              .wram = core.wram.data(),
              .last_uses = claims.last_uses(),
              .locks = core.locks.data(),
              .lock_users = lock_users,
              .lowest_stack_pointer = static_cast<int32_t>(core.stacks[id].lowest_pointer()),
              .executed = core.counters.executed.data(),
              .claims = &claims,
              .lock_bits = static_cast<uint32_t>(core.machine.lock_bits),
              .wram_bytes = static_cast<uint32_t>(core.wram.size())},
      replay_turns_(core.machine.pipeline.replay_cycles),
      id_(id),
      operations_(code.by_pc()),
      code_(&code),
      dma_counts_(core.counters.dma[id].data()),
      core_(&core) {}

[[gnu::noinline]] void Lane::pick_up() {
  if (logs_ == nullptr) {
    logs_ = std::make_unique_for_overwrite<Logs>();
    sprint_.shared_reads = sprint_.claims->shared_reads_of(id_);
    sprint_.next_record = logs_->records.data();
    sprint_.records_end = sprint_.next_record + logs_->records.size();
  }
  sprint_.tasklet = core_->tasklets[id_];
  sprint_.code_size = core_->iram.size();
  event_ = operations_[tasklet().pc];
}

[[gnu::noinline]] void Lane::hand_back() {
  hand_in_records();
  Tasklet& stale = core_->tasklets[id_];
  SlotCycles& slots = core_->counters.slots;
  // Replays are counted when their instruction issues, which may be in another run.
  const auto [replays, spins] = std::exchange(sprint_.wasted, {});
  slots.replay += replays + tasklet().wasted_turns - stale.wasted_turns;
  slots.spin += spins;
  tasklet().pc = event_->pc;
  stale = tasklet();
}

[[gnu::noinline]] void Lane::hand_in_records() {
  std::vector<Record>& kept = core_->records[id_];
  kept.insert(kept.end(), logs_->records.data(), sprint_.next_record);
  sprint_.next_record = logs_->records.data();
}

inline void Lane::begin_sprint() {
  const Tasklet& state = tasklet();
  std::memcpy(&checkpoint_.registers, &state.registers, sizeof checkpoint_.registers);
  checkpoint_.zero_flag = state.zero_flag;
  checkpoint_.carry_flag = state.carry_flag;
  checkpoint_.just_written = state.just_written;
  checkpoint_.clock = sprint_.clock;
  checkpoint_.wasted = sprint_.wasted;
  checkpoint_.next_record = sprint_.next_record;
  sprint_.journal_end = logs_->journal.data();
  sprint_.limit = sprint_.clock.after(budget_);
  // Its first turn is at most a lap away, so the lap before the last has ended.
  sprint_.settled = Stamp::last_of(sprint_.clock.lap() - 2);
}

inline bool Lane::advance() {
  const Operation& operation = *event_;
  const uint32_t replays = replays_of(operation, tasklet().just_written);
  const Stamp first_turn = sprint_.clock;
  Entry* stretch = sprint_.journal_end++;
  sprint_.clock.advance(replays);
  const uint32_t next = operation.ahead(operation, sprint_);
  sprint_.clock = first_turn;
  if (next == kDeclined) {
    sprint_.journal_end = stretch;
    return false;
  }
  const auto entries = static_cast<uint8_t>(sprint_.journal_end - stretch);
  *stretch = Entry::of({static_cast<uint16_t>(operation.pc), 1, entries});
  count_turns(replays, operation.spins);
  event_ = operations_[next];
  return true;
}

Lap Lane::run_ahead() {
  if (!event_->ends_sprint) {
    begin_sprint();
    const auto [next, is_declined] = code_->run_compiled(sprint_, *event_);
    event_ = next;
    if (!event_->ends_sprint && !is_declined) [[unlikely]] {
      continue_sprint();
    }
  }
  return await_event();
}

[[gnu::noinline]] void Lane::continue_sprint() {
  while (sprint_.clock < sprint_.limit) {
    if (!code_->warm(*event_) && !advance()) return;
    const auto [next, is_declined] = code_->run_compiled(sprint_, *event_);
    event_ = next;
    if (event_->ends_sprint || is_declined) return;
  }
  budget_ = std::min(2 * budget_, kMaxBudget);
}

Lap Lane::resume(Lap lap) {
  const uint32_t wasted = std::exchange(tasklet().wasted_turns, 0);
  sprint_.clock = {lap - wasted, id_};
  // An `ldmai` may since have replaced the instruction by one that has no conflict.
  event_replays_ = std::max(wasted, replays_of(*event_, tasklet().just_written));
  return sprint_.clock.lap() + event_replays_;
}

[[gnu::noinline]] Lap Lane::poll() {
  const Operation* first = event_;
  std::array<uint32_t, entries_of(isa::Op::Ld) * kLongestWaitLoop> cells;
  begin_sprint();
  sprint_.mode = Sprint::Mode::Poll;
  sprint_.next_polled = cells.data();
  bool has_looped = false;
  for (uint32_t left = kLongestWaitLoop; left > 0 && !has_looped && advance(); --left) {
    has_looped = event_ == first;
  }
  sprint_.mode = Sprint::Mode::Ahead;

  const Tasklet& state = tasklet();
  is_polling_ = has_looped && seems_to_wait() && state.zero_flag == checkpoint_.zero_flag &&
                state.carry_flag == checkpoint_.carry_flag &&
                state.just_written == checkpoint_.just_written &&
                sprint_.next_record == checkpoint_.next_record;
  if (!is_polling_) {
    // A pass that changed something ends here, so that the next is tried too.
    if (!has_looped && !event_->ends_sprint) continue_sprint();
    return await_event();
  }
  for (const uint32_t cell : std::span(cells.data(), sprint_.next_polled)) {
    sprint_.claims->keep_reading(cell, id_);
  }
  return kEndOfWait;
}

bool Lane::seems_to_wait() const {
  uint32_t changes = 0;
  for (uint32_t i = 0; i < isa::kWorkRegisters; ++i) {
    changes |= checkpoint_.registers[i] ^ sprint_.tasklet.registers[i];
  }
  return changes == 0;
}

Lap Lane::spin(LockUsers& lock) {
  lock.waiters |= self();
  awaited_lock_ = &lock;
  event_replays_ = 0;
  return kEndOfWait;
}

void Lane::end_spin(Lap next) {
  if (awaited_lock_ == nullptr) return;
  std::exchange(awaited_lock_, nullptr)->waiters &= ~self();
  const uint32_t failures = next - sprint_.clock.lap();
  sprint_.clock.advance(failures);
  sprint_.wasted.spins += failures;
  sprint_.executed[event_->site] += failures;
  core_->counters.waits[event_->site].failures += failures;
}

}  // namespace pimgc::dpu::fast
