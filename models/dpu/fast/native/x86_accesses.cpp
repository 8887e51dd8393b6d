// The part of X86Writer for what an instruction shares: WRAM, locks and records.
#ifdef __x86_64__

#include <array>
#include <bit>

#include "models/dpu/fast/claims.hpp"
#include "models/dpu/fast/native/x86_writer.hpp"

namespace pimgc::dpu::fast::native {

static_assert(sizeof(Stamp) == kCellBytes, "a cell's address is also the offset of its stamp");

namespace {

/// Whether a check should first ask if the cell is the tasklet's own, as nearly all of its stack
/// is. An access to less than a cell has no register to spare for the other way.
bool expects_own_cell(const isa::Instruction& instruction) {
  return instruction.ra == isa::kStackPointer || access_bytes(instruction.op) < kCellBytes;
}

}  // namespace

void X86Writer::write_routines() {
  claim_to_read_ = write_claim_routine(Access::Read);
  claim_to_write_ = write_claim_routine(Access::Write);
}

/// The routine takes the cell's address in ecx and the stamp in edx, and clears the host's zero
/// flag if it gets the claim. It keeps every register.
const void* X86Writer::write_claim_routine(Access access) {
  const void* routine = getCurr();
  // An odd number of pushes leaves the stack aligned for the call.
  const std::array saved = {rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11};
  for (const Xbyak::Reg64& reg : saved) push(reg);
  const auto try_to_use = +[](Claims& claims, uint32_t address, Stamp use, Access wanted) noexcept {
    return claims.try_to_use(address / kCellBytes, use, wanted);
  };
  mov(rdi, qword[in_sprint(offsetof(Sprint, claims))]);
  mov(esi, ecx);
  mov(ecx, static_cast<int>(access));
  mov(rax, reinterpret_cast<uintptr_t>(try_to_use));
  call(rax);
  test(al, al);
  for (size_t i = saved.size(); i-- > 0;) pop(saved[i]);
  ret();
  return routine;
}

void X86Writer::check_marks(const Step& step) {
  const Operation& operation = *step.operation;
  if (operation.actions == nullptr) return;
  for (const Actions::Nonzero& check : operation.actions->nonzero) {
    cmp(dpu_register(check.number), 0);
    je(step.declined, T_NEAR);
  }
  if (operation.recordings == 0) return;
  mov(rdx, qword[in_sprint(offsetof(Sprint, next_record))]);
  add(rdx, operation.recordings * sizeof(Record));
  cmp(rdx, qword[in_sprint(offsetof(Sprint, records_end))]);
  ja(step.declined, T_NEAR);
}

/// It keeps rax and rcx.
void X86Writer::write_records(const Operation& operation) {
  const Xbyak::Address next_record = qword[in_sprint(offsetof(Sprint, next_record))];
  for (uint32_t i = 0; i < operation.recordings; ++i) {
    const auto& [name, numbers] = operation.actions->recordings[i];
    mov(rdx, next_record);
    mov(dword[rdx + offsetof(Record, name)], name);
    for (size_t value = 0; value < numbers.size(); ++value) {
      movd(xmm0, dpu_register(numbers[value]));
      movd(dword[rdx + offsetof(Record, values) + 4 * value], xmm0);
    }
    add(rdx, sizeof(Record));
    mov(next_record, rdx);
  }
}

/// Into edx.
void X86Writer::get_stamp(const Step& step) {
  lea(edx, ptr[kClock.cvt64() + step.turns_before * Stamp::kLap]);
}

/// Empty unless the access is always to the same address, and that is allowed.
std::optional<uint32_t> X86Writer::fixed_address(const isa::Instruction& instruction) const {
  const auto address = static_cast<uint32_t>(instruction.offset);
  const bool is_allowed =
      address < context_.wram_bytes && address % access_bytes(instruction.op) == 0;
  return instruction.ra == isa::kZero && is_allowed ? std::optional(address) : std::nullopt;
}

Xbyak::RegExp X86Writer::bytes_of(const isa::Instruction& instruction) const {
  const std::optional<uint32_t> address = fixed_address(instruction);
  return address ? kWram + *address : kWram + rax;
}

Xbyak::RegExp X86Writer::claim_of(const isa::Instruction& instruction, uint32_t cell) const {
  if (const std::optional<uint32_t> address = fixed_address(instruction)) {
    return kLastUses + (*address / kCellBytes + cell) * kCellBytes;
  }
  const Xbyak::Reg64& aligned = access_bytes(instruction.op) < kCellBytes ? rcx : rax;
  return kLastUses + aligned + cell * kCellBytes;
}

Xbyak::RegExp X86Writer::note_of(const isa::Instruction& instruction, uint32_t cell) const {
  return claim_of(instruction, cell + Claims::distance_to_notes(context_.wram_bytes));
}

/// Into ecx.
void X86Writer::get_cell_address(const isa::Instruction& instruction, uint32_t cell) {
  if (const std::optional<uint32_t> address = fixed_address(instruction)) {
    mov(ecx, (*address / kCellBytes + cell) * kCellBytes);
  } else if (access_bytes(instruction.op) >= kCellBytes) {
    lea(ecx, ptr[rax + cell * kCellBytes]);
  }
}

/// Leaves the address in eax, and rounded down to a cell in ecx if it may need that.
void X86Writer::check_access(Step& step) {
  const isa::Instruction& instruction = step.operation->instruction;
  const uint32_t bytes = access_bytes(instruction.op);
  if (!fixed_address(instruction)) {
    if (in_result_ == instruction.ra) {
      lea(eax, ptr[kResult.cvt64() + instruction.offset]);
    } else {
      get_register(eax, instruction.ra);
      if (instruction.offset != 0) add(eax, instruction.offset);
    }
    test(eax, ~(std::bit_ceil(context_.wram_bytes) - 1) | (bytes - 1));
    jnz(step.declined, T_NEAR);
    if (!std::has_single_bit(context_.wram_bytes)) {
      cmp(eax, context_.wram_bytes);
      jae(step.declined, T_NEAR);
    }
    if (bytes < kCellBytes) {
      mov(ecx, eax);
      and_(ecx, ~(kCellBytes - 1));
    }
  }
  get_stamp(step);
  for (uint32_t cell = 0; cell < entries_of(instruction.op); ++cell) {
    const Xbyak::RegExp claim = claim_of(instruction, cell);
    Detour& detour = step.detours.at(cell);
    if (expects_own_cell(instruction)) {
      cmp(byte[claim], kClock.cvt8());
      jne(detour.start, T_NEAR);
    } else {
      // Whose the cell was is hard to predict, so one branch covers both easy cases.
      mov(ecx, dword[claim]);
      cmp(cl, kClock.cvt8());
      cmove(ecx, kSettled);
      cmp(ecx, kSettled);
      ja(detour.start, T_NEAR);
    }
    L(detour.owned);
    mov(dword[claim], edx);
    if (!is_load(instruction.op)) mov(dword[note_of(instruction, cell)], edx);
    L(detour.claimed);
  }
}

void X86Writer::write_detours(Step& step) {
  const Op op = step.operation->instruction.op;
  if (!accesses_wram(op)) return;
  for (uint32_t cell = 0; cell < entries_of(op); ++cell) write_detour(step, cell);
}

/// It does the common cases of Claims::try_to_use, and calls that for the others. It keeps the
/// stamp in rdx.
void X86Writer::write_detour(Step& step, uint32_t cell) {
  const isa::Instruction& instruction = step.operation->instruction;
  const bool loads = is_load(instruction.op);
  const Xbyak::RegExp claim = claim_of(instruction, cell);
  Detour& detour = step.detours.at(cell);
  Xbyak::Label unshared;
  L(detour.start);
  if (loads) {
    cmp(byte[claim], Claims::kShared.tasklet());
    jne(unshared);
    mov(edx, dword[in_sprint(offsetof(Sprint, self))]);
    or_(dword[note_of(instruction, cell)], edx);
    get_stamp(step);
    get_cell_address(instruction, cell);
    add(rcx, qword[in_sprint(offsetof(Sprint, shared_reads))]);
    mov(dword[rcx], edx);
    jmp(detour.claimed);
    L(unshared);
  }
  if (expects_own_cell(instruction)) {
    cmp(dword[claim], kSettled);
    jbe(detour.owned);
  }
  get_cell_address(instruction, cell);
  call(loads ? claim_to_read_ : claim_to_write_);
  jnz(detour.claimed);
  jmp(step.declined, T_NEAR);
}

void X86Writer::write_stretch(Stretch stretch) {
  // The upper half of this immediate is its sign, which is clear, and so makes the tag.
  static_assert(1 + Stretch::kLongest * entries_of(Op::Sd) < 0x80 && Entry::kRead == 0);
  mov(qword[kJournal], Entry::of(stretch).value);
  add(kJournal, stretch.entries * sizeof(Entry));
}

/// A word that is loaded into eax is its own entry in rax.
void X86Writer::write_load(const Step& step) {
  const isa::Instruction& instruction = step.operation->instruction;
  const Xbyak::RegExp address = bytes_of(instruction);
  switch (instruction.op) {
    case Op::Lbs: movsx(eax, byte[address]); break;
    case Op::Lbu: movzx(eax, byte[address]); break;
    case Op::Lhs: movsx(eax, word[address]); break;
    case Op::Lhu: movzx(eax, word[address]); break;
    case Op::Lw: mov(eax, dword[address]); break;
    default:
      mov(ecx, dword[address]);
      mov(qword[entry_of(step, 0)], rcx);
      mov(eax, dword[address + kCellBytes]);
  }
  mov(qword[entry_of(step, entries_of(instruction.op) - 1)], rax);
  put_result(instruction, eax);
}

void X86Writer::write_store(const Step& step) {
  const isa::Instruction& instruction = step.operation->instruction;
  const uint32_t bytes = access_bytes(instruction.op);
  const std::optional<uint32_t> fixed = fixed_address(instruction);
  for (uint32_t cell = 0; cell < entries_of(instruction.op); ++cell) {
    const Xbyak::Address tag = dword[entry_of(step, cell) + offsetof(Entry, tag)];
    if (fixed) {
      const uint32_t start = (*fixed / kCellBytes + cell) * kCellBytes;
      mov(tag, Entry::kWritten + start);
      mov(edx, dword[kWram + start]);
    } else {
      const Xbyak::RegExp start = (bytes < kCellBytes ? rcx : rax) + cell * kCellBytes;
      lea(edx, ptr[start + Entry::kWritten]);
      mov(tag, edx);
      mov(edx, dword[kWram + start]);
    }
    mov(dword[entry_of(step, cell)], edx);
  }

  const Xbyak::RegExp address = bytes_of(instruction);
  const int bits = 8 * static_cast<int>(bytes);
  if (instruction.source == isa::Source::Pair) {
    mov(ecx, dpu_register(instruction.rb + 1));
    mov(dword[address], ecx);
    mov(ecx, dpu_register(instruction.rb));
    mov(dword[address + kCellBytes], ecx);
  } else if (instruction.source == isa::Source::Register && in_result_ == instruction.rb) {
    mov(ptr[address], kResult.changeBit(bits));
  } else {
    get_b(ecx, instruction);
    if (instruction.op == Op::Sd) movsxd(rcx, ecx);
    mov(ptr[address], ecx.changeBit(bits));
  }
}

/// Leaves the lock's bit in rax, and Sprint::locks in rcx.
void X86Writer::check_release(const Step& step) {
  get_sum_of_sources(step.operation->instruction);
  cmp(eax, context_.lock_bits);
  jae(step.declined, T_NEAR);
  mov(rcx, qword[in_sprint(offsetof(Sprint, locks))]);
  cmp(byte[rcx + rax], 0);
  je(step.declined, T_NEAR);
}

void X86Writer::write_release(const Step& step) {
  const Xbyak::RegExp users = rcx + rax * sizeof(LockUsers);
  mov(byte[rcx + rax], 0);
  mov(dword[entry_of(step, 0)], eax);
  mov(dword[entry_of(step, 0) + offsetof(Entry, tag)], Entry::kRelease);
  mov(rcx, qword[in_sprint(offsetof(Sprint, lock_users))]);
  get_stamp(step);
  mov(dword[users + offsetof(LockUsers, release)], edx);
  mov(edx, dword[users + offsetof(LockUsers, waiters)]);
  or_(dword[in_sprint(offsetof(Sprint, passed_waiters))], edx);
}

}  // namespace pimgc::dpu::fast::native

#endif
