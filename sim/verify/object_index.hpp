#pragma once

#include <cstdint>

#include "sim/heap/granule_map.hpp"
#include "sim/heap/heap_view.hpp"

namespace pimgc {

/// The objects that a mutator may still reach: the survivors of the collections so far, and all
/// that were allocated since. It asks nothing of the memory between them.
class ObjectIndex {
 public:
  /// What it knows of one block.
  struct Block {
    GranuleSet in_use = 0;  ///< Part of an object, or of a table of handles.
    GranuleSet starts = 0;
    GranuleSet stored = 0;  ///< A mutator has written these since the heap was last copied.
    GranuleSet fresh = 0;   ///< Their objects have met no collection yet.
    uint64_t slots = 0;     ///< A bit for each word.
  };

  /// What is known of an object when it is added.
  enum class State : uint8_t { Unchanged, Stored, Fresh };

  explicit ObjectIndex(const HeapMap& map);

  const Block& block_at(uint32_t address) const { return blocks_.get(address); }
  bool is_in_use(uint32_t address) const { return has(address, &Block::in_use); }
  bool is_fresh(uint32_t address) const { return has(address, &Block::fresh); }
  bool is_object(uint32_t address) const {
    return address % kGranuleBytes == 0 && has(address, &Block::starts);
  }
  bool is_slot(uint32_t address) const {
    return (block_at(address).slots >> address % kBlockBytes / 4 & 1) != 0;
  }
  /// The object around an address, or null.
  gc::Ref object_at(uint32_t address) const;
  uint32_t bytes_of(gc::Ref object) const;
  /// The first object that shares an address with the range, or null.
  gc::Ref first_overlap(uint32_t start, uint32_t bytes) const;
  /// The size of all the objects in MRAM.
  uint64_t old_bytes() const { return old_bytes_; }
  /// The end of the highest that has been added since `erase_all`.
  uint32_t old_end() const { return old_end_; }

  /// The range must be free. A fresh object also counts as stored.
  void add(gc::Ref object, uint32_t bytes, State state);
  void add_slots(gc::Ref object, const Shape& shape);
  void erase(uint32_t start, uint32_t bytes);
  /// Erases only what is fresh of a range in MRAM.
  void erase_fresh(uint32_t start, uint32_t bytes);
  void erase_young();
  void erase_all();

  /// It passes over the granules that are not in use.
  void note_store(uint32_t start, uint32_t bytes);
  void forget_stores(uint32_t block) { blocks_[block].stored = 0; }
  void age(uint32_t start, uint32_t bytes);

  void for_each_object(auto visit, uint32_t end = ~0U) const {
    blocks_.for_each([&](uint32_t address,
                         const Block& block) { for_each_granule(address, block.starts, visit); },
                     end);
  }

 private:
  bool has(uint32_t address, GranuleSet Block::* set) const {
    return (block_at(address).*set & granule_of(address)) != 0;
  }
  void erase_granules(uint32_t block, GranuleSet granules);
  void add_tables(State state);

  const HeapMap& map_;
  BlockMap<Block> blocks_;
  uint64_t old_bytes_ = 0;
  uint32_t old_end_ = 0;
};

/// Has both words of each of the granules.
constexpr uint64_t words_of(GranuleSet granules) {
  uint64_t words = granules;
  words = (words | words << 16) & 0x0000'ffff'0000'ffff;
  words = (words | words << 8) & 0x00ff'00ff'00ff'00ff;
  words = (words | words << 4) & 0x0f0f'0f0f'0f0f'0f0f;
  words = (words | words << 2) & 0x3333'3333'3333'3333;
  return 3 * ((words | words << 1) & 0x5555'5555'5555'5555);
}

}  // namespace pimgc
