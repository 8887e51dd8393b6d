// Switch tables, function pointers, virtual calls, recursion, constructors and many arguments.
#include "program.hpp"

// Names that DPU assembly uses for registers and conditions.
// NOLINTNEXTLINE(readability-isolate-declaration, misc-use-internal-linkage)
u32 id = 3, r1 = 4, z = 5, one = 6, d0 = 7, a0 = 8;

namespace {

[[gnu::noinline]] u32 dispatch(u32 code, u32 value) {
  switch (code) {
    case 0: return value + 70000;
    case 1: return value * 3;
    case 2: answer(value); [[fallthrough]];
    case 3: return value ^ id;
    case 4: return ~value - r1;
    case 5: return value >> z;
    case 7: return one++ + d0-- + a0++;
    default: return 99;
  }
}

u32 ackermann(u32 m, u32 n) {
  if (m == 0) return n + 1;
  return ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1));
}

u32 add(u32 a, u32 b) { return a + b; }
u32 (*operations[])(u32, u32) = {add, dispatch, ackermann};

struct Shape {
  virtual u32 corners() const { return 0; }
  u32 plain() const { return side + 1; }
  u32 other() const { return side ^ 9; }
  u32 side = opaque(5U);
};
struct Square : Shape {
  u32 corners() const override { return 4 + side; }
};
Square square;

[[gnu::noinline]] u32 many(u32 a, u32 b, u32 c, u32 d, u32 e, u32 f, u32 g, u32 h, u32 i, u64 j) {
  return ackermann(1, a) + (b ^ c << 1 ^ d << 2 ^ e << 3 ^ f << 4 ^ g << 5 ^ h << 6 ^ i << 7) +
         static_cast<u32>(j >> 20);
}

u32 sum(u32 count, ...) {
  __builtin_va_list arguments;
  __builtin_va_start(arguments, count);
  u32 total = 0;
  while (count-- > 0) total = dispatch(1, total) + __builtin_va_arg(arguments, u32);
  __builtin_va_end(arguments);
  return total;
}

}  // namespace

void compute() {
  for (u32 code = 0; code < 9; ++code) answer(dispatch(opaque(code), 1000 + code));
  for (u32 i = 0; i < 3; ++i) answer(operations[opaque(i)](2, 3));
  const Shape* shape = opaque<Shape*>(&square);
  using Member = u32 (Shape::*)() const;
  const Member members[] = {&Shape::plain, &Shape::other, &Shape::corners};
  for (const Member member : members) answer((shape->*opaque(member))());
  for (u32 i = 0; i < 3; ++i) {
    answer(many(i, opaque(2U), i + 3, id, r1, z, one, d0, a0, opaque(1ULL << 40)));
  }
  answer(opaque(sum)(9, 1U, 2U, 3U, 4U, 5U, 6U, 7U, 8U, 9U));
}
