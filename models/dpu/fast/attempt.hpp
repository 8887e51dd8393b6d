// Handlers never fault. They decline an instruction before it changes anything, and the reference
// engine then runs it.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>

#include "models/dpu/execute.hpp"
#include "models/dpu/fast/operation.hpp"

namespace pimgc::dpu::fast {

/// What one tasklet may reach without a fault.
struct Bounds {
  Bounds(Core& core, std::span<const Operation> operations, uint32_t tasklet)
      : code(operations),
        wram(core.wram.data(), core.wram.size()),
        locks(core.locks.data(), core.machine.lock_bits),
        lowest_stack_pointer(core.stacks[tasklet].lowest_pointer()) {}

  /// WRAM's size is a multiple of 8, so an aligned access cannot straddle its end.
  bool in_wram(uint32_t address, uint32_t bytes) const {
    return address % bytes == 0 && address < wram.size();
  }

  template <class T>
  T read(uint32_t address) const {
    T value;
    std::memcpy(&value, wram.data() + address, sizeof value);
    return value;
  }
  template <class T>
  void write(uint32_t address, T value) const {
    std::memcpy(wram.data() + address, &value, sizeof value);
  }

  std::span<const Operation> code;
  std::span<char> wram;
  std::span<Lock> locks;
  int64_t lowest_stack_pointer;
};

/// A Bus that declines everything. Each way of running hides the operations that it can do.
struct DecliningBus {
  template <class T = void>
  T decline() {
    declined = true;
    return T();
  }

  template <class T>
  T load(uint32_t /*address*/) {
    return decline<T>();
  }
  void store(uint32_t /*address*/, auto /*value*/) { decline(); }
  void transfer(const Transfer& /*transfer*/) { decline(); }
  bool set_lock(uint32_t /*bit*/, bool /*value*/) { return decline<bool>(); }
  bool wake(uint32_t /*id*/, bool /*from_start*/) { return decline<bool>(); }
  void stop() { decline(); }
  uint32_t read_counter(uint32_t /*configuration*/) { return decline<uint32_t>(); }
  void refuse(const isa::Instruction& /*instruction*/) { decline(); }

  bool declined = false;
};

/// Whether an evaluated instruction can be committed. Those that these checks concern, calls and
/// writes to the stack pointer, have changed nothing through the bus.
[[gnu::always_inline]] inline bool is_allowed(const auto& shape, const Effect& effect,
                                              const Bounds& bounds) {
  if (shape.op == isa::Op::Call && effect.target >= bounds.code.size()) return false;
  return !shape.checks_stack || static_cast<int32_t>(effect.first) >= bounds.lowest_stack_pointer;
}

/// Runs one operation, and gives the next. Null, with nothing changed, if it is declined.
[[gnu::always_inline]] inline const Operation* attempt(const auto& shape,
                                                       const Operation& operation, Tasklet& tasklet,
                                                       const Bounds& bounds, auto& bus) {
  auto effect = evaluate(shape, operation.instruction, operation.pc, tasklet, bus);
  if (bus.declined || !is_allowed(shape, effect, bounds)) return nullptr;
  commit(shape, operation.instruction, effect, tasklet);
  const Operation& next = effect.jumps ? bounds.code[effect.target] : (&operation)[1];
  tasklet.pc = next.pc;
  tasklet.just_written = operation.writes;
  ++*operation.executed;
  return &next;
}

}  // namespace pimgc::dpu::fast
