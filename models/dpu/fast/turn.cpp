#include "models/dpu/fast/turn.hpp"

#include <type_traits>

#include "models/dpu/core_bus.hpp"
#include "models/dpu/fast/attempt.hpp"
#include "models/dpu/fast/lanes.hpp"
#include "models/dpu/transfer.hpp"

namespace pimgc::dpu::fast {
namespace {

struct TurnBus : DecliningBus {
  template <class T>
  T load(uint32_t address) {
    if (!bounds.in_wram(address, sizeof(T))) return decline<T>();
    const bool is_contended = turn.lanes.make_way(turn.lane, address, Access::Read);
    operation.is_shared = is_contended;
    const bool keeps_address = (operation.writes >> operation.instruction.ra & 1) == 0;
    if (is_contended && keeps_address) {
      turn.polled_cell = &bounds.wram[address - address % kCellBytes];
    }
    return bounds.read<T>(address);
  }

  template <class T>
  void store(uint32_t address, T value) {
    if (!bounds.in_wram(address, sizeof(T))) return decline();
    operation.is_shared = turn.lanes.make_way(turn.lane, address, Access::Write);
    bounds.write(address, value);
  }

  [[gnu::always_inline]] void transfer(Direction direction, uint32_t wram_address,
                                       uint32_t mram_address, uint32_t bytes) {
    Core& core = turn.core;
    if (!is_valid_access(core.wram, wram_address, bytes, kDmaAlignment) ||
        !is_valid_access(core.mram, mram_address, bytes, kDmaAlignment)) {
      return decline();
    }
    const Access access = direction == Direction::Read ? Access::Write : Access::Read;
    for (uint32_t offset = 0; offset < bytes; offset += kCellBytes) {
      turn.lanes.make_way(turn.lane, wram_address + offset, access);
    }
    turn.transfer_ends = run_transfer(core, turn.lane.tasklet(), turn.last_slot,
                                      {direction, wram_address, mram_address, bytes});
  }

  bool set_lock(uint32_t bit, bool value) {
    if (bit >= bounds.locks.size()) return decline<bool>();
    const bool was_set = exchange_lock(bounds.locks[bit], value);
    if (was_set == value) turn.polled_cell = &bounds.locks[bit];
    return was_set;
  }

  Turn& turn;
  const Operation& operation;
  const Bounds& bounds;
};

template <class ShapeType>
bool take_turn(const Operation& operation, Tasklet& tasklet, Turn& turn) {
  const ShapeType shape(operation.shape);
  TurnBus bus{{}, turn, operation, turn.lane.bounds()};
  const Effect effect = evaluate(shape, operation.instruction, operation.pc, tasklet, bus);
  if (bus.declined || !is_allowed(shape, effect, bus.bounds)) return false;
  commit(shape, operation.instruction, effect, tasklet);
  tasklet.pc = effect.jumps ? effect.target : operation.pc + 1;
  tasklet.just_written = operation.writes;
  ++*operation.executed;
  turn.waited = effect.waited;
  return true;
}

/// Other instructions come in turn only when a burst has used up its budget.
template <class ShapeType>
concept OftenInTurn =
    std::bool_constant<accesses_wram(ShapeType::op) || is_transfer(ShapeType::op) ||
                       is_locking(ShapeType::op)>::value;

}  // namespace

TurnHandler handler_in_turn(const Shape& shape) {
  return handler_for(shape, []<class ShapeType> {
    return &take_turn<std::conditional_t<OftenInTurn<ShapeType>, ShapeType, Shape>>;
  });
}

}  // namespace pimgc::dpu::fast
