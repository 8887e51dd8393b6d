#pragma once

#include <cstdint>
#include <vector>

#include "sim/heap/heap_view.hpp"

namespace pimgc {

/// Which words of a space start an object, and which are slots.
class ObjectIndex {
 public:
  /// Forgets everything, and reads the space from its start.
  void rebuild(const HeapView& heap, const gc::Extent& space);
  /// Reads only the objects that were added at the top, if the space has not moved or shrunk.
  void extend(const HeapView& heap, const gc::Extent& space);

  uint32_t start() const { return start_; }
  uint32_t top() const { return top_; }
  uint64_t objects() const { return objects_; }

  bool contains(uint32_t address) const { return address >= start_ && address < top_; }
  bool is_object(uint32_t address) const {
    return address % 8 == 0 && contains(address) && starts_[(address - start_) / 8];
  }
  bool is_slot(uint32_t address) const {
    return contains(address) && slots_[(address - start_) / 4];
  }
  /// The last object that starts at or before an address of the space.
  gc::Ref object_at(uint32_t address) const;

 private:
  uint32_t start_ = 0;
  uint32_t top_ = 0;
  uint64_t objects_ = 0;
  std::vector<bool> starts_;
  std::vector<bool> slots_;
};

}  // namespace pimgc
