// The frame of a program that runs on both the host and the model, which must agree on `answers`.
#pragma once

using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned;
using u64 = unsigned long long;
using i64 = long long;

inline u32 answers[2048];
inline u32 answer_count;

inline void answer(u32 value) { answers[answer_count++] = value; }
inline void answer64(u64 value) {
  answer(static_cast<u32>(value));
  answer(static_cast<u32>(value >> 32));
}

/// Hides a value from the optimiser.
template <class T>
T opaque(T value) {
  volatile T copy = value;
  return copy;
}

void compute();

#ifndef __DPU__
extern "C" int printf(const char*, ...);
#endif

// NOLINTNEXTLINE(misc-definitions-in-headers)
int main() {
  compute();
#ifndef __DPU__
  for (u32 i = 0; i < answer_count; ++i) printf("%u\n", answers[i]);
#endif
  return 0;
}
