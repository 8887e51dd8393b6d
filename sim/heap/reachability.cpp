#include "sim/heap/reachability.hpp"

#include <fmt/core.h>

#include "sim/heap/object_index.hpp"

namespace pimgc {

Search::Search(const HeapView& heap, const std::vector<uint32_t>& root_slots, gc::Ref goal) {
  const auto reach = [&](uint32_t slot, size_t holder) {
    const gc::Ref object = heap.word(slot);
    if (object != 0 && numbers_.emplace(object, found_.size() + 1).second) {
      found_.push_back({object, slot, holder});
    }
  };
  for (const uint32_t root : root_slots) reach(root, 0);
  for (size_t next = 0; next < found_.size() && number_of(goal) == 0; ++next) {
    const gc::Ref object = found_[next].object;
    HeapView::for_each_slot(object, heap.shape(object),
                            [&](uint32_t /*field*/, uint32_t slot) { reach(slot, next + 1); });
  }
}

size_t Search::number_of(gc::Ref object) const {
  const auto entry = numbers_.find(object);
  return entry == numbers_.end() ? 0 : entry->second;
}

uint32_t graph_checksum(const HeapView& heap) {
  const Search search(heap, heap.roots());
  uint32_t hash = 0x811c9dc5;  // FNV-1a, a word at a time.
  const auto mix = [&](size_t value) { hash = (hash ^ static_cast<uint32_t>(value)) * 0x01000193; };
  for (const Search::Found& found : search.found()) {
    const Shape shape = heap.shape(found.object);
    mix(shape.bytes);
    for (uint32_t field = 0; field < shape.fields(); ++field) {
      const uint32_t value = heap.word(gc::field_address(found.object, field));
      mix(shape.is_slot(field) ? search.number_of(value) : value);
    }
  }
  return hash;
}

void check_well_formed(const HeapView& heap) {
  ObjectIndex young;
  ObjectIndex old;
  young.rebuild(heap, heap.spaces().young);
  old.rebuild(heap, heap.spaces().old);
  const Search search(heap, heap.roots());
  for (const Search::Found& found : search.found()) {
    if (young.is_object(found.object) || old.is_object(found.object)) continue;
    throw HeapError(
        fmt::format("{:#x} is no object\n  path: {}", found.object, path_to(heap, found.object)));
  }
}

std::string path_to(const HeapView& heap, gc::Ref object) try {
  constexpr size_t kMaxSteps = 12;
  const Search search(heap, heap.roots(), object);
  size_t number = search.number_of(object);
  if (number == 0) return "no root reaches it, but an old object may still be live";
  std::string path = fmt::format(" -> {:#x}", object);
  for (size_t steps = 0;; ++steps) {
    const Search::Found& found = search.found()[number - 1];
    if (found.holder == 0) {
      const std::string gap =
          steps > kMaxSteps ? fmt::format(" -> ({} more)", steps - kMaxSteps) : "";
      return fmt::format("{}{}{}", root_name(heap, found.slot), gap, path);
    }
    number = found.holder;
    const gc::Ref holder = search.found()[number - 1].object;
    const uint32_t field = (found.slot - gc::field_address(holder, 0)) / 4;
    if (steps < kMaxSteps) path = fmt::format(" -> {:#x}, field {}{}", holder, field, path);
  }
} catch (const HeapError& error) {
  return fmt::format("unknown, since {}", error.what());
}

std::string root_name(const HeapView& heap, uint32_t slot) {
  const gc::Launch& launch = heap.map().launch;
  if (heap.is_young(slot)) return fmt::format("the stack root at {:#x}", slot);
  if (slot < launch.weak_handles.address) {
    return fmt::format("handle {}", (slot - launch.handles.address) / 4);
  }
  return fmt::format("weak handle {}", (slot - launch.weak_handles.address) / 4);
}

}  // namespace pimgc
