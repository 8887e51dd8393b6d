// The part of X86Writer for instructions that touch only their tasklet's registers and flags.
#ifdef __x86_64__

#include "models/dpu/alu.hpp"
#include "models/dpu/fast/native/x86_writer.hpp"

namespace pimgc::dpu::fast::native {
namespace {

bool reads_zero_flag(const isa::Instruction& instruction) {
  using enum Condition;
  return is_among(instruction.condition, {Xz, Xnz, Xles, Xgts, Xleu, Xgtu});
}

}  // namespace

void X86Writer::get_byte(const Xbyak::Reg32& to, uint32_t number, isa::Byte which) {
  const bool is_high = which == isa::Byte::UnsignedHigh || which == isa::Byte::SignedHigh;
  const Xbyak::Address source = byte[in_tasklet(4 * number + (is_high ? 1 : 0))];
  which >= isa::Byte::SignedLow ? movsx(to, source) : movzx(to, source);
}

/// Leaves the high word in eax, and the low one in ecx.
void X86Writer::write_pair_step(const isa::Instruction& instruction) {
  if (in_pair_ != instruction.rb) {
    mov(eax, dpu_register(instruction.rb));
    mov(ecx, dpu_register(instruction.rb + 1));
  }
  in_pair_ = instruction.rc;
  if (instruction.op == Op::Movd) return;
  if (instruction.op == Op::Swapd) return xchg(eax, ecx);
  get_register(edx, instruction.ra);
  shl(edx, instruction.immediate);
  if (instruction.op == Op::MulStep) {
    add(edx, ecx);
    shr(eax, 1);
    cmovc(ecx, edx);
  } else {
    // The difference exceeds the low word just if the subtraction borrows.
    lea(eax, ptr[rax + rax + 1]);
    neg(edx);
    add(edx, ecx);
    cmp(ecx, edx);
    cmovae(ecx, edx);
    sbb(eax, 0);
  }
}

/// Leaves the host's flags set. After a subtraction the host's carry is a borrow, which is the
/// opposite of the DPU's.
void X86Writer::write_sum(const isa::Instruction& instruction) {
  const Op op = instruction.op;
  if (op == Op::Add || op == Op::Sub) {
    get_register(kResult, instruction.ra);
    return with_b(instruction, [&](auto b) { op == Op::Add ? add(kResult, b) : sub(kResult, b); });
  }
  const bool reverses = op == Op::Rsub || op == Op::Rsubc;
  get_register(reverses ? ecx : kResult, instruction.ra);
  get_b(reverses ? kResult : ecx, instruction);
  if (op == Op::Rsub) return sub(kResult, ecx);
  cmp(carry_flag(), 1);
  if (op != Op::Addc) return sbb(kResult, ecx);
  cmc();
  adc(kResult, ecx);
}

/// Shifts or rotates kResult.
void X86Writer::write_shift(const isa::Instruction& instruction) {
  const Xbyak::Reg64 wide = kResult.cvt64();
  const auto shift_by = [&](const auto& count) {
    // clang-format off
    switch (instruction.op) {
      case Op::Asr: return sar(kResult, count);
      case Op::Lsl: case Op::Lsl1: return shl(kResult, count);
      case Op::Lsr: case Op::Lsr1: return shr(kResult, count);
      case Op::Lslx: shl(wide, count); return shr(wide, 32);
      case Op::Lsrx: shl(wide, 32); shr(wide, count); return mov(kResult, kResult);
      case Op::Rol: return rol(kResult, count);
      default: return ror(kResult, count);
    }
    // clang-format on
  };
  if (instruction.source == isa::Source::Immediate) return shift_by(instruction.immediate & 31);
  get_b(ecx, instruction);
  and_(ecx, 31);
  shift_by(cl);
}

void X86Writer::write_other_arithmetic(const isa::Instruction& instruction) {
  const Op op = instruction.op;
  const Xbyak::Reg32& r = kResult;
  if (op == Op::Mul) {
    get_byte(r, instruction.ra, instruction.byte_a);
    get_byte(ecx, instruction.rb, instruction.byte_b);
    return imul(r, ecx);
  }
  get_register(r, instruction.ra);
  if (is_among(op, {Op::Andn, Op::Orn, Op::Lsl1, Op::Lsr1})) not_(r);
  const int shift = instruction.immediate;
  const Xbyak::Address rb = dpu_register(instruction.rb);
  // clang-format off
  switch (op) {
    case Op::And: case Op::Andn: case Op::Nand:
      with_b(instruction, [&](auto b) { and_(r, b); }); break;
    case Op::Or: case Op::Orn: case Op::Nor:
      with_b(instruction, [&](auto b) { or_(r, b); }); break;
    case Op::Xor: case Op::Nxor:
      with_b(instruction, [&](auto b) { xor_(r, b); }); break;
    case Op::LslAdd: shl(r, shift); add(r, rb); break;
    case Op::LslSub: shl(r, shift); neg(r); add(r, rb); break;
    case Op::LsrAdd: shr(r, shift); add(r, rb); break;
    case Op::RolAdd: rol(r, shift); add(r, rb); break;
    case Op::Cao: popcnt(r, r); break;
    case Op::Clz: mov(ecx, 63); bsr(r, r); cmovz(r, ecx); xor_(r, 31); break;
    case Op::Extsb: movsx(r, r.cvt8()); break;
    case Op::Extsh: movsx(r, r.cvt16()); break;
    case Op::Extub: movzx(r, r.cvt8()); break;
    case Op::Extuh: movzx(r, r.cvt16()); break;
    default: write_shift(instruction);
  }
  // clang-format on
  if (is_among(op, {Op::Nand, Op::Nor, Op::Nxor, Op::Lsl1, Op::Lsr1})) not_(r);
}

/// Comes while the host's flags describe the result, and before the DPU's registers change. If the
/// condition looks at the earlier zero flag, that is in dl.
X86Writer::HostCondition X86Writer::write_condition(const isa::Instruction& instruction,
                                                    const Xbyak::Reg32& result) {
  using enum Condition;
  using X = CodeGenerator;
  struct Opposites {
    HostCondition holds, fails;
  };
  static constexpr Opposites kEqual{{&X::sete, &X::je}, {&X::setne, &X::jne}};
  static constexpr Opposites kSign{{&X::sets, &X::js}, {&X::setns, &X::jns}};
  static constexpr Opposites kOverflow{{&X::seto, &X::jo}, {&X::setno, &X::jno}};
  static constexpr Opposites kBelow{{&X::setb, &X::jb}, {&X::setae, &X::jae}};
  static constexpr Opposites kLess{{&X::setl, &X::jl}, {&X::setge, &X::jge}};
  static constexpr Opposites kNotAbove{{&X::setbe, &X::jbe}, {&X::seta, &X::ja}};
  static constexpr Opposites kNotGreater{{&X::setle, &X::jle}, {&X::setg, &X::jg}};

  const Condition condition = instruction.condition;
  const auto means = [&](Condition first, const Opposites& host) {
    return condition == first ? host.holds : host.fails;
  };
  const Xbyak::Address a = dpu_register(instruction.ra);
  // clang-format off
  switch (condition) {
    case True: case False: cmp(eax, eax); return means(True, kEqual);
    case Z: case Nz: return means(Z, kEqual);
    case Pl: case Mi: return means(Mi, kSign);
    case E: case O: test(result, 1); return means(E, kEqual);
    case Sz: case Snz: cmp(a, 0); return means(Sz, kEqual);
    case Spl: case Smi: cmp(a, 0); return means(Smi, kSign);
    case Se: case So: test(a, 1); return means(Se, kEqual);
    case Max: case Nmax: cmp(result, 32); return means(Max, kEqual);
    case Ov: case Nov: return means(Ov, kOverflow);
    case C: case Nc: return means(is_addition(instruction.op) ? C : Nc, kBelow);
    case Ltu: case Geu: return means(Ltu, kBelow);
    case Lts: case Ges: return means(Lts, kLess);
    case Les: case Gts: return means(Les, kNotGreater);
    case Leu: case Gtu: return means(Leu, kNotAbove);
    case Xz: case Xnz: setz(dh); test(dl, dh); return means(Xnz, kEqual);
    case Xles: case Xgts: setl(cl); setz(dh); and_(dl, dh); or_(dl, cl); return means(Xgts, kEqual);
    case Xleu: case Xgtu: setb(cl); setz(dh); and_(dl, dh); or_(dl, cl); return means(Xgtu, kEqual);
    default:
      mov(edx, a); or_(edx, dpu_register(instruction.rb)); test(edx, 0xff00);
      return means(Small, kEqual);
  }
  // clang-format on
}

void X86Writer::write_arithmetic(const Step& step) {
  const isa::Instruction& instruction = step.operation->instruction;
  const Op op = instruction.op;
  const bool is_set = instruction.suffix == isa::Suffix::Set;
  const bool has_condition = is_set || jumps_on_condition(*step.operation);
  const Xbyak::Reg32& result = sets_zero(op) ? kResult : eax;
  if (!sets_zero(op)) write_pair_step(instruction);
  if (reads_zero_flag(instruction)) {
    test(kResult, kResult);
    setz(dl);
  }

  const bool is_move =
      op == Op::Or && !has_condition && instruction.source == isa::Source::Immediate;
  if (is_move && instruction.ra == isa::kZero) {
    get_b(kResult, instruction);
  } else if (is_move && instruction.immediate == 0) {
    get_register(kResult, instruction.ra);
  } else if (sets_carry(op)) {
    write_sum(instruction);
    if (step.is_carry_live) is_addition(op) ? setc(carry_flag()) : setnc(carry_flag());
  } else {
    if (sets_zero(op)) write_other_arithmetic(instruction);
    if (has_condition && !is_among(op, {Op::And, Op::Or, Op::Xor})) test(result, result);
  }

  const bool is_kept =
      sets_zero(op) && !is_set && instruction.destination == isa::Destination::Register;
  in_result_ = is_kept ? std::optional<uint32_t>(instruction.rc) : std::nullopt;
  if (!has_condition) return put_result(instruction, result);
  const HostCondition host = write_condition(instruction, result);
  if (is_set) {
    (this->*host.set)(al);
    movzx(eax, al);
    return put_result(instruction, eax);
  }
  put_result(instruction, result);
  (this->*host.jump)(step.taken, T_NEAR);
}

}  // namespace pimgc::dpu::fast::native

#endif
