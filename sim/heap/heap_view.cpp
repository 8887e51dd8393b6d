#include "sim/heap/heap_view.hpp"

#include <fmt/core.h>

namespace pimgc {

gc::Heap HeapView::spaces() const {
  const auto heap = wram_.read_as<gc::Heap>(map_.heaps_address + heap_ * sizeof(gc::Heap));
  const auto check = [](const char* name, const gc::Extent& space, uint64_t low, uint64_t high) {
    if (low <= space.start && space.start <= space.top && space.top <= high &&
        (space.start | space.top) % 8 == 0) {
      return;
    }
    throw HeapError(fmt::format("the {} space, {:#x} to {:#x}, is misaligned or outside its memory",
                                name, space.start, space.top));
  };
  check("young", heap.young, 0, uint64_t{heap.young.start} + map_.launch.young_bytes);
  check("old", heap.old, map_.room_of(heap_).start, map_.room_of(heap_).end);
  return heap;
}

Shape HeapView::shape(gc::Ref object) const {
  gc::Header header = word(object);
  if (!gc::has_class(header)) {
    const uint32_t words = gc::array_words(header);
    if (words > mram_.size() / 4) fail_overrun(object, static_cast<uint32_t>(mram_.size()));
    return {header, gc::object_bytes(words)};
  }
  if (is_young(object) && is_young(header)) header += map_.launch.class_shift;
  const ClassLayout* layout = map_.classes.find(header);
  if (layout == nullptr) {
    throw HeapError(fmt::format("the object at {:#x} has the header {:#x}, which names no class",
                                object, word(object)));
  }
  return {header, layout->bytes, layout};
}

std::vector<uint32_t> HeapView::stack_roots() const {
  std::vector<uint32_t> slots;
  for (uint32_t mutator = 0; mutator < map_.mutators; ++mutator) {
    if (map_.heap_of(mutator) != heap_) continue;
    for (uint32_t link = word(map_.shadow_stacks_address + 4 * mutator); link != 0;
         link = word(link + offsetof(gc::RootLink, previous))) {
      if (!is_young(link) || slots.size() > wram_.size() / sizeof(gc::RootLink)) {
        throw HeapError(fmt::format("the shadow stack of mutator {} is damaged", mutator));
      }
      slots.push_back(link);
    }
  }
  return slots;
}

std::vector<uint32_t> HeapView::roots() const {
  std::vector<uint32_t> slots = stack_roots();
  const gc::Table& handles = map_.launch.handles;
  for (uint32_t i = 0; i < handles.count; ++i) slots.push_back(handles.address + 4 * i);
  return slots;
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

void HeapView::fail_overrun(gc::Ref object, uint32_t top) {
  throw HeapError(fmt::format("the object at {:#x} runs past its space's end, {:#x}", object, top));
}

}  // namespace pimgc
