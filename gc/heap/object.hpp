// The two jobs that collectors are made of: `scan_object` lists an object's slots, and a space's
// `trace_object` says what became of a reference. Neither knows about a work queue.
#pragma once

#include "gc/heap/layout.hpp"
#include "gc/heap/slots.hpp"

namespace gc {

/// The caller enqueues the object if and only if `first`, and stores `ref` if and only if `moved`.
struct Traced {
  Ref ref;
  bool first;
  bool moved;
};

struct InWram {
  Ref object;

  [[gnu::always_inline]] static void scan(uint32_t address, uint32_t bits, auto&& visit) {
    for (; bits != 0; bits >>= 1, address += 4) {
      if ((bits & 1) != 0) visit(WramSlot(address));
    }
  }
};

struct InMram {
  Ref object;

  [[gnu::always_inline]] static void scan(uint32_t address, uint32_t bits, auto&& visit) {
    if constexpr (option::batched) {
      scan_block<"object_scan">(address, bits, visit);
    } else {
      Block<2> buffer;
      for (; bits != 0; bits >>= 1, address += 4) {
        if ((bits & 1) != 0) visit(MramSlot<"object_scan">(address, buffer));
      }
    }
  }
};

/// Calls `visit` with each slot of an object that is `InWram{ref}` or `InMram{ref}`.
template <class Place>
[[gnu::always_inline]] inline void scan_object(Place place, const Layout& layout, auto&& visit) {
  SlotMap map = layout.slots;
  for (uint32_t address = field_address(place.object, 0);; address += 4 * SlotMap::kFields) {
    Place::scan(address, map.bits, visit);
    if (map.rest == 0) return;
    map = following_slots(map.rest);
  }
}

template <Name kCause>
[[gnu::always_inline]] inline Head read_head(Ref object) {
  Head head;
  dma::read<kCause>(object, head);
  return head;
}

template <Name kCause>
[[gnu::always_inline]] inline void write_head(Ref object, const Head& head) {
  dma::write<kCause>(object, head);
}

/// Copies within MRAM, also to a lower address that overlaps, and clears the copy's forwarding
/// word. One tasklet at a time.
inline void copy_object(Ref from, Ref to, uint32_t bytes) {
  static Block<dma::kMaxBytes / 4> buffer;
  for (uint32_t done = 0; done < bytes; done += dma::kMaxBytes) {
    const uint32_t piece = min(bytes - done, dma::kMaxBytes);
    dma::read<"object_copy">(from + done, &buffer, piece);
    if (done == 0) buffer.words[1] = 0;
    dma::write<"object_copy">(to + done, &buffer, piece);
  }
}

}  // namespace gc
