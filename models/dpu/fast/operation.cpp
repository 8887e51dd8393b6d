#include "models/dpu/fast/operation.hpp"

#include "models/dpu/fast/burst.hpp"
#include "models/dpu/fast/turn.hpp"

namespace pimgc::dpu::fast {
namespace {

/// An instruction writes at most one register of each bank, so each can be judged on its own.
isa::RegisterSet hazards_of(const PipelineTiming& timing, isa::RegisterSet reads) {
  if (replay_cycles(timing, reads) != 0) return Operation::kAlways;
  isa::RegisterSet hazards = 0;
  for (uint32_t number = 0; number < isa::kWorkRegisters; ++number) {
    if (replay_cycles(timing, reads | 1U << number) != 0) hazards |= 1U << number;
  }
  return hazards;
}

/// A call's target is not known yet, so its handler checks it.
bool may_leave_program(const isa::Instruction& instruction, uint32_t pc, size_t program_size) {
  if (instruction.op == isa::Op::Call) return false;
  const bool may_jump = instruction.suffix == isa::Suffix::Jump;
  const bool must_jump = may_jump && instruction.condition == isa::Condition::True;
  return (may_jump && instruction.target >= program_size) || (!must_jump && pc + 1 == program_size);
}

bool is_left_to_reference(const LoadedInstruction& loaded, uint32_t pc, size_t program_size) {
  const isa::Op op = loaded.instruction.op;
  return (op >= isa::Op::Boot && op != isa::Op::Nop) || !loaded.observed_marks.empty() ||
         may_leave_program(loaded.instruction, pc, program_size);
}

void link(Operation& operation, const std::vector<Operation>& code) {
  if (operation.pc + 1 < code.size()) {
    operation.to_next = {1, code[operation.pc + 1].replay_after(operation.writes)};
  }
  if (operation.instruction.target < code.size()) {
    operation.target = &code[operation.instruction.target];
    operation.to_target = {1, operation.target->replay_after(operation.writes)};
  }
}

}  // namespace

std::vector<Operation> translate(Core& core) {
  const PipelineTiming& timing = core.machine.pipeline;
  std::vector<Operation> code(core.iram.size());
  for (uint32_t pc = 0; pc < code.size(); ++pc) {
    const LoadedInstruction& loaded = core.iram[pc];
    const isa::Instruction& instruction = loaded.instruction;
    const Shape shape{instruction.op,     instruction.destination, instruction.source,
                      instruction.suffix, instruction.condition,   instruction.big_endian,
                      loaded.checks_stack};
    const bool is_ours = !is_left_to_reference(loaded, pc, code.size());
    code[pc] = {.alone = is_ours ? handler_alone(shape) : end_burst,
                .ahead = is_ours ? handler_ahead(shape) : end_burst,
                .executed = &core.counters.executed[pc],
                .writes = loaded.writes,
                .instruction = instruction,
                .pc = pc,
                .hazards = hazards_of(timing, loaded.reads),
                .replay_cycles = static_cast<uint32_t>(timing.replay_cycles),
                .in_turn = is_ours ? handler_in_turn(shape) : decline_turn,
                .dma_cause = loaded.dma_cause,
                .shape = is_ours ? shape : Shape(),
                .is_shared = !is_ours || is_transfer(shape.op) || is_locking(shape.op)};
  }
  for (Operation& operation : code) link(operation, code);
  return code;
}

}  // namespace pimgc::dpu::fast
