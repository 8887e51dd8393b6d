// What the handlers of sprints and of turns share.
#pragma once

#include <algorithm>
#include <cstdint>

#include "models/dpu/execute.hpp"
#include "models/dpu/fast/sprint.hpp"

namespace pimgc::dpu::fast {

/// A Bus that declines everything. Each way of running hides the operations that it can do.
struct DecliningBus {
  template <class T = void>
  T decline() {
    declined = true;
    return T();
  }

  void transfer(const Transfer& /*transfer*/) { decline(); }
  void load_code(const Transfer& /*transfer*/) { decline(); }
  bool set_lock(uint32_t /*bit*/, bool /*value*/) { return decline<bool>(); }
  bool wake(uint32_t /*id*/, bool /*from_start*/) { return decline<bool>(); }
  void stop() { decline(); }
  uint32_t read_counter(uint32_t /*configuration*/) { return decline<uint32_t>(); }
  void refuse(const isa::Instruction& /*instruction*/) { decline(); }

  bool declined = false;
};

/// Whether an operation's `nonzero` marks hold, and there is room for its records.
[[gnu::noinline]] inline bool passes_checks(const Operation& operation, const Sprint& sprint) {
  const auto holds = [&](const Actions::Nonzero& check) {
    return sprint.tasklet.registers[check.number] != 0;
  };
  return std::ranges::all_of(operation.actions->nonzero, holds) &&
         operation.recordings <= sprint.records_end - sprint.next_record;
}

[[gnu::noinline]] inline void record(const Operation& operation, Sprint& sprint) {
  for (uint32_t i = 0; i < operation.recordings; ++i) {
    *sprint.next_record++ = operation.actions->recordings[i].of(sprint.tasklet);
  }
}

/// Whether an evaluated instruction can be committed. Those that these checks concern, calls and
/// writes to the stack pointer, have changed nothing through the bus.
[[gnu::always_inline]] inline bool is_allowed(const auto& shape, const Effect& effect,
                                              const Sprint& sprint) {
  if (shape.op == isa::Op::Call && effect.target >= sprint.code_size) return false;
  return !shape.checks_stack || static_cast<int32_t>(effect.first) >= sprint.lowest_stack_pointer;
}

/// Runs one operation, and gives the next pc. Otherwise it gives kDeclined and sets
/// `bus.declined`, with nothing changed.
[[gnu::always_inline]] inline uint32_t attempt(const auto& shape, const Operation& operation,
                                               Sprint& sprint, auto& bus) {
  Tasklet& tasklet = sprint.tasklet;
  bus.declined = shape.has_actions && !passes_checks(operation, sprint);
  if (bus.declined) return kDeclined;
  // Not const, for GCC would then keep its flags packed in a word.
  auto effect = evaluate(shape, operation.instruction, operation.pc, tasklet, bus);
  bus.declined = bus.declined || !is_allowed(shape, effect, sprint);
  if (bus.declined) return kDeclined;
  if (shape.has_actions) record(operation, sprint);
  commit(shape, operation.instruction, effect, tasklet);
  tasklet.just_written = operation.writes;
  ++sprint.executed[operation.site];
  return effect.jumps ? effect.target : operation.pc + 1;
}

}  // namespace pimgc::dpu::fast
