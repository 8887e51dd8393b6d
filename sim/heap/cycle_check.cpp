#include "sim/heap/cycle_check.hpp"

#include <fmt/core.h>

#include <array>
#include <bit>

#include "sim/heap/reachability.hpp"

namespace pimgc {

CycleCheck::CycleCheck(const HeapView& heap) : heap_(heap), old_(heap.spaces().old) {
  // A weak handle's object comes back to life if the handle is read during the cycle.
  std::vector<uint32_t> roots = heap.roots();
  const gc::Table& weak = heap.map().launch.weak_handles;
  for (uint32_t i = 0; i < weak.count; ++i) roots.push_back(weak.address + 4 * i);
  may_survive_ = reachable_from(roots);

  const gc::Marking state = marking();
  for (uint32_t address = std::max(state.sweep_start, old_.start); address < old_.end;
       address += 8) {
    if (bit_of(state.in_use, address)) continue;
    if (may_survive_[(address - old_.start) / 8]) {
      fail_at(address, "is reachable, but lies in free space");
    }
    may_survive_[(address - old_.start) / 8] = true;
  }
}

uint64_t CycleCheck::check_end() const {
  const std::vector<bool> reachable = reachable_from(heap_.roots());
  const uint32_t marks = marking().marks;
  uint64_t floating_bytes = 0;
  for (uint32_t address = old_.start, index = 0; address < old_.end; address += 8, ++index) {
    const bool is_marked = bit_of(marks, address);
    if (reachable[index] && !is_marked) {
      fail_at(address, "is reachable, but is not marked, so it would be lost");
    }
    if (is_marked && !may_survive_[index]) {
      throw HeapError(
          fmt::format("{:#x} was garbage before the cycle began, but is kept", address));
    }
    if (is_marked && !reachable[index]) floating_bytes += 8;
  }
  const gc::Table& weak = heap_.map().launch.weak_handles;
  for (uint32_t i = 0; i < weak.count; ++i) {
    const gc::Ref object = heap_.word(weak.address + 4 * i);
    if (object == 0 || (object >= old_.start && object < old_.end && bit_of(marks, object))) {
      continue;
    }
    throw HeapError(fmt::format("weak handle {} holds {:#x}, which is freed", i, object));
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

bool CycleCheck::bit_of(uint32_t bitmap, uint32_t address) const {
  const uint32_t bit = (address - old_.start) / 8;
  return (heap_.word(bitmap + bit / 32 * 4) >> bit % 32 & 1) != 0;
}

std::vector<bool> CycleCheck::reachable_from(const std::vector<uint32_t>& roots) const {
  std::vector<bool> is_covered((old_.end - old_.start) / 8);
  std::vector<bool> is_start(is_covered.size());
  for (std::vector<uint32_t> slots = roots; !slots.empty();) {
    const gc::Ref object = heap_.word(slots.back());
    slots.pop_back();
    if (object == 0) continue;
    if (object % 8 != 0 || object < old_.start || object >= old_.end) {
      fail_at(object, "lies outside the heap");
    }
    const uint32_t first = (object - old_.start) / 8;
    if (is_start[first]) continue;
    is_start[first] = true;
    const Shape shape = heap_.shape(object);
    for (uint32_t index = first; index < first + shape.bytes / 8; ++index) {
      if (index == is_covered.size() || is_covered[index]) {
        fail_at(object, "overlaps another object");
      }
      is_covered[index] = true;
    }
    HeapView::for_each_slot(object, shape,
                            [&](uint32_t /*field*/, uint32_t slot) { slots.push_back(slot); });
  }
  return is_covered;
}

void CycleCheck::fail_at(uint32_t address, const char* cause) const {
  throw HeapError(
      fmt::format("the object at {:#x} {}\n  path: {}", address, cause, path_to(heap_, address)));
}

}  // namespace pimgc
