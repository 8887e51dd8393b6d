// All that a kernel and its host agree on: the object layout, and a few structs in WRAM.
#pragma once

#include <stdint.h>  // NOLINT(modernize-deprecated-headers): a kernel has no C++ library.

namespace gc {

/// An object's address. Null is 0, WRAM addresses come next, and the MRAM heap lies above them all.
using Ref = uint32_t;

/// An object's first word. Its top two bits give a kind: a class's header is the address of its
/// ClassEntry, and any other's counts the words that follow the object's head.
using Header = uint32_t;

inline constexpr Header kFiller = 1U << 30;  ///< Free space that a walk of the heap steps over.
inline constexpr Header kDataArray = 2U << 30;
inline constexpr Header kRefArray = 3U << 30;
inline constexpr uint32_t kMaxArrayWords = kFiller - 1;

/// The start of every object. Objects are 8-aligned, and their fields are 32-bit words.
struct alignas(8) Head {
  Header header;
  uint32_t forwarding;  ///< The collector's own.
};

constexpr bool has_class(Header header) { return header < kFiller; }
constexpr uint32_t array_words(Header header) { return header & kMaxArrayWords; }
constexpr uint32_t object_bytes(uint32_t words) { return (sizeof(Head) + 4 * words + 7) & ~7U; }
constexpr uint32_t field_address(Ref object, uint32_t field) {
  return object + sizeof(Head) + 4 * field;
}

/// Which of 32 consecutive fields hold references.
struct alignas(8) SlotMap {
  static constexpr uint32_t kFields = 32;

  uint32_t bits;
  uint32_t rest;  ///< Where the map of the next 32 fields lies, or 0.
};

/// The class table in MRAM has one for every class. A kernel's layout cache is a WRAM section with
/// one for each class that it allocates, which only its young objects may name.
struct alignas(8) ClassEntry {
  uint32_t bytes;
  uint32_t map_address;  ///< The whole map, out of line.
  SlotMap first_map;
};

/// A link of a mutator's shadow stack, which lies in its call frames.
struct RootLink {
  Ref ref;
  uint32_t previous;
};

/// Objects lie side by side in [start, top).
struct Extent {
  uint32_t start;
  uint32_t top;
  uint32_t end;
};

/// `gc_heap`: where the objects are, whenever a collection begins or ends.
struct Heap {
  Extent young;
  Extent old;
};

/// An array of references in MRAM.
struct Table {
  uint32_t address;
  uint32_t count;
};

/// `gc_launch`: written by the host.
struct Launch {
  uint32_t seed;
  uint32_t young_bytes;
  Extent old;            ///< All of `heap.old`. The host may have put objects there.
  uint32_t class_shift;  ///< From a cached class's address to its address in the class table.
  Table handles;
  Table weak_handles;
  Table spill;  ///< The bottom of the work stack.
};

/// `gc_outcome`: read by the host.
struct Outcome {
  enum class Failure : uint32_t { None, HeapFull, WorkStackFull };  // NOLINT(performance-enum-size)

  uint32_t finished_mutators;
  uint32_t checksum;
  Failure failure;
  uint32_t wanted_bytes;
};

}  // namespace gc
