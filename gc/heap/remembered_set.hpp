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

  /// Removes the newest slot and visits it; false if none was left. With `kMerges`, those listed
  /// just before it in the same block of MRAM come along, and share its DMAs.
  template <bool kMerges>
  [[gnu::always_inline]] static bool take(auto&& visit) {
    if (size_ == 0) return false;
    uint32_t slot = 0;
    uint32_t others = 0;
    {
      const Lock<Locks::RememberedSet, kManyWorkers> lock;
      uint32_t left = size_;
      if (left == 0) return false;
      slot = slots_[--left];
      while (kMerges && left != 0 && (slots_[left - 1] ^ slot) < kBlockBytes)
        others |= bit_of(slots_[--left]);
      size_ = left;
    }
    const Lock<Locks::MramWords, kManyWorkers> lock(slot / (kBlockBytes / 8));
    if (others == 0) {
      Block<2> buffer;
      visit(MramSlot<"remembered_set">(slot, buffer));
      return true;
    }
    const uint32_t bits = others | bit_of(slot);
    const uint32_t skipped = __builtin_ctz(bits) & ~1U;
    scan_block<"remembered_set">((slot & -kBlockBytes) + 4 * skipped, bits >> skipped, visit);
    return true;
  }

  static void clear() { size_ = 0; }

 private:
  static constexpr uint32_t kBlockBytes = 4 * SlotMap::kFields;

  static uint32_t bit_of(uint32_t slot) { return 1U << (slot % kBlockBytes / 4); }

  /// Each mutator may add one more before it sees that the set is full.
  static inline uint32_t slots_[option::remembered_set + build::mutators - 1];
  static inline uint32_t size_;
};

}  // namespace gc
