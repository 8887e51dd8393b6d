#include "sim/heap/heap_view.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <iterator>

namespace pimgc {

gc::Heap HeapView::unchecked_spaces() const {
  return wram_.read_as<gc::Heap>(map_.heaps_address + heap_ * sizeof(gc::Heap));
}

gc::Heap HeapView::spaces() const {
  const gc::Heap heap = unchecked_spaces();
  const auto check = [](const char* name, const gc::Extent& space, uint64_t low, uint64_t high) {
    if (low <= space.start && space.start <= space.top && space.top <= high &&
        (space.start | space.top) % 8 == 0) {
      return;
    }
    throw HeapError(fmt::format("the {} space, {:#x} to {:#x}, is misaligned or outside its memory",
                                name, space.start, space.top));
  };
  check("young", heap.young, 0, wram_.size());
  check("old", heap.old, room().start, room().end);
  return heap;
}

std::vector<uint32_t> HeapView::stack_roots(std::optional<uint32_t> only) const {
  std::vector<uint32_t> slots;
  for (uint32_t mutator = 0; mutator < map_.mutators; ++mutator) {
    if (map_.heap_of(mutator) != heap_ || mutator != only.value_or(mutator)) continue;
    size_t links = 0;
    for (uint32_t link = word(map_.shadow_stacks_address + 4 * mutator); link != 0;) {
      if (!is_young(link) || ++links > wram_.size() / sizeof(gc::RootLink)) {
        throw HeapError(fmt::format("the shadow stack of mutator {} is damaged", mutator));
      }
      const uint32_t previous = word(link + offsetof(gc::RootLink, previous));
      if ((previous & gc::RootLink::kIsFrame) == 0) {
        slots.push_back(link);
      } else {
        for (uint32_t live = word(link); live != 0; live &= live - 1) {
          slots.push_back(link + sizeof(gc::RootLink) + 4 * std::countr_zero(live));
        }
      }
      link = previous & ~gc::RootLink::kIsFrame;
    }
  }
  return slots;
}

std::vector<uint32_t> HeapView::roots() const {
  std::vector<uint32_t> slots = stack_roots();
  std::ranges::copy(slots_of(map_.launch.handles), std::back_inserter(slots));
  return slots;
}

std::vector<uint32_t> HeapView::strong_and_weak_roots() const {
  std::vector<uint32_t> slots = roots();
  std::ranges::copy(slots_of(map_.launch.weak_handles), std::back_inserter(slots));
  return slots;
}

gc::Ref HeapView::newest_copy(gc::Ref object) const {
  if (!could_hold(object, sizeof(gc::Head))) return object;
  const gc::Ref copy = word(object + offsetof(gc::Head, forwarding));
  return could_hold(copy, sizeof(gc::Head)) ? copy : object;
}

Census HeapView::census(uint32_t start, uint32_t top) const {
  Census total;
  walk(start, top,
       [&](gc::Ref /*object*/, const Shape& found) { total = total + Census{1, found.bytes}; });
  return total;
}

void HeapView::fail_address(uint32_t address) {
  throw HeapError(fmt::format("{:#x} is misaligned or outside the DPU's memory", address));
}

void HeapView::fail_header(gc::Ref object) const {
  throw HeapError(fmt::format("the object at {:#x} has the header {:#x}, which names no class",
                              object, word(object)),
                  BadWord{object});
}

void HeapView::fail_overrun(gc::Ref object, uint32_t top) {
  throw HeapError(fmt::format("the object at {:#x} runs past its space's end, {:#x}", object, top));
}

std::vector<uint32_t> slots_of(const gc::Table& table) {
  std::vector<uint32_t> slots(table.count);
  for (uint32_t i = 0; i < table.count; ++i) slots[i] = table.address + 4 * i;
  return slots;
}

}  // namespace pimgc
