#include "models/dpu/fast/operation.hpp"

#include "models/dpu/fast/sprint.hpp"
#include "models/dpu/fast/turn.hpp"

namespace pimgc::dpu::fast {
namespace {

/// An instruction writes at most one register of each bank, so each can be judged on its own.
isa::RegisterSet hazards_of(const PipelineTiming& timing, isa::RegisterSet reads) {
  if (replay_turns(timing, reads) != 0) return Operation::kAlways;
  isa::RegisterSet hazards = 0;
  for (const isa::RegisterSet bank : {kEvenBank, kOddBank}) {
    const isa::RegisterSet unread = bank & ~reads;
    if (replay_turns(timing, reads | (unread & -unread)) != 0) hazards |= unread;
  }
  return hazards;
}

/// A call's target is not known yet, so its handler checks it.
bool may_leave_program(const isa::Instruction& instruction, uint32_t pc, uint32_t program_size) {
  if (instruction.op == isa::Op::Call) return false;
  const bool may_jump = instruction.suffix == isa::Suffix::Jump;
  const bool must_jump = may_jump && instruction.condition == isa::Condition::True;
  return (may_jump && instruction.target >= program_size) || (!must_jump && pc + 1 == program_size);
}

bool is_observed(const LoadedInstruction& loaded) {
  return loaded.actions != nullptr && !loaded.actions->observed.empty();
}

bool is_left_to_reference(const LoadedInstruction& loaded, uint32_t pc, uint32_t program_size) {
  const isa::Op op = loaded.instruction.op;
  // A read of the counter cannot be taken back if its result then overflows the stack.
  const bool may_fault_late = loaded.checks_stack && needs_turn(op);
  return op == isa::Op::Ldmai || op >= isa::Op::Fault || may_fault_late ||
         (is_observed(loaded) && is_transfer(op)) ||
         may_leave_program(loaded.instruction, pc, program_size);
}

}  // namespace

Operation::Operation(const Core& core, uint32_t address) : pc(address) {
  const LoadedInstruction& loaded = core.iram[pc];
  word = loaded.word;
  instruction = loaded.instruction;
  shape = {instruction.op,        instruction.destination, instruction.source, instruction.suffix,
           instruction.condition, instruction.big_endian,  loaded.checks_stack};
  hazards = hazards_of(core.machine.pipeline, loaded.reads);
  writes = loaded.writes;
  dma_cause = loaded.dma_cause;
  spins = loaded.spins;
  site = loaded.site;
  if (loaded.actions != nullptr) {
    recordings = core.keeps_records ? loaded.actions->recordings.size() : 0;
    if (recordings > 0 || !loaded.actions->nonzero.empty() || is_observed(loaded)) {
      actions = loaded.actions;
      shape.has_actions = true;
    }
  }

  ahead = [](const Operation& /*operation*/, Sprint& /*sprint*/) { return kDeclined; };
  ends_sprint = true;
  if (is_left_to_reference(loaded, pc, core.iram.size())) {
    in_turn = [](const Operation& /*operation*/, Lane& /*lane*/, Scheduler& /*scheduler*/) {
      return false;
    };
  } else if (is_observed(loaded)) {
    in_turn = take_observed_turn;
  } else {
    ahead = sprint_handler(shape);
    in_turn = turn_handler(shape);
    // A marked poll takes a turn, after which the lane looks for its wait loop.
    ends_sprint = needs_turn(shape.op) || (spins && is_load(shape.op));
  }
}

}  // namespace pimgc::dpu::fast
