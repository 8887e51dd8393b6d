#include "models/dpu/fast/claims.hpp"

#include <utility>

namespace pimgc::dpu::fast {

Claims::Claims(size_t wram_bytes, const Rotation& rotation)
    : cells_(wram_bytes / kCellBytes),
      distance_to_notes_(distance_to_notes(wram_bytes)),
      rotation_(rotation) {
  table_.resize(distance_to_notes_ + cells_);
}

StampWord* Claims::shared_reads_of(uint32_t tasklet) {
  shared_reads_[tasklet] = std::make_unique_for_overwrite<StampWord[]>(cells_);
  return shared_reads_[tasklet].get();
}

TaskletSet Claims::rivals(uint32_t cell, uint32_t tasklet, Access access) {
  TaskletSet ahead = 0;
  const auto ask = [&](Stamp use) {
    ahead |= static_cast<TaskletSet>(rotation_.is_ahead(use)) << use.tasklet();
  };
  if (table_[cell] != kShared) {
    // An earlier user's write has issued or been undone, whatever its stamp says.
    const bool has_written = last_write(cell).tasklet() == table_[cell].tasklet();
    if (access == Access::Write) ask(table_[cell]);
    if (access == Access::Read && has_written) ask(last_write(cell));
  } else if (access == Access::Write) {
    for_each_in(note(cell),
                [&](uint32_t reader) { ask(std::bit_cast<Stamp>(shared_reads_[reader][cell])); });
  }
  return ahead & ~(1U << tasklet);
}

void Claims::share(uint32_t cell, Stamp read) {
  if (const Stamp last = std::exchange(table_[cell], kShared); last != kShared) {
    set_note(cell, 0);
    if (rotation_.is_ahead(last)) share(cell, last);
  }
  set_note(cell, note(cell) | 1U << read.tasklet());
  shared_reads_[read.tasklet()][cell] = std::bit_cast<StampWord>(read);
}

bool Claims::try_to_use(uint32_t cell, Stamp use, Access access) {
  Stamp& last = table_[cell];
  if (last == kContended || rivals(cell, use.tasklet(), access) != 0) return false;
  if (access == Access::Write) {
    last = last_write(cell) = use;
  } else if (last == kShared || (last.tasklet() != use.tasklet() && rotation_.is_ahead(last))) {
    share(cell, use);
  } else {
    last = use;
  }
  return true;
}

TaskletSet Claims::take_in_turn(uint32_t cell, uint32_t tasklet, Access access) {
  if (table_[cell] == kContended) {
    set_note(cell, note(cell) - 1);
    if (note(cell) == 0) table_[cell] = {};
    return 0;
  }
  const TaskletSet to_rewind = rivals(cell, tasklet, access);
  if (access == Access::Write || to_rewind != 0) table_[cell] = last_write(cell) = {};
  if (to_rewind != 0 && contention_.note_rewind(cell, rotation_.lap())) {
    table_[cell] = kContended;
    set_note(cell, Contention::kUses);
  }
  return to_rewind;
}

}  // namespace pimgc::dpu::fast
