#include "sim/run/heap_watch.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace pimgc {

HeapWatch::HeapWatch(const HeapMap& map, const dpu::Memory& wram, dpu::Memory& mram, bool verify)
    : map_(map), wram_(wram), verifies_(verify), writes_(map, mram) {
  for (uint32_t index = 0; index < map.heaps; ++index) {
    WatchedHeap& heap = heaps_.emplace_back(HeapView(map, wram, mram, index));
    if (verify) heap.verifier.emplace(map, index, wram, writes_);
  }
}

std::string HeapWatch::name_of(const WatchedHeap& heap) {
  return fmt::format("{} collection {}", heap.is_major ? "major" : "minor", heap.collection);
}

void HeapWatch::begin_collection(uint32_t tasklet, bool is_major) try {
  WatchedHeap& heap = heap_of(tasklet);
  if (heap.collection != 0) throw HeapError("another collection began inside it");
  heap.was_collected = true;
  heap.is_major = is_major;
  heap.collection = ++(is_major ? majors_ : minors_);
  heap.spaces_before = heap.view.spaces();
  if (heap.verifier) heap.verifier->before_collection(is_major);
} catch (const HeapError& error) {
  throw HeapError(fmt::format("{}: {}", name_of(heap_of(tasklet)), error.what()));
}

CollectionRecord HeapWatch::end_collection(uint32_t tasklet) try {
  WatchedHeap& heap = heap_of(tasklet);
  if (heap.collection == 0) throw HeapError("it ended without having begun");
  if (heap.verifier) {
    heap.verifier->after_collection();
    ++verified_;
  }
  const gc::Heap& before = heap.spaces_before;
  const gc::Heap after = heap.view.spaces();
  Census survivors =
      heap.view.census(heap.is_major ? after.old.start : before.old.top, after.old.top);
  if (heap.is_major) {
    survivors = survivors + heap.view.census(after.young.start, after.young.top);
    heap.live = survivors;
  } else {
    promoted_ += survivors.objects;
  }
  heap.collection = 0;
  return {.kind = heap.is_major ? "major" : "minor",
          .heap = map_.heap_of(tasklet),
          .young_bytes = before.young.top - before.young.start,
          .old_bytes_before = before.old.top - before.old.start,
          .old_bytes_after = after.old.top - after.old.start,
          .survivors = survivors.objects};
} catch (const HeapError& error) {
  throw HeapError(fmt::format("{}: {}", name_of(heap_of(tasklet)), error.what()));
}

void HeapWatch::begin_cycle() try {
  if (verifies_) cycle_.emplace(heaps_[0].view);
} catch (const HeapError& error) {
  throw HeapError(fmt::format("the start of marking cycle {}: {}", cycles_ + 1, error.what()));
}

CollectionRecord HeapWatch::end_cycle() try {
  ++majors_;
  ++cycles_;
  if (cycle_) {
    floating_bytes_ += cycle_->check_end();
    ++verified_;
  }
  return {.kind = "marking"};
} catch (const HeapError& error) {
  throw HeapError(fmt::format("marking cycle {}: {}", cycles_, error.what()));
}

void HeapWatch::begin_delivery(uint32_t receiver) try {
  if (!verifies_) return;
  deliveries_[receiver].emplace(heap_of(receiver).view, delivery_address(receiver));
  if (Verifier* sender = visited_by(receiver)) sender->before_visit();
} catch (const HeapError& error) {
  throw HeapError(fmt::format("the original of a message to actor {}: {}", receiver, error.what()));
}

void HeapWatch::end_delivery(uint32_t receiver) try {
  if (const auto& delivery = deliveries_[receiver]) {
    delivery->check_delivered();
    if (Verifier* sender = visited_by(receiver)) sender->after_visit();
  }
  ++messages_;
} catch (const HeapError& error) {
  throw HeapError(fmt::format("a message to actor {}: {}", receiver, error.what()));
}

uint32_t HeapWatch::heaps_collected() const {
  return std::ranges::count(heaps_, true, &WatchedHeap::was_collected);
}

void HeapWatch::add_keys(Json& result) const {
  const std::optional<Census> census = live();
  result["collections"] = {{"minor", minors_}, {"major", majors_}};
  result["objects"]["promoted"] = promoted_;
  result["objects"]["live"] = census ? Json(census->objects) : Json();
  result["objects"]["live_bytes"] = census ? Json(census->bytes) : Json();
  result["verified"] = verified_;
  if (map_.marking_address != 0) {
    result["marking"] = {{"cycles", cycles_},
                         {"floating_bytes", verifies_ ? Json(floating_bytes_) : Json()}};
  }
  if (messages_ > 0) {
    result["messages"] = {{"delivered", messages_}, {"verified", verifies_ ? messages_ : 0}};
  }
}

std::optional<Census> HeapWatch::live() const {
  Census total;
  for (const WatchedHeap& heap : heaps_) {
    if (!heap.live) return std::nullopt;
    total = total + *heap.live;
  }
  return total;
}

HeapWatch::WatchedHeap& HeapWatch::heap_of(uint32_t tasklet) {
  return heaps_.at(map_.heap_of(tasklet));
}

uint32_t HeapWatch::delivery_address(uint32_t receiver) const {
  return map_.deliveries_address + receiver * sizeof(gc::Delivery);
}

Verifier* HeapWatch::visited_by(uint32_t receiver) {
  const uint32_t sender = wram_.read_as<gc::Delivery>(delivery_address(receiver)).sender;
  if (sender >= map_.mutators) throw HeapError("its sender does not exist");
  std::optional<Verifier>& verifier = heap_of(sender).verifier;
  return verifier && map_.heap_of(sender) != map_.heap_of(receiver) ? &*verifier : nullptr;
}

}  // namespace pimgc
