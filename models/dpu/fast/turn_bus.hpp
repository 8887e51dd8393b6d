// What an instruction reaches in its own turn.
#pragma once

#include <cstdint>
#include <utility>

#include "models/dpu/fast/attempt.hpp"
#include "models/dpu/fast/scheduler.hpp"
#include "models/dpu/transfer.hpp"

namespace pimgc::dpu::fast {

/// Gives the cycle at which the tasklet is ready again, or 0 if the DMA would fault. It must be
/// aligned.
inline Cycles start_transfer(const Transfer& transfer, const Operation& operation, Lane& lane,
                             Scheduler& scheduler) {
  Core& core = scheduler.core();
  // Sizes of memories are aligned too, so the last 8 bytes lie within one if they start there.
  const uint64_t last = transfer.bytes - kDmaAlignment;
  if (transfer.wram_address + last >= core.wram.size() ||
      transfer.mram_address + last >= core.mram.size()) [[unlikely]] {
    return 0;
  }
  if (scheduler.has_rivals()) {
    scheduler.make_way(lane, transfer.wram_address, transfer.bytes,
                       transfer.direction == Direction::Read ? Access::Write : Access::Read);
  }
  scheduler.on_transfer();
  const Cycles ready_at =
      request_transfer(core, lane.dma_counts(operation), operation.site, scheduler.now(), transfer);
  // This comes last, since the compiler must assume that it changes any of the engine's variables.
  move_bytes(core.mram, lane.sprint().wram, transfer);
  return ready_at;
}

[[gnu::noinline, gnu::flatten]] inline Cycles start_any_transfer(Transfer transfer,
                                                                 const Operation& operation,
                                                                 Lane& lane, Scheduler& scheduler) {
  if (scheduler.core().truncates_dma_addresses) drop_low_address_bits(transfer);
  if ((transfer.wram_address | transfer.mram_address) % kDmaAlignment != 0) return 0;
  return start_transfer(transfer, operation, lane, scheduler);
}

struct TurnBus : DecliningBus {
  template <class T>
  T load(uint32_t address) {
    if (!lane.sprint().in_wram(address, sizeof(T))) return decline<T>();
    scheduler.make_way(lane, address, sizeof(T), Access::Read);
    return lane.sprint().read<T>(address);
  }

  template <class T>
  void store(uint32_t address, T value) {
    if (!lane.sprint().in_wram(address, sizeof(T))) return decline();
    scheduler.make_way(lane, address, sizeof(T), Access::Write);
    lane.sprint().write(address, value);
  }

  void transfer(const Transfer& transfer) {
    const auto [direction, wram, mram, bytes] = transfer;
    // Most DMAs are aligned and of the least size, so the compiler is given that case on its own.
    if (bytes == kDmaAlignment && (wram | mram) % kDmaAlignment == 0) [[likely]] {
      ready_at = start_transfer({direction, wram, mram / 8 * 8, 8}, operation, lane, scheduler);
    } else {
      ready_at = start_any_transfer(transfer, operation, lane, scheduler);
    }
    if (ready_at == 0) decline();
  }

  bool set_lock(uint32_t bit, bool value) {
    Core& core = scheduler.core();
    if (bit >= core.machine.lock_bits) return decline<bool>();
    lock = &scheduler.users_of_lock(bit);
    is_release_ahead = scheduler.is_release_ahead(*lock);
    if (value) {
      // A bit that a sprint has cleared stays clear.
      const bool was_set = std::exchange(core.locks[bit], !is_release_ahead);
      return waited = was_set || is_release_ahead;
    }
    if (is_release_ahead) scheduler.rewind(lock->release.tasklet());
    const bool was_set = std::exchange(core.locks[bit], false);
    if (lock->waiters != 0) scheduler.pass_lock_on(*lock, {scheduler.lap_of(lane), lane.id()});
    return was_set;
  }

  bool wake(uint32_t id, bool from_start) {
    Core& core = scheduler.core();
    if (id >= core.machine.tasklets) return decline<bool>();
    Tasklet& woken = core.tasklets[id];
    if (woken.running) {
      waited = !from_start;
      return true;
    }
    if (from_start) woken.pc = 0;
    if (woken.pc >= core.iram.size()) return decline<bool>();
    core.wake(woken, scheduler.now());
    scheduler.pick_up(woken);
    return false;
  }

  static void stop() {}

  uint32_t read_counter(uint32_t configuration) {
    Core& core = scheduler.core();
    // Only the reference engine knows at once how many instructions have issued.
    if (core.counter.needs_instructions(configuration)) return decline<uint32_t>();
    return core.counter.read({.cycles = scheduler.now()}, configuration) /
           core.machine.counter_step;
  }

  const Operation& operation;
  Lane& lane;
  Scheduler& scheduler;

  // These say what the instruction did.
  Cycles ready_at = 0;  ///< After a DMA.
  LockUsers* lock = nullptr;
  bool is_release_ahead = false;
  bool waited = false;
};

}  // namespace pimgc::dpu::fast
