#include "models/dpu/fast/turn.hpp"

#include <algorithm>
#include <type_traits>

#include "models/dpu/fast/turn_bus.hpp"

namespace pimgc::dpu::fast {
namespace {

/// A wait loop only reads and computes.
constexpr bool may_be_in_wait_loop(isa::Op op) {
  return is_load(op) || (!needs_turn(op) && entries_of(op) == 0);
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

/// Whether an instruction that has just run will run again in each turn, and do nothing else.
bool only_repeats(const auto& shape, const Operation& operation, const Lane& lane) {
  return &lane.event() == &operation && !shape.has_actions &&
         !operation.conflicts_after(operation.writes);
}

template <class ShapeType>
[[gnu::flatten]] bool run_in_turn(const Operation& operation, Lane& lane, Scheduler& scheduler) {
  const ShapeType shape(operation.shape);
  TurnBus bus{{}, operation, lane, scheduler};
  if (!issue(shape, bus)) return false;

  if (shape.op == isa::Op::Stop) return scheduler.stop(lane);
  if (is_transfer(shape.op)) {
    scheduler.sleep_until(lane, bus.ready_at);
  } else if (shape.op == isa::Op::Acquire && bus.waited && only_repeats(shape, operation, lane)) {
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

/// The others share one handler.
template <class ShapeType>
concept OftenInTurn =
    std::bool_constant<accesses_wram(ShapeType::op) || needs_turn(ShapeType::op) ||
                       ShapeType::op == isa::Op::Release>::value;

}  // namespace

bool take_turn(Lane& lane, Scheduler& scheduler) {
  const Operation& operation = lane.event();
  const TurnHandler handler = operation.in_turn;
  // Most events are one of these, and a direct call can be inlined.
  if (handler == run_in_turn<Read>) return run_in_turn<Read>(operation, lane, scheduler);
  if (handler == run_in_turn<Acquire>) return run_in_turn<Acquire>(operation, lane, scheduler);
  if (handler == run_in_turn<Write>) return run_in_turn<Write>(operation, lane, scheduler);
  return handler(operation, lane, scheduler);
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
