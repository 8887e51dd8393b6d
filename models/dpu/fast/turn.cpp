#include "models/dpu/fast/turn.hpp"

#include <type_traits>

#include "models/dpu/fast/attempt.hpp"
#include "models/dpu/fast/lane.hpp"
#include "models/dpu/fast/spins.hpp"
#include "models/dpu/transfer.hpp"

namespace pimgc::dpu::fast {
namespace {

struct TurnBus : DecliningBus {
  template <class T>
  T load(uint32_t address) {
    const Bounds& bounds = lane.bounds();
    if (!bounds.in_wram(address, sizeof(T))) return decline<T>();
    const bool is_contended = lane.make_way(address, Access::Read);
    operation.is_shared = is_contended;
    const bool keeps_address = (operation.writes >> operation.instruction.ra & 1) == 0;
    if (is_contended && keeps_address) polled_cell = &bounds.wram[address - address % kCellBytes];
    return bounds.read<T>(address);
  }

  template <class T>
  void store(uint32_t address, T value) {
    if (!lane.bounds().in_wram(address, sizeof(T))) return decline();
    operation.is_shared = lane.make_way(address, Access::Write);
    lane.bounds().write(address, value);
  }

  [[gnu::always_inline]] void transfer(const Transfer& transfer) {
    if (!is_valid(lane.core(), transfer)) return decline();
    const Access access = transfer.direction == Direction::Read ? Access::Write : Access::Read;
    lane.make_way(transfer.wram_address, access);
    if (transfer.bytes > kCellBytes) {
      lane.make_way_for_all(transfer.wram_address + kCellBytes, transfer.bytes - kCellBytes,
                            access);
    }
    transfer_ends = run_transfer(lane.core(), lane.dma_counts(operation), slot, transfer);
  }

  bool set_lock(uint32_t bit, bool value) {
    const std::span<Lock> locks = lane.bounds().locks;
    if (bit >= locks.size()) return decline<bool>();
    const bool was_set = exchange_lock(locks[bit], value);
    if (was_set == value) polled_cell = &locks[bit];
    waited = was_set && value;
    return was_set;
  }

  const Operation& operation;
  Lane& lane;
  Cycles slot;

  Cycles transfer_ends = 0;
  bool waited = false;
  /// If the instruction only read: the cell that decided its effect. Run again in the state that
  /// it left, it does the same for as long as that cell stays the same.
  const void* polled_cell = nullptr;
};

template <class ShapeType>
Cycles take_turn(const Operation& operation, Lane& lane, Cycles slot) {
  TurnBus bus{{}, operation, lane, slot};
  const Operation* next =
      attempt(ShapeType(operation.shape), operation, lane.tasklet(), lane.bounds(), bus);
  if (next == nullptr) return kDeclined;
  if (bus.waited) count_waits(lane.core(), operation.pc, 1);
  lane.run_ahead(*next);
  if (bus.polled_cell != nullptr) lane.look_for_wait_loop(operation, bus.polled_cell, bus.waited);
  return bus.transfer_ends;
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
