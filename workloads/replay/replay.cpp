#include "workloads/replay/replay.hpp"

#include <array>
#include <map>
#include <set>
#include <unordered_map>

#include "workloads/replay/shadow_heap.hpp"

namespace pimgc::heaps {
namespace {

using replay::kStackPlaces;
using replay::Step;
using Kind = TraceEvent::Kind;

constexpr uint32_t kNoPlace = ~0U;

/// Gives out numbers from `first`, and reuses those given back.
class Numbers {
 public:
  explicit Numbers(uint32_t first) : end_(first) {}

  uint32_t take() {
    if (free_.empty()) return end_++;
    const uint32_t number = free_.back();
    free_.pop_back();
    return number;
  }
  void give_back(uint32_t number) { free_.push_back(number); }
  uint32_t end() const { return end_; }

 private:
  uint32_t end_;
  std::vector<uint32_t> free_;
};

/// Any step may start a collection. So an event first roots each object that is about to lose its
/// path from a root, then does its work, and only then unroots those that have gained a path.
class Planner {
 public:
  void follow(const TraceEvent& event) {
    ++replay_.events;
    if (event.kind == Kind::Allocate) allocate(event);
    ShadowObject* object = find(event.object);
    ShadowObject* target = find(event.target);
    if (event.kind == Kind::StoreStatic) {
      store_static(event.slot, target);
    } else if (object != nullptr) {
      use(event, *object, target);
    }
    if (event.is_last_use_of_target) end_use(event.target);
    if (event.is_last_use_of_object) end_use(event.object);
    for (ShadowObject* changed : std::exchange(changed_, {})) release_if_free(*changed);
  }

  /// Roots on the stack move to handles, where they outlive the kernel for the host's checksum.
  Replay finish() {
    for (uint32_t place = 0; place < kStackPlaces; ++place) {
      if (stack_[place] != nullptr) {
        replay_.steps.append({Step::Kind::Move, 0, place, handles_.take()});
      }
    }
    replay_.handles = handles_.end() - kStackPlaces;
    replay_.table_entries = entries_.end();
    replay_.peak_live_bytes = heap_.peak_bytes();
    replay_.peak_pins = heap_.peak_pins();
    return std::move(replay_);
  }

 private:
  static uint32_t entry_of(const ShadowObject* object) {
    return object == nullptr ? 0 : object->entry;
  }
  ShadowObject* find(uint64_t id) { return id == 0 ? nullptr : in_use_.at(id); }

  void allocate(const TraceEvent& event) {
    HeapObject shape{.slots = event.slot};
    shape.grow_to(event.bytes);
    const auto [known, is_new] =
        shapes_.try_emplace({shape.slots, shape.data_words}, shapes_.size());
    if (is_new) replay_.shapes.push_back(shape);

    ShadowObject& object = *(in_use_[event.object] = &heap_.allocate(shape.bytes()));
    replay_.allocated_bytes += object.bytes;
    object.slot_count = shape.slots;
    object.fields = static_cast<uint32_t>(shape.slots + shape.data_words);
    if (!event.is_last_use_of_object) {
      object.entry = entries_.take();
      // Freeing a place may start a collection, which the new object would not survive unrooted.
      free_stack_place();
    }
    replay_.steps.append(
        {Step::Kind::Allocate, object.entry, known->second, static_cast<uint32_t>(object.bytes)});
    if (!event.is_last_use_of_object) hold(object);
  }

  void use(const TraceEvent& event, ShadowObject& object, ShadowObject* target) {
    const uint32_t data_words = object.fields - object.slot_count;
    if (event.kind == Kind::AddRoot) {
      thread_roots_.emplace(&object, event.slot);
      heap_.add_root(object);
    } else if (event.kind == Kind::DropRoot && thread_roots_.extract({&object, event.slot})) {
      heap_.drop_root(object);
    } else if (event.kind == Kind::Store) {
      heap_.store(object, event.slot, target);
      replay_.steps.append({Step::Kind::Store, object.entry, entry_of(target), event.slot});
    } else if (event.kind == Kind::Read && object.fields > 0) {
      replay_.steps.append({Step::Kind::Read, object.entry, 0, event.bytes / 4 % object.fields});
    } else if (event.kind == Kind::Write && data_words > 0) {
      replay_.steps.append(
          {Step::Kind::Write, object.entry, 0, object.slot_count + event.bytes / 4 % data_words});
    }
  }

  void store_static(uint32_t number, ShadowObject* target) {
    if (number == static_places_.size()) static_places_.push_back(handles_.take());
    heap_.store(heap_.statics(), number, target);
    replay_.steps.append({Step::Kind::Hold, entry_of(target), 0, static_places_.at(number)});
  }

  void end_use(uint64_t id) {
    ShadowObject& object = *in_use_.extract(id).mapped();
    heap_.end_use(object);
    if (object.entry != 0) entries_.give_back(std::exchange(object.entry, 0));
  }

  /// The newest roots lie on the stack, as a program's locals would, and older ones move to
  /// handles.
  uint32_t free_stack_place() {
    auto place = static_cast<uint32_t>(std::ranges::find(stack_, nullptr) - stack_.begin());
    if (place < kStackPlaces) return place;
    place = next_evicted_++ % kStackPlaces;
    ShadowObject& evicted = *std::exchange(stack_[place], nullptr);
    evicted.place = handles_.take();
    replay_.steps.append({Step::Kind::Move, 0, place, evicted.place});
    return place;
  }

  void hold(ShadowObject& object) {
    object.place = free_stack_place();
    stack_[object.place] = &object;
    replay_.steps.append({Step::Kind::Hold, object.entry, 0, object.place});
  }

  void release_if_free(ShadowObject& object) {
    if (object.is_held() || object.place == kNoPlace) return;
    const uint32_t place = std::exchange(object.place, kNoPlace);
    replay_.steps.append({Step::Kind::Hold, 0, 0, place});
    if (place < kStackPlaces) {
      stack_[place] = nullptr;
    } else {
      handles_.give_back(place);
    }
  }

  void on_change(ShadowObject& object) {
    if (object.is_held() && object.place == kNoPlace) hold(object);
    if (!object.is_held()) changed_.push_back(&object);
  }

  Replay replay_;
  ShadowHeap heap_{[this](ShadowObject& object) { on_change(object); }};
  std::unordered_map<uint64_t, ShadowObject*> in_use_;
  std::map<std::pair<uint32_t, uint64_t>, uint32_t> shapes_;
  std::multiset<std::pair<const ShadowObject*, uint32_t>> thread_roots_;
  std::vector<ShadowObject*> changed_;
  std::vector<uint32_t> static_places_;
  std::array<ShadowObject*, kStackPlaces> stack_{};
  uint32_t next_evicted_ = 0;
  Numbers handles_{kStackPlaces};
  Numbers entries_{1};
};

}  // namespace

Replay plan_replay(const std::string& name, const TraceSource& source) {
  Planner planner;
  mark_last_uses(name, source, [&](const TraceEvent& event) { planner.follow(event); });
  return planner.finish();
}

}  // namespace pimgc::heaps
