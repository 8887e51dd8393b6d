#include "models/dpu/fast/turn.hpp"

#include <algorithm>
#include <type_traits>
#include <utility>

#include "models/dpu/fast/attempt.hpp"
#include "models/dpu/fast/scheduler.hpp"
#include "models/dpu/transfer.hpp"

namespace pimgc::dpu::fast {
namespace {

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
  scheduler.make_way(lane, transfer.wram_address, transfer.bytes,
                     transfer.direction == Direction::Read ? Access::Write : Access::Read);
  const Cycles now = scheduler.now();
  if (now >= core.dma_wait_until) [[unlikely]] {
    scheduler.open_dma_wait();
  }
  const Cycles ready_at =
      request_transfer(core, lane.dma_counts(operation), operation.site, now, transfer);
  // This comes last, since the compiler must assume that it changes any of the engine's variables.
  move_bytes(core.mram, lane.sprint().wram, transfer);
  return ready_at;
}

[[gnu::noinline, gnu::flatten]] Cycles start_any_transfer(Transfer transfer,
                                                          const Operation& operation, Lane& lane,
                                                          Scheduler& scheduler) {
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
    // A sprint has cleared the bit, which must stay so.
    if (value) return waited = std::exchange(core.locks[bit], !is_release_ahead) | is_release_ahead;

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

  Cycles ready_at = 0;
  LockUsers* lock = nullptr;
  bool is_release_ahead = false;
  bool waited = false;
};

constexpr bool may_be_in_wait_loop(isa::Op op) {
  return !needs_turn(op) && op != isa::Op::Release && (is_load(op) || !accesses_wram(op));
}

/// Runs the lane's event, and counts it. False if it declines.
bool issue(const auto& shape, TurnBus& bus) {
  const Operation& operation = bus.operation;
  Lane& lane = bus.lane;
  if (shape.op == isa::Op::Acquire) lane.end_spin(bus.scheduler.lap_of(lane));
  if (shape.has_actions) lane.hand_in_records();
  const uint32_t next = attempt(shape, operation, lane.sprint(), bus);
  if (bus.declined) return false;
  lane.pass_event(next, operation.spins || bus.waited);
  if (bus.waited) ++bus.scheduler.core().counters.waits[operation.site].failures;
  return true;
}

template <class ShapeType>
[[gnu::flatten]] bool run_in_turn(const Operation& operation, Lane& lane, Scheduler& scheduler) {
  const ShapeType shape(operation.shape);
  TurnBus bus{{}, operation, lane, scheduler};
  if (!issue(shape, bus)) return false;

  if (shape.op == isa::Op::Stop) return scheduler.stop(lane);
  if (is_transfer(shape.op)) {
    scheduler.sleep_until(lane, bus.ready_at);
  } else if (shape.op == isa::Op::Acquire && bus.waited && &lane.event() == &operation &&
             !shape.has_actions && !operation.conflicts_after(operation.writes)) {
    scheduler.go_on(lane, lane.spin(*bus.lock));
    if (bus.is_release_ahead) scheduler.pass_lock_on(*bus.lock, bus.lock->release);
  } else if (may_be_in_wait_loop(shape.op) &&
             ((operation.spins && is_load(shape.op)) || lane.seems_to_wait())) {
    scheduler.go_on(lane, lane.poll());
  } else {
    scheduler.go_on(lane, lane.run_ahead());
  }
  return true;
}

/// For an operation that shares nothing and cannot decline. It is an event only at the end of a
/// budget, or after a rewind.
[[gnu::flatten]] bool start_sprint(const Operation& /*operation*/, Lane& lane,
                                   Scheduler& scheduler) {
  lane.put_event_in_sprint();
  scheduler.go_on(lane, lane.seems_to_wait() ? lane.poll() : lane.run_ahead());
  return true;
}

using Read = FixedShape<kTransferShape.with(isa::Op::Ldma)>;
using Write = FixedShape<kTransferShape.with(isa::Op::Sdma)>;
using Acquire = FixedShape<kLockShape.with(isa::Op::Acquire)>;

/// Other instructions are events only at the end of a budget, or after a rewind.
template <class ShapeType>
concept OftenInTurn =
    std::bool_constant<accesses_wram(ShapeType::op) || needs_turn(ShapeType::op) ||
                       ShapeType::op == isa::Op::Release>::value;

}  // namespace

bool take_turn(Lane& lane, Scheduler& scheduler) {
  const Operation& operation = lane.event();
  // Nine in ten events are one of these, and a direct call can be inlined.
  if (operation.in_turn == run_in_turn<Read>) return run_in_turn<Read>(operation, lane, scheduler);
  if (operation.in_turn == run_in_turn<Acquire>) {
    return run_in_turn<Acquire>(operation, lane, scheduler);
  }
  if (operation.in_turn == run_in_turn<Write>)
    return run_in_turn<Write>(operation, lane, scheduler);
  return operation.in_turn(operation, lane, scheduler);
}

Cycles try_transfer(Lane& lane, Scheduler& scheduler) {
  const Operation& operation = lane.event();
  TurnBus bus{{}, operation, lane, scheduler};
  if (operation.in_turn == run_in_turn<Read>) {
    issue(Read(operation.shape), bus);
  } else if (operation.in_turn == run_in_turn<Write>) {
    issue(Write(operation.shape), bus);
  }
  return bus.ready_at;
}

bool take_observed_turn(const Operation& operation, Lane& lane, Scheduler& scheduler) {
  Core& core = scheduler.core();
  Observer& observer = scheduler.observer();
  const std::vector<const Mark*>& marks = core.iram[operation.pc].actions->observed;
  const auto needs_whole_state = [&](const Mark* mark) {
    return observer.needs_whole_state(*mark);
  };
  if (std::ranges::any_of(marks, needs_whole_state)) return false;
  Tasklet& shown = core.tasklets[lane.id()];
  shown.registers = lane.tasklet().registers;
  shown.pc = operation.pc;
  core.now = scheduler.now();
  const auto observe = [&] {
    for (const Mark* mark : marks) observer.on_mark(lane.id(), *mark);
  };
  if (operation.shape.op == isa::Op::Stop) {
    lane.hand_in_records();
    if (!passes_checks(operation, lane.sprint())) return false;
    observe();
    return run_in_turn<Shape>(operation, lane, scheduler);
  }
  // Any other instruction goes first, since it may decline. It changes nothing that the observer
  // reads.
  if (!run_in_turn<Shape>(operation, lane, scheduler)) return false;
  observe();
  return true;
}

TurnHandler turn_handler(const Shape& shape) {
  if (shape.op <= isa::Op::Swapd && !shape.checks_stack && !shape.has_actions) return start_sprint;
  return handler_for(shape, []<class ShapeType> {
    return &run_in_turn<std::conditional_t<OftenInTurn<ShapeType>, ShapeType, Shape>>;
  });
}

}  // namespace pimgc::dpu::fast
