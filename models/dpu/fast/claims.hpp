// A sprint may use a cell of WRAM only once the conflicting uses by other tasklets have issued, so
// every cell is used in the true order.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "models/dpu/fast/rotation.hpp"
#include "models/dpu/fast/sharing.hpp"

namespace pimgc::dpu::fast {

class Claims {
 public:
  Claims(size_t wram_bytes, const Rotation& rotation);

  /// By cell. After these, at `distance_to_notes`, is a note for each cell: the readers of one that
  /// is shared, as a TaskletSet, and otherwise the Stamp of its last write.
  Stamp* last_uses() { return table_.data(); }
  /// It is no multiple of a page, so that a cell's two words lie in different sets of the host's
  /// cache.
  static constexpr uint32_t distance_to_notes(uint32_t wram_bytes) {
    return wram_bytes / kCellBytes + 80;
  }
  /// By cell, the tasklet's last read of each that is shared. Call it before the tasklet runs.
  Stamp* shared_reads_of(uint32_t tasklet);

  /// Notes a sprint's use of a cell. Fails if a rival has run ahead through a use of it.
  bool try_to_use(uint32_t cell, Stamp use, Access access);
  /// The tasklet's sprint has read the cell, and will do so again and again until it is rewound.
  void keep_reading(uint32_t cell, uint32_t tasklet) { share(cell, {Stamp::kLastLap, tasklet}); }
  /// For an access in its own turn, which cannot fail. Gives the rivals that must be rewound first.
  TaskletSet take_in_turn(uint32_t cell, uint32_t tasklet, Access access);

  /// Forgets every use. No tasklet may be ahead.
  void clear() { std::ranges::fill(table_, Stamp()); }

 private:
  Stamp& last_write(uint32_t cell) { return table_[cell + distance_to_notes_]; }
  TaskletSet readers(uint32_t cell) { return std::bit_cast<TaskletSet>(last_write(cell)); }
  void set_readers(uint32_t cell, TaskletSet readers) {
    last_write(cell) = std::bit_cast<Stamp>(readers);
  }
  /// The other tasklets that have run ahead through a use of the cell that bars this one.
  TaskletSet rivals(uint32_t cell, uint32_t tasklet, Access access);
  void share(uint32_t cell, Stamp read);

  std::vector<Stamp> table_;
  uint32_t cells_;
  uint32_t distance_to_notes_;
  /// Empty for a tasklet that has never run.
  std::array<std::vector<Stamp>, kMaxTasklets> shared_reads_;
  const Rotation& rotation_;
};

}  // namespace pimgc::dpu::fast
