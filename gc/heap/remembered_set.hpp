// The MRAM slots that may point into the nursery.
/* pimgc {
  "options": {
    "remembered_set": {"default": 512, "min": 1, "max": 8192,
                       "doc": "Slots remembered in WRAM; filling them starts a minor collection"}
  }
} */
#pragma once

#include "gc/heap/slots.hpp"
#include "gc/heap/state.hpp"

namespace gc {

class RememberedSet {
 public:
  /// True if the set is now full.
  static bool add(uint32_t slot) {
    const Lock<Locks::RememberedSet, kSharedHeap> lock;
    slots_[size_++] = slot;
    return size_ >= option::remembered_set;
  }

  /// Visits this worker's share. A slot may be listed twice, or share 8 bytes with another.
  [[gnu::always_inline]] static void scan(uint32_t worker, auto&& visit) {
    Block<2> buffer;
    for (uint32_t i = worker; i < size_; i += build::workers) {
      const Lock<Locks::MramWords, kManyWorkers> lock(slots_[i]);
      visit(MramSlot<"remembered_set">(slots_[i], buffer));
    }
  }

  /// The same, but slots that were listed in a row and lie in one block of MRAM share their DMAs.
  [[gnu::always_inline]] static void scan_merged(uint32_t worker, auto&& visit) {
    Block<2> buffer;
    const uint32_t* end = slots_ + size_;
    for (const uint32_t* slot = slots_ + worker; slot < end; slot += build::workers) {
      if (slot != slots_ && joins_previous(slot)) continue;
      const Lock<Locks::MramWords, kManyWorkers> lock(*slot / (kBlockBytes / 8));
      if (slot + 1 == end || !joins_previous(slot + 1)) {
        visit(MramSlot<"remembered_set">(*slot, buffer));
        continue;
      }
      uint32_t bits = bit_of(*slot);
      for (const uint32_t* next = slot + 1; next != end && joins_previous(next); ++next) {
        bits |= bit_of(*next);
      }
      const uint32_t skipped = __builtin_ctz(bits) & ~1U;
      scan_block<"remembered_set">((*slot & -kBlockBytes) + 4 * skipped, bits >> skipped, visit);
    }
  }

  static void clear() { size_ = 0; }

 private:
  static constexpr uint32_t kBlockBytes = 4 * SlotMap::kFields;

  static bool joins_previous(const uint32_t* slot) { return (slot[0] ^ slot[-1]) < kBlockBytes; }
  static uint32_t bit_of(uint32_t slot) { return 1U << (slot % kBlockBytes / 4); }

  /// Each mutator may add one more before it sees that the set is full.
  static inline uint32_t slots_[option::remembered_set + build::mutators - 1];
  static inline uint32_t size_;
};

}  // namespace gc
