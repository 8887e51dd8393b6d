#include "sim/run/monitor.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace pimgc {
namespace {

/// Runs `check`, and starts the message of its HeapError with `context()`.
template <class Context, class Check>
void explained(Context context, Check check) {
  try {
    check();
  } catch (const HeapError& error) {
    throw HeapError(fmt::format("{}: {}", context(), error.what()));
  }
}

}  // namespace

Monitor::Monitor(dpu::Dpu& dpu, const HeapMap& map, bool verify, const Probes& probes)
    : dpu_(dpu),
      map_(map),
      verifies_(verify),
      probes_(probes),
      phases_(dpu, map.mutators, map.heaps, probes),
      writes_(map, dpu.mram()) {
  for (uint32_t index = 0; index < map.heaps; ++index) {
    WatchedHeap& heap = heaps_.emplace_back(HeapView(map, dpu.wram(), dpu.mram(), index));
    if (verify) heap.verifier.emplace(map, index, dpu.wram(), writes_);
  }
}

void Monitor::on_mark(uint32_t tasklet, const dpu::Mark& mark) {
  const auto collection = [&] {
    const WatchedHeap& heap = heap_of(tasklet);
    return fmt::format("{} collection {}", heap.is_major ? "major" : "minor", heap.collection);
  };
  const auto message = [&] { return fmt::format("a message to actor {}", tasklet); };

  if (mark.kind == "step") {
    phases_.enter_step(tasklet, mark.name);
  } else if (mark.kind == "phase") {
    phases_.enter_phase(tasklet, mark.name);
  } else if (mark.kind == "collection") {
    explained(collection, [&] { begin_collection(tasklet, mark.name); });
  } else if (mark.name == "collected") {
    explained(collection, [&] { end_collection(tasklet); });
  } else if (mark.name == "delivering") {
    explained(message, [&] { begin_delivery(tasklet); });
  } else if (mark.name == "delivered") {
    explained(message, [&] { end_delivery(tasklet); });
  } else if (mark.name == "team") {
    counts_.used_team = true;
  }
}

void Monitor::on_progress() {
  if (!probes_.on_progress) return;
  probes_.on_progress(dpu_.machine().seconds(dpu_.now()), counts_.minor + counts_.major);
}

uint32_t Monitor::heaps_collected() const {
  return std::ranges::count(heaps_, true, &WatchedHeap::was_collected);
}

std::optional<Census> Monitor::live() const {
  Census total;
  for (const WatchedHeap& heap : heaps_) {
    if (!heap.live) return std::nullopt;
    total = total + *heap.live;
  }
  return total;
}

void Monitor::begin_collection(uint32_t tasklet, const std::string& kind) {
  WatchedHeap& heap = heap_of(tasklet);
  if (heap.collection != 0) throw HeapError("another collection began inside it");
  heap.was_collected = true;
  heap.is_major = kind == "major";
  heap.collection = ++(heap.is_major ? counts_.major : counts_.minor);
  phases_.enter_phase(tasklet, kind);
  heap.spaces_before = heap.view.spaces();
  heap.began_at = dpu_.now();
  if (probes_.on_collection) heap.dma_before = dma_in_heap_of(tasklet);
  if (heap.verifier) heap.verifier->before_collection(heap.is_major);
}

void Monitor::end_collection(uint32_t tasklet) {
  WatchedHeap& heap = heap_of(tasklet);
  if (heap.collection == 0) throw HeapError("it ended without having begun");
  phases_.enter_step(tasklet, "finish");
  if (heap.verifier) {
    heap.verifier->after_collection();
    ++counts_.verified;
  }
  const gc::Heap spaces = heap.view.spaces();
  const gc::Heap& before = heap.spaces_before;
  Census survivors =
      heap.view.census(heap.is_major ? spaces.old.start : before.old.top, spaces.old.top);
  if (heap.is_major) {
    survivors = survivors + heap.view.census(spaces.young.start, spaces.young.top);
    heap.live = survivors;
  } else {
    counts_.promoted += survivors.objects;
  }
  heap.collection = 0;
  if (!probes_.on_collection) return;
  probes_.on_collection({heap.is_major ? "major" : "minor", map_.heap_of(tasklet), heap.began_at,
                         dpu_.now(), dma_in_heap_of(tasklet) - heap.dma_before,
                         before.young.top - before.young.start, before.old.top - before.old.start,
                         spaces.old.top - spaces.old.start, survivors.objects});
}

dpu::DmaCounts Monitor::dma_in_heap_of(uint32_t tasklet) const {
  dpu::DmaCounts total;
  for (uint32_t other = 0; other < dpu::kMaxTasklets; ++other) {
    if (map_.heap_of(other) != map_.heap_of(tasklet)) continue;
    for (const dpu::DmaCounts& of_cause : dpu_.counters().dma[other]) total += of_cause;
  }
  return total;
}

void Monitor::begin_delivery(uint32_t receiver) {
  if (!verifies_) return;
  deliveries_[receiver].emplace(heap_of(receiver).view, delivery_address(receiver));
  if (Verifier* sender = visited_by(receiver)) sender->before_visit();
}

void Monitor::end_delivery(uint32_t receiver) {
  if (const auto& delivery = deliveries_[receiver]) {
    delivery->check_delivered();
    if (Verifier* sender = visited_by(receiver)) sender->after_visit();
  }
  ++counts_.messages;
}

Monitor::WatchedHeap& Monitor::heap_of(uint32_t tasklet) {
  return heaps_.at(map_.heap_of(tasklet));
}

uint32_t Monitor::delivery_address(uint32_t receiver) const {
  return map_.deliveries_address + receiver * sizeof(gc::Delivery);
}

Verifier* Monitor::visited_by(uint32_t receiver) {
  const uint32_t sender = dpu_.wram().read_as<gc::Delivery>(delivery_address(receiver)).sender;
  if (sender >= map_.mutators) throw HeapError("its sender does not exist");
  std::optional<Verifier>& verifier = heap_of(sender).verifier;
  return verifier && map_.heap_of(sender) != map_.heap_of(receiver) ? &*verifier : nullptr;
}

}  // namespace pimgc
