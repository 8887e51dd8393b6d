#include "sim/heap/class_table.hpp"

#include <utility>

#include "support/bytes.hpp"

namespace pimgc {
namespace {

constexpr uint32_t kMapBytes = sizeof(gc::SlotMap);

}  // namespace

gc::Header ClassTable::add(ClassLayout layout) {
  const gc::Header header = next_header();
  classes_.push_back(std::move(layout));
  return header;
}

gc::Header ClassTable::header_for(const heaps::HeapObject& object) {
  if (object.is_array) {
    return object.slots > 0 ? gc::kRefArray + object.slots
                            : gc::kDataArray + static_cast<uint32_t>(object.data_words);
  }
  gc::Header& header = by_shape_[{object.bytes(), object.slots}];
  if (header != 0) return header;
  ClassLayout layout{static_cast<uint32_t>(object.bytes()), std::vector(object.slots / 32, ~0U)};
  if (object.slots % 32 != 0 || object.slots == 0) {
    layout.slot_bits.push_back((1U << object.slots % 32) - 1);
  }
  return header = add(std::move(layout));
}

gc::Header ClassTable::next_header() const {
  return address_ + static_cast<uint32_t>(classes_.size()) * kEntryBytes;
}

std::string ClassTable::image() const {
  std::string entries;
  std::string maps;
  uint32_t map_address = next_header();
  for (const ClassLayout& layout : classes_) {
    for (size_t i = 0; i < layout.slot_bits.size(); ++i, map_address += kMapBytes) {
      const bool is_last = i + 1 == layout.slot_bits.size();
      const gc::SlotMap map{layout.slot_bits[i], is_last ? 0 : map_address + kMapBytes};
      if (i == 0) append_bytes(entries, gc::ClassEntry{layout.bytes, map_address, map});
      append_bytes(maps, map);
    }
  }
  return entries + maps;
}

}  // namespace pimgc
