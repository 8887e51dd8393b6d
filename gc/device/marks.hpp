// Notes that the model reads by program counter. They are labels, not instructions.
#pragma once

#include "gc/abi.hpp"

namespace gc {

/// A string literal as a template argument, such as "object_copy".
struct Name {
  template <uint32_t kSize>
  consteval Name(const char (&text)[kSize]) {  // NOLINT(google-explicit-constructor)
    static_assert(kSize - 1 <= kMaxNameLength, "a name has at most 24 letters");
    for (uint32_t i = 0; i + 1 < kSize; ++i) {
      words[i / 4] |= uint32_t{static_cast<uint8_t>(text[i])} << i % 4 * 8;
    }
  }

  constexpr bool operator==(const Name&) const = default;

  uint32_t words[kMaxNameLength / 4] = {};
};

// Inline assembly takes no strings, so a name travels as six numbers.
#define GC_NAME_TEXT "%[n0], %[n1], %[n2], %[n3], %[n4], %[n5]\n"
#define GC_NAME_OPERANDS(name)                                                     \
  [n0] "i"((name).words[0]), [n1] "i"((name).words[1]), [n2] "i"((name).words[2]), \
      [n3] "i"((name).words[3]), [n4] "i"((name).words[4]), [n5] "i"((name).words[5])

/// Starts a step of the running collection: a key of the result's `cycles.by_step`.
template <Name kStep>
[[gnu::always_inline]] inline void step() {
  asm volatile(".mark step, " GC_NAME_TEXT : : GC_NAME_OPERANDS(kStep) : "memory");
}

/// Adds one to a key of the result's `events`.
template <Name kEvent>
[[gnu::always_inline]] inline void count() {
  asm volatile(".mark count, " GC_NAME_TEXT : : GC_NAME_OPERANDS(kEvent));
}

/// Says what this tasklet does from here on: "mutator", "concurrent", or nothing of its own
/// ("parked").
template <Name kPhase>
[[gnu::always_inline]] inline void enter_phase() {
  asm volatile(".mark phase, " GC_NAME_TEXT : : GC_NAME_OPERANDS(kPhase) : "memory");
}

/// Tells the host's monitor of a moment that it knows by name.
template <Name kMoment>
[[gnu::always_inline]] inline void announce() {
  asm volatile(".mark moment, " GC_NAME_TEXT : : GC_NAME_OPERANDS(kMoment) : "memory");
}

/// What lies between these two is a replay's own work, and neither mutator's nor collector's.
[[gnu::always_inline]] inline void begin_aside() { announce<"aside">(); }
[[gnu::always_inline]] inline void end_aside() { announce<"back">(); }

}  // namespace gc
