// The memory routines at every alignment and overlap, initialised data, and large frames.
#include "program.hpp"

namespace {

alignas(8) u8 bytes[96];
const char kText[] = "semi; colon, \"quote\" #hash //slashes\n\xff";

struct Record {
  u64 key;
  short parts[21];
};

void digest() {
  u32 hash = 0;
  for (u32 i = 0; i < sizeof bytes; ++i) {
    hash = hash * 33 + bytes[i];
    bytes[i] = static_cast<u8>(i + 1);
  }
  answer(hash);
}

[[gnu::noinline]] Record negated(Record record) {
  for (short& part : record.parts) part = static_cast<short>(-part);
  return record;
}

[[gnu::noinline]] u32 large_frame(u32 seed) {
  volatile u32 table[1200];
  for (u32 i = 0; i < 1200; ++i) table[i] = opaque(seed + i);
  auto* extra = static_cast<volatile u32*>(__builtin_alloca(sizeof(u32) * seed));
  extra[seed - 1] = table[1199];
  digest();
  return extra[seed - 1] + table[seed];
}

}  // namespace

void compute() {
  constexpr u32 kPlaces[] = {0, 1, 4, 8, 24};
  for (const u32 to : kPlaces) {
    for (const u32 size : kPlaces) {
      __builtin_memset(bytes + opaque(to), static_cast<int>(opaque(to & 9)), opaque(size));
      digest();
      __builtin_memcpy(bytes + opaque(to), bytes + 64, opaque(size));
      digest();
      for (const u32 from : kPlaces) {
        const int order = __builtin_memcmp(bytes + opaque(to), bytes + opaque(from), opaque(size));
        answer((order > 0 ? 1 : 0) + (order < 0 ? 2 : 0));
        __builtin_memmove(bytes + opaque(to), bytes + opaque(from), opaque(size));
        digest();
      }
    }
  }
  for (u32 i = 0; i < sizeof kText; ++i) answer(static_cast<u8>(kText[opaque(i)]));
  const Record record = negated({opaque(1ULL << 40), {1, -2, opaque<short>(3)}});
  answer64(record.key + record.parts[1] + record.parts[2] + record.parts[20]);
  answer(large_frame(opaque(7U)));
}
