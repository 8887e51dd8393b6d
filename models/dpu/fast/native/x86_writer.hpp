// Writes x86-64 code for single instructions. Tests hold each form of each to execute.hpp.
#pragma once

#include <xbyak/xbyak.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "models/dpu/fast/native/compiler.hpp"

namespace pimgc::dpu::fast::native {

using isa::Condition;
using isa::Op;

template <class T>
bool is_among(T value, std::initializer_list<T> values) {
  return std::ranges::find(values, value) != values.end();
}

inline bool is_addition(Op op) { return op == Op::Add || op == Op::Addc; }

/// A DPU's registers and its carry stay in the Sprint, and rax, rcx and rdx are free for any use.
class X86Writer : public Xbyak::CodeGenerator {
 public:
  X86Writer(size_t capacity_bytes, const Context& context)
      : CodeGenerator(capacity_bytes), context_(context) {}

  static bool can_write(const Operation& operation);
  /// Whether the operation's code may decline it.
  static bool has_checks(const Operation& operation);
  static bool jumps_on_condition(const Operation& operation);

  /// The code for a cell that is not its tasklet's, and the two places where that can come back.
  struct Detour {
    Xbyak::Label start;
    Xbyak::Label owned;
    Xbyak::Label claimed;
  };

  /// One operation of a block. kClock and kJournal keep their values from the block's start.
  struct Step {
    const Operation* operation = nullptr;
    uint32_t turns_before = 0;      ///< From kClock to the turn in which it issues.
    uint32_t entries_before = 0;    ///< From kJournal to its own.
    bool is_carry_live = true;      ///< Somebody may look at the carry before it is set again.
    Xbyak::Label taken;             ///< Where its condition makes it jump to.
    Xbyak::Label declined;          ///< Where it goes, having changed nothing, if it cannot run.
    std::array<Detour, 2> detours;  ///< One for each cell that it uses.
  };

  /// Routines that all blocks call. It comes before any step.
  void write_routines();
  void begin_block() { in_result_ = in_pair_ = std::nullopt; }
  /// A call leaves its target in eax.
  void write_step(Step& step);
  void write_detours(Step& step);
  /// Enters it in the journal, and moves kJournal past its entries.
  void write_stretch(Stretch stretch);

  static Xbyak::RegExp in_sprint(size_t offset) { return kSprint + offset - kSprintBias; }
  Xbyak::Address just_written() const { return dword[in_tasklet(offsetof(Tasklet, just_written))]; }
  Xbyak::Address zero_flag() const { return byte[in_tasklet(offsetof(Tasklet, zero_flag))]; }

  static constexpr Xbyak::Reg64 kSprint{Xbyak::Operand::RDI};
  static constexpr Xbyak::Reg64 kJournal{Xbyak::Operand::RSI};
  static constexpr Xbyak::Reg64 kWram{Xbyak::Operand::R8};
  static constexpr Xbyak::Reg64 kLastUses{Xbyak::Operand::R9};
  static constexpr Xbyak::Reg32 kClock{Xbyak::Operand::R10};
  /// The result of the last instruction that set the zero flag, and so 0 if that flag is set.
  static constexpr Xbyak::Reg32 kResult{Xbyak::Operand::R11};
  static constexpr Xbyak::Reg32 kSettled{Xbyak::Operand::RBX};
  /// kSprint points this far into the Sprint, so that most offsets fit a byte.
  static constexpr int kSprintBias = 128;

 private:
  /// A condition of the host, as the instructions that set a byte and that jump on it.
  struct HostCondition {
    void (CodeGenerator::*set)(const Xbyak::Operand&);
    void (CodeGenerator::*jump)(const Xbyak::Label&, LabelType);
  };

  static Xbyak::RegExp in_tasklet(size_t offset) {
    return in_sprint(offsetof(Sprint, tasklet) + offset);
  }
  Xbyak::Address dpu_register(uint32_t number) const { return dword[in_tasklet(4 * number)]; }
  Xbyak::Address carry_flag() const { return byte[in_tasklet(offsetof(Tasklet, carry_flag))]; }

  void get_register(const Xbyak::Reg32& to, uint32_t number);
  void get_b(const Xbyak::Reg32& to, const isa::Instruction& instruction);
  /// Calls `write` with the second source, as a number or as an operand.
  void with_b(const isa::Instruction& instruction, auto write) {
    if (instruction.source == isa::Source::Register) return write(dpu_register(instruction.rb));
    write(static_cast<uint32_t>(instruction.immediate));
  }
  void get_byte(const Xbyak::Reg32& to, uint32_t number, isa::Byte which);
  void get_sum_of_sources(const isa::Instruction& instruction);
  void put_result(const isa::Instruction& instruction, const Xbyak::Reg32& result);

  void write_arithmetic(const Step& step);
  void write_pair_step(const isa::Instruction& instruction);
  void write_sum(const isa::Instruction& instruction);
  void write_shift(const isa::Instruction& instruction);
  void write_other_arithmetic(const isa::Instruction& instruction);
  HostCondition write_condition(const isa::Instruction& instruction, const Xbyak::Reg32& result);

  std::optional<uint32_t> fixed_address(const isa::Instruction& instruction) const;
  /// These hold once the access has been checked. `cell` counts from its first.
  Xbyak::RegExp bytes_of(const isa::Instruction& instruction) const;
  Xbyak::RegExp claim_of(const isa::Instruction& instruction, uint32_t cell) const;
  Xbyak::RegExp note_of(const isa::Instruction& instruction, uint32_t cell) const;
  void get_cell_address(const isa::Instruction& instruction, uint32_t cell);
  void write_detour(Step& step, uint32_t cell);
  const void* write_claim_routine(Access access);
  void check_marks(const Step& step);
  void check_access(Step& step);
  void check_release(const Step& step);
  void write_records(const Operation& operation);
  void get_stamp(const Step& step);
  static Xbyak::RegExp entry_of(const Step& step, uint32_t cell) {
    return kJournal + (step.entries_before + cell) * sizeof(Entry);
  }
  void write_load(const Step& step);
  void write_store(const Step& step);
  void write_release(const Step& step);

  Context context_;
  const void* claim_to_read_ = nullptr;
  const void* claim_to_write_ = nullptr;
  /// The DPU's register whose value kResult holds too.
  std::optional<uint32_t> in_result_;
  /// The DPU's pair whose value eax and ecx hold too.
  std::optional<uint32_t> in_pair_;
};

}  // namespace pimgc::dpu::fast::native
