// The meaning of arithmetic and of conditions, as pure functions.
#pragma once

#include <bit>
#include <cstdint>

#include "models/isa/instruction.hpp"

namespace pimgc::dpu {

/// The vendor's compiler loads a lock's number as a signed byte, so -56 names the bit 200.
constexpr uint32_t lock_bit(uint32_t sum) { return sum >= 0xffff'ff80 ? sum & 0xff : sum; }

/// Everything that a condition can ask about.
struct Outcome {
  uint32_t result = 0;
  uint32_t a = 0;  ///< The value of `ra`.
  uint32_t b = 0;  ///< The second source.
  bool carry = false;
  bool overflow = false;
};

constexpr bool sets_zero(isa::Op op) { return op <= isa::Op::Mul; }
constexpr bool sets_carry(isa::Op op) { return op <= isa::Op::Rsubc; }

constexpr uint32_t extend_byte(uint32_t value, isa::Byte byte) {
  const bool high = byte == isa::Byte::UnsignedHigh || byte == isa::Byte::SignedHigh;
  const auto bits = static_cast<uint8_t>(high ? value >> 8 : value);
  return byte >= isa::Byte::SignedLow ? static_cast<uint32_t>(static_cast<int8_t>(bits)) : bits;
}

constexpr uint32_t compare_bytes(uint32_t a, uint32_t b) {
  uint32_t equal = 0;
  for (uint32_t shift = 0; shift < 32; shift += 8) {
    if (((a ^ b) >> shift & 0xff) == 0) equal |= 1U << shift;
  }
  return equal;
}

/// The operations from Add to Mul. A subtraction adds the complement, so carry means no borrow.
[[gnu::always_inline]] constexpr Outcome compute(isa::Op op, const isa::Instruction& instruction,
                                                 uint32_t a, uint32_t b, bool carry_in) {
  using enum isa::Op;
  const auto plain = [&](uint32_t result) { return Outcome{result, a, b}; };
  const auto sum = [&](uint32_t x, uint32_t y, bool carry) {
    const uint32_t result = x + y + (carry ? 1 : 0);
    const bool carries = carry ? result <= x : result < x;
    return Outcome{result, a, b, carries, ((x ^ result) & (y ^ result)) >> 31 != 0};
  };
  const int count = static_cast<int>(b & 31);
  const int shift = instruction.immediate;
  switch (op) {
    case Add: return sum(a, b, false);
    case Addc: return sum(a, b, carry_in);
    case Sub: return sum(a, ~b, true);
    case Subc: return sum(a, ~b, carry_in);
    case Rsub: return sum(b, ~a, true);
    case Rsubc: return sum(b, ~a, carry_in);
    case And: return plain(a & b);
    case Andn: return plain(~a & b);
    case Nand: return plain(~(a & b));
    case Nor: return plain(~(a | b));
    case Nxor: return plain(~(a ^ b));
    case Or: return plain(a | b);
    case Orn: return plain(~a | b);
    case Xor: return plain(a ^ b);
    case Asr: return plain(static_cast<int32_t>(a) >> count);
    case Lsl: return plain(a << count);
    case Lsl1: return plain(~(~a << count));
    case Lslx: return plain(static_cast<uint32_t>(uint64_t{a} << count >> 32));
    case Lsr: return plain(a >> count);
    case Lsr1: return plain(~(~a >> count));
    case Lsrx: return plain(static_cast<uint32_t>(uint64_t{a} << (32 - count)));
    case Rol: return plain(std::rotl(a, count));
    case Ror: return plain(std::rotr(a, count));
    case LslAdd: return plain(b + (a << shift));
    case LslSub: return plain(b - (a << shift));
    case LsrAdd: return plain(b + (a >> shift));
    case RolAdd: return plain(b + std::rotl(a, shift));
    case Cao: return plain(std::popcount(a));
    case Clo: return plain(std::countl_one(a));
    case Cls: return plain(a >> 31 != 0 ? std::countl_one(a) : std::countl_zero(a));
    case Clz: return plain(std::countl_zero(a));
    case Extsb: return plain(static_cast<int8_t>(a));
    case Extsh: return plain(static_cast<int16_t>(a));
    case Extub: return plain(a & 0xff);
    case Extuh: return plain(a & 0xffff);
    case Cmpb4: return plain(compare_bytes(a, b));
    case Mul: return plain(extend_byte(a, instruction.byte_a) * extend_byte(b, instruction.byte_b));
    default: return {};
  }
}

/// A register pair: `dN` has its high word in rN.
struct Pair {
  uint32_t high, low;
};

constexpr Pair multiply_step(Pair pair, uint32_t shifted) {
  return {pair.high >> 1, (pair.high & 1) != 0 ? pair.low + shifted : pair.low};
}

constexpr Pair divide_step(Pair pair, uint32_t shifted) {
  if (pair.low < shifted) return {pair.high << 1, pair.low};
  return {pair.high << 1 | 1, pair.low - shifted};
}

/// `was_zero` is ZF before the instruction, through which comparisons extend to 64 bits.
[[gnu::always_inline]] constexpr bool holds(isa::Condition condition, const Outcome& outcome,
                                            bool was_zero) {
  using enum isa::Condition;
  const bool zero = outcome.result == 0;
  const bool all_zero = zero && was_zero;
  const bool negative = outcome.result >> 31 != 0;
  const bool less = negative != outcome.overflow;
  const bool below = !outcome.carry;
  switch (condition) {
    case False: return false;
    case True: return true;
    case Z: return zero;
    case Nz: return !zero;
    case Xz: return all_zero;
    case Xnz: return !all_zero;
    case Pl: return !negative;
    case Mi: return negative;
    case E: return (outcome.result & 1) == 0;
    case O: return (outcome.result & 1) != 0;
    case Sz: return outcome.a == 0;
    case Snz: return outcome.a != 0;
    case Spl: return outcome.a >> 31 == 0;
    case Smi: return outcome.a >> 31 != 0;
    case Se: return (outcome.a & 1) == 0;
    case So: return (outcome.a & 1) != 0;
    case Ov: return outcome.overflow;
    case Nov: return !outcome.overflow;
    case C:
    case Geu: return !below;
    case Nc:
    case Ltu: return below;
    case Lts: return less;
    case Ges: return !less;
    case Les: return less || zero;
    case Gts: return !less && !zero;
    case Leu: return below || zero;
    case Gtu: return !below && !zero;
    case Xles: return less || all_zero;
    case Xgts: return !less && !all_zero;
    case Xleu: return below || all_zero;
    case Xgtu: return !below && !all_zero;
    case Max: return outcome.result == 32;
    case Nmax: return outcome.result != 32;
    case Nsh32: return (outcome.b & 32) == 0;
    case Sh32: return (outcome.b & 32) != 0;
    case Small: return ((outcome.a | outcome.b) & 0xff00) == 0;
    case Large: return ((outcome.a | outcome.b) & 0xff00) != 0;
    default: {  // Nc5 to Nc14: no carry into that bit.
      const int bit = 5 + static_cast<int>(condition) - static_cast<int>(Nc5);
      return ((outcome.a ^ outcome.b ^ outcome.result) >> bit & 1) == 0;
    }
  }
}

}  // namespace pimgc::dpu
