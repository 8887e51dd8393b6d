// The classes of a run, as the host knows them and as it lays them out in MRAM.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "gc/abi.hpp"
#include "workloads/import/heap_graph.hpp"

namespace pimgc {

struct ClassLayout {
  uint32_t bytes = 0;
  std::vector<uint32_t> slot_bits;  ///< One word for each 32 fields, and at least one.

  bool is_slot(uint32_t field) const {
    return field / 32 < slot_bits.size() && (slot_bits[field / 32] >> field % 32 & 1) != 0;
  }
};

class ClassTable {
 public:
  explicit ClassTable(uint32_t address, bool has_array_tags = false)
      : address_(address),
        length_bits_(gc::kMaxArrayWords & ~(has_array_tags ? gc::kArrayTagBits : 0)) {}

  /// Gives the header of the class's instances.
  gc::Header add(ClassLayout layout);
  /// An imported object's. Adds a class for each new shape.
  gc::Header header_for(const heaps::HeapObject& object);
  /// Null if the header names no entry.
  const ClassLayout* find(gc::Header header) const {
    const uint32_t offset = header - address_;
    if (offset % kEntryBytes != 0 || offset / kEntryBytes >= classes_.size()) return nullptr;
    return &classes_[offset / kEntryBytes];
  }

  /// The length of an array or a filler.
  uint32_t array_words(gc::Header header) const { return header & length_bits_; }

  uint32_t address() const { return address_; }
  gc::Header next_header() const;
  /// The entries, and after them their slot maps.
  std::string image() const;

 private:
  static constexpr uint32_t kEntryBytes = sizeof(gc::ClassEntry);

  uint32_t address_;
  gc::Header length_bits_;
  std::vector<ClassLayout> classes_;
  std::map<std::pair<uint64_t, uint32_t>, gc::Header> by_shape_;
};

}  // namespace pimgc
