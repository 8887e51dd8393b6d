#include "workloads/replay/rebuild.hpp"

#include <random>
#include <utility>

#include "support/error.hpp"

namespace pimgc::heaps {
namespace {

using Kind = TraceEvent::Kind;

constexpr uint64_t kLargestGarbage = 256;

class Builder {
 public:
  Builder(const HeapGraph& graph, uint32_t garbage_percent, uint32_t seed, const TraceSink& sink)
      : graph_(graph),
        garbage_percent_(garbage_percent),
        random_(seed),
        sink_(sink),
        exists_(graph.objects.size()) {
    for (const HeapObject& object : graph.objects) {
      if (object.bytes() <= kLargestGarbage) small_.push_back(&object);
    }
  }

  void build() {
    for (uint32_t number = 0; number < graph_.roots.size(); ++number) {
      emit({.kind = Kind::StoreStatic, .slot = number, .target = obtain(graph_.roots[number])});
      while (!path_.empty()) fill_next_slot();
    }
  }

 private:
  void fill_next_slot() {
    const auto [index, slot] = path_.back();
    const std::span<const ObjectIndex> targets = graph_.edges_of(graph_.objects[index]);
    if (++path_.back().second == targets.size()) path_.pop_back();
    if (targets[slot] == kNull) return;
    emit({.kind = Kind::Store,
          .slot = slot,
          .object = index + uint64_t{1},
          .target = obtain(targets[slot])});
  }

  /// Gives the object's id, having allocated it if it is new.
  uint64_t obtain(ObjectIndex index) {
    if (!exists_[index]) {
      exists_[index] = true;
      const HeapObject& object = graph_.objects[index];
      live_bytes_ += object.bytes();
      if (object.bytes() > TraceEvent::kMaxBytes) {
        throw InputError("an object of {} bytes fits no DPU", object.bytes());
      }
      allocate_garbage();
      allocate(index + uint64_t{1}, object);
      if (object.slots > 0) path_.emplace_back(index, 0);
    }
    return index + uint64_t{1};
  }

  void allocate_garbage() {
    while (!small_.empty() &&
           garbage_bytes_ * (100 - garbage_percent_) < live_bytes_ * garbage_percent_) {
      const HeapObject& shape = *small_[random_() % small_.size()];
      garbage_bytes_ += shape.bytes();
      allocate(graph_.objects.size() + 1, shape);
    }
  }

  void allocate(uint64_t id, const HeapObject& shape) {
    const auto words = static_cast<uint32_t>(shape.slots + shape.data_words);
    emit({.slot = shape.slots, .bytes = 8 + 4 * words, .object = id});
  }

  void emit(TraceEvent event) {
    event.line = ++events_;
    sink_(event);
  }

  const HeapGraph& graph_;
  uint32_t garbage_percent_;
  std::mt19937 random_;
  const TraceSink& sink_;
  std::vector<bool> exists_;
  std::vector<const HeapObject*> small_;
  std::vector<std::pair<ObjectIndex, uint32_t>> path_;  ///< Objects, each with its next slot.
  uint64_t live_bytes_ = 0;
  uint64_t garbage_bytes_ = 0;
  uint64_t events_ = 0;
};

}  // namespace

void trace_rebuilding(const HeapGraph& graph, uint32_t garbage_percent, uint32_t seed,
                      const TraceSink& sink) {
  Builder(graph, garbage_percent, seed, sink).build();
}

}  // namespace pimgc::heaps
