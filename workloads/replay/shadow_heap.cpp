#include "workloads/replay/shadow_heap.hpp"

#include <algorithm>

namespace pimgc::heaps {
namespace {

constexpr int kLongestSearch = 64;
constexpr uint64_t kLeastSweepDistance = 1024;

}  // namespace

ShadowHeap::ShadowHeap(Listener on_change) : on_change_(std::move(on_change)) {
  statics_.root_count = 1;
}

ShadowObject& ShadowHeap::allocate(uint64_t bytes) {
  if (bytes_ + bytes > next_sweep_) sweep();
  bytes_ += bytes;
  peak_bytes_ = std::max(peak_bytes_, bytes_);
  ShadowObject& object = *objects_.emplace_back(std::make_unique<ShadowObject>());
  object.bytes = bytes;
  object.is_pinned = true;
  peak_pins_ = std::max(peak_pins_, ++pins_);
  return object;
}

void ShadowHeap::store(ShadowObject& object, uint32_t slot, ShadowObject* target) {
  if (slot >= object.slots.size()) object.slots.resize(slot + 1);
  ShadowObject* const old_target = std::exchange(object.slots[slot], target);
  if (old_target == target) return;
  if (target != nullptr && target->is_pinned && can_adopt(object, *target)) {
    set_parent(*target, {&object, slot});
    set_pinned(*target, false);
  } else if (target != nullptr && !has_usable_spare(*target)) {
    target->spare = {&object, slot};
  }
  if (old_target != nullptr && old_target->parent.object == &object &&
      old_target->parent.slot == slot) {
    find_new_paths(*old_target);
  }
}

void ShadowHeap::add_root(ShadowObject& object) {
  if (object.parent.object != nullptr) object.spare = object.parent;
  set_parent(object, {});
  ++object.root_count;
  set_pinned(object, false);
}

void ShadowHeap::drop_root(ShadowObject& object) {
  if (--object.root_count == 0) find_new_paths(object);
  on_change_(object);
}

void ShadowHeap::end_use(ShadowObject& object) {
  object.has_future = false;
  if (!object.is_pinned) return;
  set_pinned(object, false);
  find_new_paths(object);
}

/// Whether `parent` has a path from a root that does not lead through `child`.
bool ShadowHeap::can_adopt(const ShadowObject& parent, const ShadowObject& child) {
  const ShadowObject* top = &parent;
  for (int steps = 0; top != &child && top->parent.object != nullptr;
       ++steps, top = top->parent.object) {
    if (steps == kLongestSearch) return child.children == 0;
  }
  return top != &child && top->is_held();
}

bool ShadowHeap::has_usable_spare(const ShadowObject& object) {
  const auto [spare, slot] = object.spare;
  return spare != nullptr && spare->slots[slot] == &object && can_adopt(*spare, object);
}

void ShadowHeap::set_parent(ShadowObject& child, ShadowObject::Referrer parent) {
  if (child.parent.object != nullptr) --child.parent.object->children;
  child.parent = parent;
  if (parent.object != nullptr) ++parent.object->children;
}

void ShadowHeap::set_pinned(ShadowObject& object, bool is_pinned) {
  if (object.is_pinned != is_pinned) pins_ = is_pinned ? pins_ + 1 : pins_ - 1;
  peak_pins_ = std::max(peak_pins_, pins_);
  object.is_pinned = is_pinned;
  on_change_(object);
}

void ShadowHeap::find_new_paths(ShadowObject& orphan) {
  set_parent(orphan, {});
  for (std::vector<ShadowObject*> pending = {&orphan}; !pending.empty();) {
    ShadowObject& object = *pending.back();
    pending.pop_back();
    if (has_usable_spare(object)) {
      set_parent(object, std::exchange(object.spare, {}));
    } else if (object.has_future) {
      set_pinned(object, true);
    } else {
      for (ShadowObject* child : object.slots) {
        if (child == nullptr || child->parent.object != &object) continue;
        set_parent(*child, {});
        pending.push_back(child);
      }
    }
  }
}

void ShadowHeap::sweep() {
  std::vector<ShadowObject*> pending = {&statics_};
  const auto reach = [&](ShadowObject* object) {
    if (object != nullptr && !std::exchange(object->is_marked, true)) pending.push_back(object);
  };
  statics_.is_marked = true;
  for (const auto& object : objects_) {
    if (object->is_held()) reach(object.get());
  }
  while (!pending.empty()) {
    const ShadowObject* object = pending.back();
    pending.pop_back();
    std::ranges::for_each(object->slots, reach);
  }
  bytes_ = 0;
  for (const auto& object : objects_) {
    if (object->spare.object != nullptr && !object->spare.object->is_marked) object->spare = {};
    if (object->is_marked) bytes_ += object->bytes;
  }
  std::erase_if(objects_,
                [](const auto& object) { return !std::exchange(object->is_marked, false); });
  next_sweep_ = bytes_ + std::max(bytes_ / 4, kLeastSweepDistance + 4 * statics_.slots.size());
}

}  // namespace pimgc::heaps
