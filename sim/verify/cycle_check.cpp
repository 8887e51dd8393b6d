#include "sim/verify/cycle_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

#include "sim/heap/granule_map.hpp"
#include "sim/heap/reachability.hpp"

namespace pimgc {

// A weak handle's object comes back to life if the handle is read during the cycle.
CycleCheck::CycleCheck(const HeapView& heap)
    : heap_(heap),
      old_(heap.spaces().old),
      may_survive_(reachable_from(heap.strong_and_weak_roots())) {
  const gc::Marking state = marking();
  for (uint32_t word = 0; word < may_survive_.size(); ++word) {
    const uint32_t free = ~heap_.word(state.in_use + 4 * word) & bits_from(state.sweep_start, word);
    if (const uint32_t both = free & may_survive_[word]) {
      fail_at(first_address(word, both), "is reachable, but lies in free space");
    }
    may_survive_[word] |= free;
  }
}

uint64_t CycleCheck::check_end() const {
  const Bitmap reachable = reachable_from(heap_.roots());
  const uint32_t marks = marking().marks;
  uint64_t floating_bytes = 0;
  for (uint32_t word = 0; word < reachable.size(); ++word) {
    const uint32_t marked = heap_.word(marks + 4 * word) & bits_from(old_.start, word);
    if (const uint32_t lost = reachable[word] & ~marked) {
      fail_at(first_address(word, lost), "is reachable, but is not marked, so it would be lost");
    }
    if (const uint32_t kept = marked & ~may_survive_[word]) {
      throw HeapError(fmt::format("{:#x} was garbage before the cycle began, but is kept",
                                  first_address(word, kept)));
    }
    floating_bytes += uint64_t{8} * std::popcount(marked & ~reachable[word]);
  }
  for (const uint32_t slot : slots_of(heap_.map().launch.weak_handles)) {
    const gc::Ref object = heap_.word(slot);
    const uint32_t bit = (object - old_.start) / 8;
    const bool is_marked = object >= old_.start && object < old_.end &&
                           (heap_.word(marks + bit / 32 * 4) >> bit % 32 & 1) != 0;
    if (object == 0 || is_marked) continue;
    throw HeapError(fmt::format("{} holds {:#x}, which is freed", root_name(heap_, slot), object),
                    BadWord{slot});
  }
  return floating_bytes;
}

gc::Marking CycleCheck::marking() const {
  std::array<uint32_t, sizeof(gc::Marking) / 4> words{};
  for (uint32_t i = 0; i < words.size(); ++i) {
    words[i] = heap_.word(heap_.map().marking_address + 4 * i);
  }
  return std::bit_cast<gc::Marking>(words);
}

CycleCheck::Bitmap CycleCheck::reachable_from(const std::vector<uint32_t>& roots) const {
  Bitmap bitmap(((old_.end - old_.start) / 8 + 31) / 32);
  trace(heap_, roots, [&](gc::Ref object, const Shape& shape) {
    if (object < old_.start || object + shape.bytes > old_.end) {
      fail_at(object, "lies outside the heap");
    }
    for_each_block(object - old_.start, shape.bytes, [&](uint32_t offset, GranuleSet granules) {
      bitmap[offset / kBlockBytes] |= granules;
    });
  });
  return bitmap;
}

uint32_t CycleCheck::bits_from(uint32_t start, uint32_t word) const {
  const auto bits_below = [&](int64_t address) {
    const int64_t count =
        std::clamp<int64_t>((address - old_.start) / 8 - int64_t{32} * word, 0, 32);
    return static_cast<uint32_t>((uint64_t{1} << count) - 1);
  };
  return bits_below(old_.end) & ~bits_below(start);
}

uint32_t CycleCheck::first_address(uint32_t word, uint32_t bits) const {
  return old_.start + 8 * (32 * word + std::countr_zero(bits));
}

void CycleCheck::fail_at(uint32_t address, const char* cause) const {
  throw HeapError(
      fmt::format("the object at {:#x} {}\n  path: {}", address, cause, path_to(heap_, address)));
}

}  // namespace pimgc
