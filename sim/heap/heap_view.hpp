// The host's reading of a heap. It shares only gc/abi.hpp with the collectors, and trusts nothing
// that it reads.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "models/dpu/memory.hpp"
#include "sim/heap/heap_map.hpp"

namespace pimgc {

/// A word of the DPU's memory that holds the wrong value.
struct BadWord {
  uint32_t address = 0;
  bool predates_collection = false;  ///< It was already wrong when the collection began.
};

/// The heap is not what a correct collector would leave.
class HeapError : public std::runtime_error {
 public:
  explicit HeapError(const std::string& message, std::optional<BadWord> word = {})
      : runtime_error(message), word_(word) {}

  const std::optional<BadWord>& word() const { return word_; }
  /// The same error, with the place or time at which it was found in front.
  HeapError within(const std::string& context) const {
    return HeapError(context + ": " + what(), word_);
  }

 private:
  std::optional<BadWord> word_;
};

struct Shape {
  gc::Header header = 0;  ///< As an old object would have it.
  uint32_t bytes = 0;
  uint32_t words = 0;                   ///< Those after its head.
  const ClassLayout* layout = nullptr;  ///< Null for an array or a filler.

  /// Empty if the header names no class.
  static std::optional<Shape> of(gc::Header header, const ClassTable& classes);

  uint32_t fields() const { return words; }
  bool is_filler() const { return layout == nullptr && header < gc::kDataArray; }
  bool may_have_slots() const { return layout != nullptr || header >= gc::kRefArray; }
  bool is_slot(uint32_t field) const {
    return layout != nullptr ? layout->is_slot(field) : header >= gc::kRefArray;
  }
  /// A bit for each slot among the 32 fields from `first`, which is a multiple of 32.
  uint32_t slot_word(uint32_t first) const {
    const uint32_t fields = ~0U >> (32 - std::min(words - first, 32U));
    if (layout == nullptr) return header >= gc::kRefArray ? fields : 0;
    return first / 32 < layout->slot_bits.size() ? layout->slot_bits[first / 32] & fields : 0;
  }
  /// Calls `visit(first, slot_word(first))` for all its fields.
  void for_each_slot_word(auto visit) const {
    for (uint32_t first = 0; may_have_slots() && first < words; first += 32) {
      visit(first, slot_word(first));
    }
  }
};

struct Census {
  uint64_t objects = 0;
  uint64_t bytes = 0;

  Census operator+(const Census& other) const {
    return {objects + other.objects, bytes + other.bytes};
  }
};

/// Every member throws HeapError where the heap is malformed.
class HeapView {
 public:
  /// Where heaps are private, the spaces and roots are those of the actor `heap`.
  HeapView(const HeapMap& map, const dpu::Memory& wram, const dpu::Memory& mram, uint32_t heap = 0)
      : map_(map), wram_(wram), mram_(mram), heap_(heap) {}

  const HeapMap& map() const { return map_; }
  gc::Region room() const { return map_.room_of(heap_); }
  bool is_young(gc::Ref ref) const { return ref != 0 && ref < map_.mram_base; }
  /// Whether an object of this size could lie there: in WRAM, or in this heap's part of MRAM.
  bool could_hold(gc::Ref object, uint32_t bytes) const;

  uint32_t word(uint32_t address) const {
    const dpu::Memory& memory = memory_at(address);
    if (address % 4 != 0 || !memory.contains(address, 4)) fail_address(address);
    return memory.word(address);
  }

  /// The bytes of an object, its head included. They may be copied to `buffer`.
  const char* bytes_of(gc::Ref object, uint32_t bytes, std::string& buffer) const {
    const dpu::Memory& memory = memory_at(object);
    if (!memory.contains(object, bytes)) fail_address(object);
    return memory.view(object, bytes, buffer);
  }
  /// Asks the host to cache an object that will soon be read. Any address is allowed.
  void prefetch(gc::Ref object, uint32_t bytes = 1) const { mram_.prefetch(object, bytes); }

  /// What a mutator gets for a slot's value: under a read barrier, the object's newest copy.
  gc::Ref resolve(gc::Ref value) const { return map_.forwards_lazily ? newest_copy(value) : value; }
  gc::Ref reference(uint32_t slot) const { return resolve(word(slot)); }

  /// The spaces as the collector has set them.
  gc::Heap unchecked_spaces() const;
  gc::Heap spaces() const;
  Shape shape(gc::Ref object) const {
    const std::optional<Shape> found = try_shape(object);
    if (!found) fail_header(object);
    return *found;
  }
  /// Empty if its header names no class.
  [[gnu::always_inline]] std::optional<Shape> try_shape(gc::Ref object) const {
    const gc::Header header = word(object);
    const bool is_cached = is_young(object) && is_young(header);
    return Shape::of(header + (is_cached ? map_.launch.class_shift : 0), map_.classes);
  }

  /// The addresses of the slots on one mutator's shadow stack, or on those of all.
  std::vector<uint32_t> stack_roots(std::optional<uint32_t> only = {}) const;
  /// Those of all, and then the handles.
  std::vector<uint32_t> roots() const;
  /// Those, and then the weak handles.
  std::vector<uint32_t> strong_and_weak_roots() const;

  /// Calls `visit(object, shape)` for each object in [start, top), where they lie side by side.
  template <class Visit>
  void walk(uint32_t start, uint32_t top, Visit visit) const {
    for (gc::Ref object = start; object < top;) {
      const Shape found = shape(object);
      if (found.bytes > top - object) fail_overrun(object, top);
      if (!found.is_filler()) visit(object, found);
      object += found.bytes;
    }
  }

  /// Calls `visit(field, slot's address)` for each slot of an object.
  template <class Visit>
  static void for_each_slot(gc::Ref object, const Shape& found, Visit visit) {
    found.for_each_slot_word([&](uint32_t first, uint32_t slots) {
      for (; slots != 0; slots &= slots - 1) {
        const uint32_t field = first + std::countr_zero(slots);
        visit(field, gc::field_address(object, field));
      }
    });
  }

  Census census(uint32_t start, uint32_t top) const;

 private:
  const dpu::Memory& memory_at(uint32_t address) const {
    return address < map_.mram_base ? wram_ : mram_;
  }
  gc::Ref newest_copy(gc::Ref object) const;
  [[noreturn]] static void fail_address(uint32_t address);
  [[noreturn]] void fail_header(gc::Ref object) const;
  [[noreturn]] static void fail_overrun(gc::Ref object, uint32_t top);

  const HeapMap& map_;
  const dpu::Memory& wram_;
  const dpu::Memory& mram_;
  uint32_t heap_;
};

inline std::optional<Shape> Shape::of(gc::Header header, const ClassTable& classes) {
  if (!gc::has_class(header)) {
    // No MRAM holds a longer array, and its size in bytes would wrap.
    const uint32_t words = classes.array_words(header);
    if (words > gc::kMaxArrayWords / 2) return std::nullopt;
    return Shape{header, gc::object_bytes(words), words};
  }
  const ClassLayout* layout = classes.find(header);
  if (layout == nullptr) return std::nullopt;
  return Shape{header, layout->bytes, (layout->bytes - 8) / 4, layout};
}

inline bool HeapView::could_hold(gc::Ref object, uint32_t bytes) const {
  if (object % 8 != 0) return false;
  if (is_young(object)) return map_.launch.young_bytes > 0 && wram_.contains(object, bytes);
  const gc::Region own = room();
  return object >= own.start && uint64_t{object} + bytes <= own.end;
}

/// The addresses of a table's words.
std::vector<uint32_t> slots_of(const gc::Table& table);

}  // namespace pimgc
