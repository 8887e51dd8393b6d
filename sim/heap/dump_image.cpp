#include "sim/heap/dump_image.hpp"

#include <map>
#include <utility>

namespace pimgc {
namespace {

uint64_t bytes_of(const heaps::HeapObject& object) {
  return (sizeof(gc::Head) + 4 * (object.slots + object.data_words) + 7) / 8 * 8;
}

ClassLayout layout_of(const heaps::HeapObject& object) {
  ClassLayout layout{static_cast<uint32_t>(bytes_of(object)), {0}};
  for (uint32_t slot = 0; slot < object.slots; ++slot) {
    layout.slot_bits.resize(slot / 32 + 1);
    layout.slot_bits.back() |= 1U << slot % 32;
  }
  return layout;
}

}  // namespace

DumpImage::DumpImage(const heaps::HeapGraph& graph, ClassTable& classes) : graph_(graph) {
  std::map<std::pair<uint64_t, uint32_t>, gc::Header> by_shape;
  for (const heaps::HeapObject& object : graph.objects) {
    offsets_.push_back(offsets_.back() + bytes_of(object));
    if (object.is_array) {
      const auto data_words = static_cast<uint32_t>(object.data_words);
      headers_.push_back(object.slots > 0 ? gc::kRefArray + object.slots
                                          : gc::kDataArray + data_words);
      continue;
    }
    gc::Header& header = by_shape[{bytes_of(object), object.slots}];
    if (header == 0) header = classes.add(layout_of(object));
    headers_.push_back(header);
  }
}

void DumpImage::write(dpu::Memory& mram, uint32_t start, const gc::Table& handles) const {
  const auto address_of = [&](heaps::ObjectIndex index) {
    return index == heaps::kNull ? 0 : start + static_cast<uint32_t>(offsets_[index]);
  };
  std::vector<uint32_t> words;
  for (heaps::ObjectIndex index = 0; index < graph_.objects.size(); ++index) {
    const heaps::HeapObject& object = graph_.objects[index];
    words = {headers_[index], 0};
    for (const heaps::ObjectIndex target : graph_.edges_of(object)) {
      words.push_back(address_of(target));
    }
    for (uint32_t word = 0; word < object.data_words; ++word) {
      words.push_back(index * 0x9e3779b1 + word);
    }
    mram.write(address_of(index), {reinterpret_cast<const char*>(words.data()), 4 * words.size()});
  }
  for (size_t i = 0; i < graph_.roots.size(); ++i) {
    mram.write_as(handles.address + 4 * i, address_of(graph_.roots[i]));
  }
}

}  // namespace pimgc
