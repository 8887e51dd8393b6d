#include "sim/heap/object_index.hpp"

namespace pimgc {

void ObjectIndex::rebuild(const HeapView& heap, const gc::Extent& space) {
  *this = {};
  start_ = top_ = space.start;
  extend(heap, space);
}

void ObjectIndex::extend(const HeapView& heap, const gc::Extent& space) {
  if (space.start != start_ || space.top < top_) {
    rebuild(heap, space);
    return;
  }
  starts_.resize((space.top - start_) / 8);
  slots_.resize((space.top - start_) / 4);
  heap.walk(top_, space.top, [&](gc::Ref object, const Shape& shape) {
    ++objects_;
    starts_[(object - start_) / 8] = true;
    HeapView::for_each_slot(object, shape, [&](uint32_t /*field*/, uint32_t slot) {
      slots_[(slot - start_) / 4] = true;
    });
  });
  top_ = space.top;
}

gc::Ref ObjectIndex::object_at(uint32_t address) const {
  address &= ~7U;
  while (address > start_ && !is_object(address)) address -= 8;
  return address;
}

}  // namespace pimgc
