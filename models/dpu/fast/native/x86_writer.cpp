#ifdef __x86_64__

#include "models/dpu/fast/native/x86_writer.hpp"

#include "models/dpu/alu.hpp"

namespace pimgc::dpu::fast::native {
namespace {

bool can_test(const isa::Instruction& instruction) {
  using enum Condition;
  const Condition condition = instruction.condition;
  if (instruction.suffix == isa::Suffix::Plain || condition <= So) return true;
  if (condition == Max || condition == Nmax) return true;
  if (condition == Small || condition == Large) return instruction.op == Op::Mul;
  if (condition <= Nc) return sets_carry(instruction.op);
  return condition <= Xgtu && sets_carry(instruction.op) && !is_addition(instruction.op);
}

}  // namespace

bool X86Writer::can_write(const Operation& operation) {
  const isa::Instruction& instruction = operation.instruction;
  const Op op = instruction.op;
  if (operation.ends_sprint || instruction.big_endian || !can_test(instruction)) return false;
  if (operation.shape.checks_stack) {
    return op == Op::Add && instruction.destination == isa::Destination::Register &&
           instruction.suffix != isa::Suffix::Set;
  }
  if (op == Op::Release) return instruction.target == operation.pc + 1;
  if (op == Op::Cao) return __builtin_cpu_supports("popcnt");
  return !is_among(op, {Op::Clo, Op::Cls, Op::Cmpb4});
}

bool X86Writer::has_checks(const Operation& operation) {
  const Op op = operation.instruction.op;
  return accesses_wram(op) || op == Op::Call || op == Op::Release || operation.shape.checks_stack ||
         operation.actions != nullptr;
}

bool X86Writer::jumps_on_condition(const Operation& operation) {
  const isa::Instruction& instruction = operation.instruction;
  return instruction.suffix == isa::Suffix::Jump && instruction.condition > Condition::True &&
         instruction.op != Op::Release;
}

void X86Writer::write_step(Step& step) {
  const Operation& operation = *step.operation;
  const isa::Instruction& instruction = operation.instruction;
  const Op op = instruction.op;
  if (op < Op::MulStep || op > Op::Swapd) in_pair_.reset();
  check_marks(step);
  if (accesses_wram(op)) {
    check_access(step);
  } else if (op == Op::Release) {
    check_release(step);
  } else if (op == Op::Call) {
    get_sum_of_sources(instruction);
    cmp(eax, dword[in_sprint(offsetof(Sprint, code_size))]);
    jae(step.declined, T_NEAR);
  } else if (operation.shape.checks_stack) {
    get_sum_of_sources(instruction);
    cmp(eax, dword[in_sprint(offsetof(Sprint, lowest_stack_pointer))]);
    jl(step.declined, T_NEAR);
  }
  write_records(operation);

  if (op <= Op::Swapd) return write_arithmetic(step);
  if (accesses_wram(op)) {
    is_load(op) ? write_load(step) : write_store(step);
  } else if (op == Op::Release) {
    write_release(step);
  } else if (op == Op::Call && instruction.destination != isa::Destination::None) {
    mov(ecx, operation.pc + 1);
    put_result(instruction, ecx);
  }
  if (in_result_ && (operation.writes >> *in_result_ & 1) != 0) in_result_.reset();
}

void X86Writer::get_register(const Xbyak::Reg32& to, uint32_t number) {
  if (number == isa::kZero) return mov(to, 0);
  if (in_result_ != number) return mov(to, dpu_register(number));
  if (to != kResult) mov(to, kResult);
}

void X86Writer::get_b(const Xbyak::Reg32& to, const isa::Instruction& instruction) {
  if (instruction.source == isa::Source::Register) return mov(to, dpu_register(instruction.rb));
  mov(to, static_cast<uint32_t>(instruction.immediate));
  if (instruction.source == isa::Source::ImmediateOrId) or_(to, dpu_register(isa::kId));
}

/// Into eax.
void X86Writer::get_sum_of_sources(const isa::Instruction& instruction) {
  if (instruction.ra == isa::kZero) return get_b(eax, instruction);
  get_register(eax, instruction.ra);
  with_b(instruction, [&](auto b) { add(eax, b); });
}

/// The low word of a pair comes from ecx. It keeps the host's flags.
void X86Writer::put_result(const isa::Instruction& instruction, const Xbyak::Reg32& result) {
  const Xbyak::Address first = dpu_register(instruction.rc);
  const Xbyak::Address second = dpu_register(instruction.rc + 1);
  switch (instruction.destination) {
    case isa::Destination::None: return;
    case isa::Destination::Register: return mov(first, result);
    case isa::Destination::Pair: mov(first, result); return mov(second, ecx);
    case isa::Destination::Unsigned: mov(first, 0); return mov(second, result);
    case isa::Destination::Signed:
      mov(second, result);
      mov(eax, result);
      cdq();
      return mov(first, edx);
  }
}

}  // namespace pimgc::dpu::fast::native

#endif
