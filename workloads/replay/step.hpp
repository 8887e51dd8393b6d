// What the host sends to the replaying kernel.
#pragma once

#include "gc/abi.hpp"

namespace replay {

/// Objects go by their entries in the weak table, where entry 0 stays null. Roots go by their
/// places: the first kStackPlaces are on the shadow stack, and the others are handles.
inline constexpr uint32_t kStackPlaces = 16;

struct alignas(8) Step {
  // NOLINTNEXTLINE(performance-enum-size): the kernel reads words.
  enum class Kind : uint32_t {
    Allocate,  ///< `object` of `number` bytes with the header `other`.
    Store,     ///< `other` in field `number` of `object`.
    Hold,      ///< `object` in place `number`.
    Move,      ///< From place `other` on the stack to place `number`.
    Read,      ///< Field `number` of `object`.
    Write,
    Refill,  ///< The host has more steps.
    End,
  };

  Kind kind;
  uint32_t object;
  uint32_t other;
  uint32_t number;
};

}  // namespace replay
