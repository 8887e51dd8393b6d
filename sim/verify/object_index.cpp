#include "sim/verify/object_index.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace pimgc {

ObjectIndex::ObjectIndex(const HeapMap& map) : map_(map) { add_tables(State::Stored); }

gc::Ref ObjectIndex::object_at(uint32_t address) const {
  for (address -= address % kGranuleBytes; is_in_use(address); address -= kGranuleBytes) {
    if (is_object(address)) return address;
  }
  return 0;
}

uint32_t ObjectIndex::bytes_of(gc::Ref object) const {
  GranuleSet later = -(2 * granule_of(object));
  for (uint32_t address = object - object % kBlockBytes;; address += kBlockBytes, later = ~0U) {
    const Block& block = block_at(address);
    const GranuleSet outside = (block.starts | ~block.in_use) & later;
    if (outside != 0) return address + kGranuleBytes * std::countr_zero(outside) - object;
  }
}

gc::Ref ObjectIndex::first_overlap(uint32_t start, uint32_t bytes) const {
  gc::Ref first = 0;
  for_each_block(start, bytes, [&](uint32_t block, GranuleSet granules) {
    const GranuleSet taken = block_at(block).in_use & granules;
    if (taken == 0 || first != 0) return;
    first = object_at(block + kGranuleBytes * std::countr_zero(taken));
  });
  return first;
}

void ObjectIndex::add(gc::Ref object, uint32_t bytes, State state) {
  GranuleSet start = granule_of(object);
  for_each_block(object, bytes, [&](uint32_t address, GranuleSet granules) {
    Block& block = blocks_[address];
    block.in_use |= granules;
    block.starts |= std::exchange(start, 0);
    if (state != State::Unchanged) block.stored |= granules;
    if (state == State::Fresh) block.fresh |= granules;
  });
  if (object >= map_.mram_base) old_bytes_ += bytes;
  old_end_ = std::max(old_end_, object + bytes);
}

void ObjectIndex::add_slots(gc::Ref object, const Shape& shape) {
  shape.for_each_slot_word([&](uint32_t first_field, uint64_t slots) {
    const uint32_t address = gc::field_address(object, first_field);
    const uint32_t word = address % kBlockBytes / 4;
    blocks_[address].slots |= slots << word;
    const uint64_t in_next_block = slots >> 1 >> (63 - word);
    if (in_next_block != 0) blocks_[address + kBlockBytes].slots |= in_next_block;
  });
}

void ObjectIndex::erase_granules(uint32_t block, GranuleSet granules) {
  auto& [in_use, starts, stored, fresh, slots] = blocks_[block];
  for (GranuleSet* set : {&in_use, &starts, &stored, &fresh}) *set &= ~granules;
  slots &= ~words_of(granules);
}

void ObjectIndex::erase(uint32_t start, uint32_t bytes) {
  for_each_block(start, bytes,
                 [&](uint32_t block, GranuleSet granules) { erase_granules(block, granules); });
  if (start >= map_.mram_base) old_bytes_ -= bytes;
}

void ObjectIndex::erase_fresh(uint32_t start, uint32_t bytes) {
  for_each_block(start, bytes, [&](uint32_t block, GranuleSet granules) {
    const GranuleSet fresh = granules & block_at(block).fresh;
    erase_granules(block, fresh);
    old_bytes_ -= kGranuleBytes * std::popcount(fresh);
  });
}

void ObjectIndex::erase_young() { blocks_.reset_below(map_.mram_base); }

void ObjectIndex::erase_all() {
  blocks_ = {};
  old_bytes_ = old_end_ = 0;
  add_tables(State::Unchanged);
}

void ObjectIndex::note_store(uint32_t start, uint32_t bytes) {
  for_each_block(start, bytes, [&](uint32_t block, GranuleSet granules) {
    if (const GranuleSet used = granules & block_at(block).in_use) blocks_[block].stored |= used;
  });
}

void ObjectIndex::age(uint32_t start, uint32_t bytes) {
  for_each_block(start, bytes,
                 [&](uint32_t block, GranuleSet granules) { blocks_[block].fresh &= ~granules; });
}

void ObjectIndex::add_tables(State state) {
  for (const gc::Table& table : {map_.launch.handles, map_.launch.weak_handles}) {
    for (const uint32_t slot : slots_of(table)) {
      Block& block = blocks_[slot];
      block.in_use |= granule_of(slot);
      if (state == State::Stored) block.stored |= granule_of(slot);
      block.slots |= uint64_t{1} << slot % kBlockBytes / 4;
    }
  }
}

}  // namespace pimgc
