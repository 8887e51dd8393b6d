#include "sim/heap/reachability.hpp"

#include <fmt/core.h>

#include <array>
#include <optional>
#include <utility>

#include "sim/heap/granule_map.hpp"

namespace pimgc {
namespace {

/// The slots that a trace has yet to follow. Each object waits in a short queue before it is taken,
/// while the host fetches it.
class WorkList {
 public:
  struct Edge {
    uint32_t slot;
    gc::Ref object;
  };

  WorkList(const HeapView& heap, std::vector<uint32_t> slots)
      : heap_(heap), slots_(std::move(slots)) {}

  void add(uint32_t slot) { slots_.push_back(slot); }

  /// It passes over slots that hold null.
  std::optional<Edge> take() {
    for (; !slots_.empty() && entered_ - taken_ < queue_.size(); slots_.pop_back()) {
      const gc::Ref object = heap_.reference(slots_.back());
      heap_.prefetch(object);
      queue_[entered_ % queue_.size()] = {slots_.back(), object};
      entered_ += object != 0 ? 1 : 0;
    }
    if (taken_ == entered_) return std::nullopt;
    return queue_[taken_++ % queue_.size()];
  }

 private:
  const HeapView& heap_;
  std::vector<uint32_t> slots_;
  std::array<Edge, 16> queue_{};
  size_t entered_ = 0;
  size_t taken_ = 0;
};

}  // namespace

Search::Search(const HeapView& heap, const std::vector<uint32_t>& root_slots, gc::Ref goal) {
  const auto reach = [&](uint32_t slot, size_t holder) {
    const gc::Ref object = heap.reference(slot);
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
      const uint32_t address = gc::field_address(found.object, field);
      mix(shape.is_slot(field) ? search.number_of(heap.reference(address)) : heap.word(address));
    }
  }
  return hash;
}

Census trace(const HeapView& heap, const std::vector<uint32_t>& root_slots,
             const std::function<void(gc::Ref, const Shape&)>& visit) {
  struct Taken {
    GranuleSet granules;
    GranuleSet starts;
  };
  BlockMap<Taken> taken;
  Census reached;
  WorkList work(heap, root_slots);
  while (const std::optional<WorkList::Edge> edge = work.take()) {
    const gc::Ref object = edge->object;
    const auto fail = [&](const char* cause) {
      throw HeapError(fmt::format("{:#x} {}\n  path: {}", object, cause, path_to(heap, object)),
                      BadWord{edge->slot});
    };
    const bool shares_start = (taken.get(object).starts & granule_of(object)) != 0;
    if (shares_start && object % kGranuleBytes == 0) continue;
    if (!heap.could_hold(object, sizeof(gc::Head))) fail("is no object: it lies outside the heap");
    const Shape shape = heap.shape(object);
    if (shape.is_filler() || !heap.could_hold(object, shape.bytes)) fail("is no object");
    for_each_block(object, shape.bytes, [&](uint32_t block, GranuleSet granules) {
      GranuleSet& before = taken[block].granules;
      if ((before & granules) != 0) fail("overlaps another object");
      before |= granules;
    });
    taken[object].starts |= granule_of(object);
    reached = reached + Census{1, shape.bytes};
    if (visit) visit(object, shape);
    HeapView::for_each_slot(object, shape,
                            [&](uint32_t /*field*/, uint32_t own) { work.add(own); });
  }
  return reached;
}

void check_well_formed(const HeapView& heap) {
  heap.spaces();
  trace(heap, heap.roots());
}

std::string path_to(const HeapView& heap, gc::Ref object) try {
  constexpr size_t kMaxSteps = 12;
  const Search search(heap, heap.roots(), object);
  size_t number = search.number_of(object);
  if (number == 0) return "no root reaches it now, but the collector cannot know that";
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
