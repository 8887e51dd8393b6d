// The hardest case for concurrent marking: the only reference to an object keeps moving, also from
// a cell that the marker has not seen into one that it has.
/* pimgc { "handles": "tables", "options": {"tables": {"default": 1}} } */
#pragma once

#include "workloads/mutators/common/random.hpp"

namespace workload {

struct Cell : gc::Class<2, 0> {
  static constexpr uint32_t kContents = 0, kNumber = 1;
};

inline constexpr uint32_t kCells = 512;

inline uint32_t run(uint32_t mutator) {
  Random random(mutator);
  const gc::Handle table(mutator);
  const auto cell = [&](uint32_t index) { return gc::load(table.get(), index); };
  table.set(gc::allocate_references(kCells));
  for (uint32_t i = 0; i < kCells; ++i) {
    const gc::Root item(gc::allocate<Cell>([&](uint32_t* fields) { fields[Cell::kNumber] = i; }));
    const gc::Root holder(gc::allocate<Cell>());
    gc::store(holder.get(), Cell::kContents, item.get());
    gc::store(table.get(), i, holder.get());
  }
  for (uint32_t turn = 0; turn < 8000; ++turn) {
    const uint32_t first = random.below(kCells);
    const uint32_t second = random.below(kCells);
    const gc::Root moved(gc::load(cell(first), Cell::kContents));
    gc::store(cell(first), Cell::kContents, gc::load(cell(second), Cell::kContents));
    gc::store(cell(second), Cell::kContents, moved.get());
    gc::allocate_words(2);
  }
  uint32_t checksum = 0;
  for (uint32_t i = 0; i < kCells; ++i)
    checksum = mix(checksum, gc::load(gc::load(cell(i), Cell::kContents), Cell::kNumber));
  return checksum;
}

}  // namespace workload
