// All that a workload sees of the heap, under any collector.
//
// Objects may move in `allocate`, `store`, `Handle::set`, `safepoint` and `collect`. A Ref is
// good only until the next of those; keep it in a Root or a Handle to have it longer.
#pragma once

#include "gc/runtime/access.hpp"
#include "gc/runtime/allocation.hpp"

namespace gc {

/// A new, zeroed instance of a Class. `initialise` may set its fields that are not references.
template <class T>
Ref allocate(auto&& initialise) {
  return detail::new_instance<T>(initialise);
}

template <class T>
Ref allocate() {
  return allocate<T>([](uint32_t* /*fields*/) {});
}

inline Ref allocate_references(uint32_t count) { return detail::new_array(kRefArray, count); }
inline Ref allocate_words(uint32_t count) { return detail::new_array(kDataArray, count); }

/// For a class that only the host knows, and so is in no layout cache.
inline Ref allocate_with_header(Header header, uint32_t bytes) {
  return detail::new_zeroed(header, bytes);
}

/// Reads any field.
[[gnu::always_inline]] inline uint32_t load(Ref object, uint32_t field) {
  const uint32_t address = field_address(object, field);
  return is_in_wram(object) ? wram(address) : detail::read_mram_word(address);
}

inline uint32_t length_of(Ref array) {
  return array_words(is_in_wram(array) ? wram(array) : detail::read_mram_word(array));
}

/// Writes a field that holds a reference.
[[gnu::always_inline]] inline void store(Ref object, uint32_t field, Ref value) {
  if (is_in_wram(object)) {
    detail::store_in_wram(field_address(object, field), value);
  } else {
    detail::store_in_mram(field_address(object, field), value);
  }
}

/// Writes a field that does not.
inline void store_word(Ref object, uint32_t field, uint32_t value) {
  if (is_in_wram(object)) {
    wram(field_address(object, field)) = value;
  } else {
    detail::write_mram_word(field_address(object, field), value);
  }
}

/// Lets a collection that another mutator wants go ahead. Allocating does too.
inline void safepoint() {
  if (World::is_stopping()) World::stop({});
}

/// Collects the whole heap.
inline void collect() { World::stop({.full = true}); }

/// A reference on the mutator's shadow stack, which lives as long as its scope.
class Root {
 public:
  [[gnu::always_inline]] Root() : Root(0) {}
  [[gnu::always_inline]] explicit Root(Ref ref) : link_{ref, shadow_stacks[mutator_id()]} {
    shadow_stacks[mutator_id()] = address_of(&link_);
  }
  [[gnu::always_inline]] ~Root() { shadow_stacks[mutator_id()] = link_.previous; }
  Root(const Root&) = delete;
  Root& operator=(const Root&) = delete;

  Ref get() const { return link_.ref; }
  void set(Ref ref) { link_.ref = ref; }

 private:
  mutable RootLink link_;  ///< The collector rewrites it, even in a const Root.
};

/// An entry of the handle table in MRAM: a root that outlives any scope.
class Handle {
 public:
  explicit Handle(uint32_t index) : slot_(launch.handles.address + 4 * index) {
    require(index < launch.handles.count);
  }

  Ref get() const { return detail::read_mram_word(slot_); }
  void set(Ref ref) const { detail::store_in_mram(slot_, ref); }

 private:
  uint32_t slot_;
};

/// Follows its object when it moves and becomes null when it dies, but keeps nothing alive.
class WeakHandle {
 public:
  explicit WeakHandle(uint32_t index) : index_(index) {
    require(index < launch.weak_handles.count);
  }

  Ref get() const {
    const Ref ref = peek();
    Collector::after_weak_load(ref);
    return ref;
  }
  /// Only for an object that is known to be strongly reachable.
  Ref peek() const { return detail::read_mram_word(slot()); }
  void set(Ref ref) const {
    detail::write_mram_word(slot(), ref);
    Collector::after_weak_store(index_, ref);
  }

 private:
  uint32_t slot() const { return launch.weak_handles.address + 4 * index_; }

  uint32_t index_;
};

}  // namespace gc
