// Multiplication, division and bit operations on 32 and 64 bits, at their edges.
#include "program.hpp"

namespace {

constexpr u64 kValues[] = {
    0, 1, 7, 0x7fffffff, 0x80000001, 0x123456789abcdef0, ~0ULL - 2, 0x8000000100000003};

void narrow(u32 a, u32 b) {
  const int x = static_cast<int>(a);
  const int y = static_cast<int>(b);
  answer(a * b);
  answer64(static_cast<u64>(a) * b);
  answer64(static_cast<i64>(x) * y);
  answer64(static_cast<i64>(x) * static_cast<i64>(b));
  answer((x < y ? x : y) ^ (a > b ? a : b) << 1);
  if (b == 0) return;
  answer(a / b);
  answer(opaque(a) % b);
  answer(x / y);
  answer(opaque(x) % y);
}

void wide(u64 a, u64 b) {
  answer64(a * b);
  answer64((a + b) ^ a << (b & 63) ^ static_cast<i64>(a) >> (b & 63));
  answer((a < b ? 1 : 0) + (static_cast<i64>(a) <= static_cast<i64>(b) ? 2 : 0));
  if (b == 0) return;
  answer64(a / b);
  answer64(opaque(a) % b);
  answer64(static_cast<i64>(a) / static_cast<i64>(b));
  answer64(opaque(static_cast<i64>(a)) % static_cast<i64>(b));
}

void bits(u32 a) {
  answer(a / 10 + static_cast<int>(a) / 7);
  answer(__builtin_bswap32(a));
  answer(__builtin_popcount(a));
  answer(a == 0 ? 32 : __builtin_ctz(a));
  answer(a == 0 ? 32 : __builtin_clz(a));
  answer(a << 9 | a >> 23);
  answer(static_cast<signed char>(a) + static_cast<short>(a) + static_cast<u16>(a));
#if __has_builtin(__builtin_riscv_orc_b_32)
  answer(__builtin_riscv_orc_b_32(a));
#else
  u32 filled = 0;
  for (u32 byte = 0xff; byte != 0; byte <<= 8) filled |= (a & byte) != 0 ? byte : 0;
  answer(filled);
#endif
}

/// clang 19 loses the low word of this product if it may hoist the constant.
[[gnu::noinline]] u64 scale(u32 n, u64 sum) { return sum + n * 0x1fffffffe000ULL + 0x1fffffffe000; }

/// clang moves the first division out of the loop, and so ahead of its guard.
[[gnu::noinline]] void divide_if_large(u32 rounds, u32 a, int b) {
  for (; rounds != 0; --rounds) {
    if (b > 127) answer(a / (b > 1023 ? 3 : 1023 / b));
  }
}

}  // namespace

void compute() {
  for (const u64 a : kValues) {
    bits(opaque(static_cast<u32>(a)));
    answer64(scale(opaque(static_cast<u32>(a)), opaque(a)));
    divide_if_large(opaque(3), opaque(static_cast<u32>(a)), opaque(0));
    for (const u64 b : kValues) {
      narrow(opaque(static_cast<u32>(a)), opaque(static_cast<u32>(b)));
      wide(opaque(a), opaque(b));
    }
  }
}
