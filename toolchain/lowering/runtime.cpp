#include "toolchain/lowering/runtime.hpp"

#include <fmt/core.h>

namespace pimgc::toolchain {
namespace {

using Routines = std::map<std::string, std::string>;

/// Stands in for one RV32 instruction, so it keeps every register. It is called through r13,
/// finds its operands in r0 and r1, and leaves its result in r0. They pass through the red zone.
std::string helper(int pairs, const std::string& body) {
  std::string save;
  std::string restore;
  for (int pair = 0; pair < pairs; ++pair) {
    save += fmt::format("sd r22, {}, d{}\n", -16 - 8 * pair, 2 * pair);
    restore += fmt::format("ld d{}, r22, {}\n", 2 * pair, -16 - 8 * pair);
  }
  return save + "ld d0, r22, -8\n" + body + "\nsw r22, -4, r0\n" + restore + "jump r13";
}

/// One step for each bit of the smaller operand.
std::string multiply() {
  std::string text = R"(
    move r2, r0
    jleu r0, r1, .+3
    move r2, r1
    move r1, r0
    move r3, 0
  )";
  for (int bit = 0; bit < 32; ++bit) {
    text += fmt::format("mul_step d2, r1, d2, {}, z, .Lpimgc_product\n", bit);
  }
  return text + ".Lpimgc_product: move r0, r3";
}

/// The 32-bit product of the low halves of r`a` and r`b`, into r`into`. Uses r7.
std::string multiply_halves(int into, int a, int b) {
  return fmt::format(R"(
    mul_ul_ul r{0}, r{1}, r{2}
    mul_ul_uh r7, r{1}, r{2}; lsl_add r{0}, r{0}, r7, 8
    mul_uh_ul r7, r{1}, r{2}; lsl_add r{0}, r{0}, r7, 8
    mul_uh_uh r7, r{1}, r{2}; lsl_add r{0}, r{0}, r7, 16
  )",
                     into, a, b);
}

/// The high word of the unsigned product, less one operand for each other that counts as negative.
std::string multiply_high(bool first_is_signed, bool second_is_signed) {
  std::string text = "lsr r2, r0, 16; lsr r3, r1, 16" + multiply_halves(4, 0, 1) +
                     multiply_halves(5, 2, 1) + "lsr_add r5, r5, r4, 16" +
                     multiply_halves(4, 0, 3) + "extuh r6, r5; add r4, r4, r6" +
                     multiply_halves(6, 2, 3) + "lsr_add r6, r6, r5, 16; lsr_add r6, r6, r4, 16\n";
  if (first_is_signed) text += "jges r0, 0, .+2; sub r6, r6, r1\n";
  if (second_is_signed) text += "jges r1, 0, .+2; sub r6, r6, r0\n";
  return text + "move r0, r6";
}

/// r0 by r1, called through r4: the quotient in r0 and the remainder in r1. It jumps into the
/// unrolled steps at the quotient's highest possible bit. RV32's division never traps, so clang
/// may run one ahead of the test that guards it: a zero divisor must only return.
std::string divide_unsigned() {
  std::string text = R"(
    move r2, r1, nz, .+2
    jump r4
    clz r3, r2
    clz r1, r0
    sub r3, r1, r3
    move.u d0, r0
    jgts r3, 0, .Lpimgc_last_step + 1
    jump r3, .Lpimgc_last_step
  )";
  for (int bit = 31; bit > 0; --bit) text += fmt::format("div_step d0, r2, d0, {}\n", bit);
  return text + ".Lpimgc_last_step: div_step d0, r2, d0, 0; jump r4";
}

std::string divide_signed(bool wants_remainder) {
  return fmt::format(R"(
    {}
    jges r0, 0, .+2; neg r0, r0
    jges r1, 0, .+2; neg r1, r1
    call r4, __pimgc_divide
    {}
    jges r5, 0, .+2; neg r0, r0)",
                     wants_remainder ? "move r5, r0" : "xor r5, r0, r1",
                     wants_remainder ? "move r0, r1" : "");
}

void add_instruction_helpers(Routines& routines) {
  routines["__pimgc_mul"] = helper(2, multiply());
  routines["__pimgc_mulhu"] = helper(4, multiply_high(false, false));
  routines["__pimgc_mulhsu"] = helper(4, multiply_high(true, false));
  routines["__pimgc_mulh"] = helper(4, multiply_high(true, true));
  routines["__pimgc_divide"] = divide_unsigned();
  routines["__pimgc_divu"] = helper(3, "call r4, __pimgc_divide");
  routines["__pimgc_remu"] = helper(3, "call r4, __pimgc_divide; move r0, r1");
  routines["__pimgc_div"] = helper(3, divide_signed(false));
  routines["__pimgc_rem"] = helper(3, divide_signed(true));
}

