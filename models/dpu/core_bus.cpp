#include "models/dpu/core_bus.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "models/dpu/transfer.hpp"
#include "models/isa/form.hpp"

namespace pimgc::dpu {
namespace {

/// The codes of the SDK's runtime, which ours shares.
std::string_view fault_meaning(int32_t code) {
  switch (code) {
    case 0: return " (breakpoint)";
    case 1: return " (WRAM heap full)";
    case 2: return " (division by zero)";
    case 3: return " (assertion failed)";
    case 4: return " (halt or trap)";
    case 5: return " (printf overflow)";
    case 8: return " (unaligned MRAM access)";
    default: return "";
  }
}

}  // namespace

void CoreBus::transfer(Transfer transfer) {
  auto& [direction, wram_address, mram_address, bytes] = transfer;
  if (core_.machine.dma.misaligned == Misaligned::Truncate) {
    wram_address -= wram_address % kDmaAlignment;
    mram_address -= mram_address % kDmaAlignment;
  } else if ((wram_address | mram_address) % kDmaAlignment != 0) {
    fail(
        fmt::format("misaligned DMA between WRAM {:#x} and MRAM {:#x}; "
                    "machine.dma.misaligned=truncate allows it",
                    wram_address, mram_address));
  }
  check_access(core_.wram, wram_address, bytes, kDmaAlignment);
  check_access(core_.mram, mram_address, bytes, kDmaAlignment);
  DmaCounts& counts = core_.counters.dma[tasklet_.id()][core_.iram[pc_].dma_cause];
  tasklet_.ready_at = std::max(tasklet_.ready_at, run_transfer(core_, counts, slot_, transfer));
}

bool CoreBus::set_lock(uint32_t bit, bool value) {
  if (bit >= core_.machine.lock_bits) {
    fail(fmt::format("lock bit {} does not exist; there are {}", bit, core_.machine.lock_bits));
  }
  return exchange_lock(core_.locks[bit], value);
}

bool CoreBus::wake(uint32_t id, bool from_start) {
  if (id >= core_.machine.tasklets) {
    fail(fmt::format("tasklet {} does not exist; there are {}", id, core_.machine.tasklets));
  }
  Tasklet& woken = core_.tasklets[id];
  if (woken.running) return true;
  if (from_start) woken.pc = 0;
  if (woken.pc >= core_.iram.size()) {
    fail(fmt::format("tasklet {} would resume at {:#x}, outside the program", id, woken.pc));
  }
  woken.running = true;
  woken.ready_at = std::max(woken.ready_at, slot_ + core_.machine.pipeline.wake_cycles);
  core_.queue.push(woken);
  return false;
}

uint32_t CoreBus::read_counter(uint32_t configuration) {
  const uint64_t value = core_.counter.read(core_.counters.slots, configuration);
  return static_cast<uint32_t>(value / core_.machine.counter_step);
}

void CoreBus::refuse(const isa::Instruction& instruction) const {
  if (instruction.op == isa::Op::Illegal) fail("illegal instruction");
  if (instruction.op == isa::Op::Undocumented) {
    fail(fmt::format("no open source says what '{}' does, so it is not simulated",
                     isa::form_of(core_.program.code[pc_])->mnemonic));
  }
  fail(fmt::format("fault {}{}", instruction.immediate, fault_meaning(instruction.immediate)));
}

void CoreBus::check_stack() const {
  const Stack& stack = core_.stacks[tasklet_.id()];
  const auto pointer = static_cast<int32_t>(tasklet_.registers[isa::kStackPointer]);
  if (pointer < int64_t{stack.lowest_pointer()}) {
    fail(fmt::format("{}: this tasklet has {} bytes", Stack::kOverflow, stack.bytes));
  }
}

void CoreBus::fail_access(const Memory& memory, uint32_t address, uint32_t bytes,
                          uint32_t alignment) const {
  fail(fmt::format("{} {} access of {} bytes at {:#x}",
                   address % alignment != 0 ? "misaligned" : "out-of-range", memory.name(), bytes,
                   address));
}

void CoreBus::fail_pc() const {
  fail(fmt::format("control reached {:#x}, outside the program", tasklet_.pc));
}

}  // namespace pimgc::dpu
