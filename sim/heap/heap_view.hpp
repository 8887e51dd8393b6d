// The host's reading of a heap. It shares only gc/abi.hpp with the collectors, and trusts nothing
// that it reads.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

#include "models/dpu/memory.hpp"
#include "sim/heap/heap_map.hpp"

namespace pimgc {

/// The heap is not what a correct collector would leave.
class HeapError : public std::runtime_error {
  using runtime_error::runtime_error;
};

struct Shape {
  gc::Header header = 0;  ///< As an old object would have it.
  uint32_t bytes = 0;
  const ClassLayout* layout = nullptr;  ///< Null for an array or a filler.

  uint32_t fields() const { return layout != nullptr ? (bytes - 8) / 4 : gc::array_words(header); }
  bool is_filler() const { return layout == nullptr && header < gc::kDataArray; }
  bool may_have_slots() const { return layout != nullptr || header >= gc::kRefArray; }
  bool is_slot(uint32_t field) const {
    return layout != nullptr ? layout->is_slot(field) : header >= gc::kRefArray;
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
  bool is_young(gc::Ref ref) const { return ref != 0 && ref < map_.mram_base; }

  uint32_t word(uint32_t address) const {
    const dpu::Memory& memory = address < map_.mram_base ? wram_ : mram_;
    if (address % 4 != 0 || !memory.contains(address, 4)) fail_address(address);
    uint32_t value = 0;
    std::memcpy(&value, memory.data() + address, sizeof value);
    return value;
  }

  gc::Heap spaces() const;
  Shape shape(gc::Ref object) const;

  /// The addresses of the slots on the shadow stacks.
  std::vector<uint32_t> stack_roots() const;
  /// Those, and then the handles.
  std::vector<uint32_t> roots() const;

  /// Calls `visit(object, shape)` for each object in [start, top).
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
    for (uint32_t field = 0; found.may_have_slots() && field < found.fields(); ++field) {
      if (found.is_slot(field)) visit(field, gc::field_address(object, field));
    }
  }

  Census census(uint32_t start, uint32_t top) const;

 private:
  [[noreturn]] static void fail_address(uint32_t address);
  [[noreturn]] static void fail_overrun(gc::Ref object, uint32_t top);

  const HeapMap& map_;
  const dpu::Memory& wram_;
  const dpu::Memory& mram_;
  uint32_t heap_;
};

}  // namespace pimgc