/// RV32 passes 64 bits with the low word in the first register.
void add_wide_division(Routines& routines) {
  // r1:r0 by r3:r2, called through r13: the quotient in r1:r0 and the remainder in r5:r4.
  routines["__pimgc_divide64"] = R"(
    move.u d4, 0
    move r6, 64
  .Lpimgc_next_bit:
    add r0, r0, r0; addc r1, r1, r1; addc r4, r4, r4; addc r5, r5, r5
    sub zero, r4, r2; subc zero, r5, r3, ltu, .+4
    sub r4, r4, r2; subc r5, r5, r3; or r0, r0, 1
    add r6, r6, -1, nz, .Lpimgc_next_bit
    jump r13)";
  const auto negate_if = [](int sign, int low) {
    return fmt::format("jges r{0}, 0, .+3; sub r{1}, 0, r{1}; subc r{2}, 0, r{2}\n", sign, low,
                       low + 1);
  };
  const std::string quotient = "call r13, __pimgc_divide64\n";
  const std::string remainder = quotient + "move r0, r4; move r1, r5\n";
  const std::string magnitudes = negate_if(1, 0) + negate_if(3, 2);
  routines["__udivdi3"] = quotient + "jump r23";
  routines["__umoddi3"] = remainder + "jump r23";
  routines["__divdi3"] = "xor r7, r1, r3\n" + magnitudes + quotient + negate_if(7, 0) + "jump r23";
  routines["__moddi3"] = "move r7, r1\n" + magnitudes + remainder + negate_if(7, 0) + "jump r23";
}

/// A loop that runs `step` with r2 at each offset below its size, from the last unit down to 0.
std::string downwards(int unit, const std::string& step, int step_length) {
  return fmt::format("add r2, r2, {}, mi, .+{}\n{}\njump .-{}\n", -unit, step_length + 2, step,
                     step_length + 1);
}

void add_memory_routines(Routines& routines) {
  const auto copy_down = [](int unit, const std::string& load, const std::string& store) {
    return downwards(unit, "add r3, r1, r2;" + load + "; add r3, r0, r2;" + store, 4) +
           "jump r23\n";
  };
  // Copying downwards also serves memmove, when the destination lies above the source.
  routines["__pimgc_copy_down"] =
      "or r3, r0, r1; or r3, r3, r2\n"
      "and zero, r3, 7, z, .Lpimgc_copy8; and zero, r3, 3, z, .Lpimgc_copy4\n"
      ".Lpimgc_copy1:" +
      copy_down(1, "lbu r4, r3, 0", "sb r3, 0, r4") +
      ".Lpimgc_copy4:" + copy_down(4, "lw r4, r3, 0", "sw r3, 0, r4") +
      ".Lpimgc_copy8:" + copy_down(8, "ld d4, r3, 0", "sd r3, 0, d4");
  routines["memmove"] = R"(
    sub r3, r0, r1
    jltu r3, r2, .+3
    sub r3, r1, r0
    jltu r3, r2, .+2
    jump __pimgc_copy_down
    move r3, r0
    lbu r4, r1, 0; sb r3, 0, r4; add r1, r1, 1; add r3, r3, 1; add r2, r2, -1, nz, .-4
    jump r23)";
  routines["memcpy"] = "jump __pimgc_copy_down";
  routines["memset"] =
      "or r3, r0, r2; and r3, r3, 3; or zero, r3, r1, z, .Lpimgc_clear4\n" +
      downwards(1, "add r3, r0, r2; sb r3, 0, r1", 2) +
      "jump r23\n.Lpimgc_clear4:" + downwards(4, "add r3, r0, r2; sw r3, 0, 0", 2) + "jump r23";
  routines["memcmp"] = R"(
    move r3, r0
    move r0, 0
    add r2, r2, -1, mi, .+6
    lbu r0, r3, 0; lbu r4, r1, 0; add r3, r3, 1; add r1, r1, 1
    sub r0, r0, r4, z, .-5
    jump r23)";
}

}  // namespace

const Routines& runtime_routines() {
  static const Routines all = [] {
    Routines routines = {{"abort", "fault 4"}, {"__cxa_pure_virtual", "fault 4"}};
    add_instruction_helpers(routines);
    add_wide_division(routines);
    add_memory_routines(routines);
    return routines;
  }();
  return all;
}

}  // namespace pimgc::toolchain
