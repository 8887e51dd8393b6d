// A sprint may use a cell of WRAM only once the conflicting uses by other tasklets have issued, so
// every cell is used in the true order.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <memory>
#include <vector>

#include "models/dpu/fast/contention.hpp"
#include "models/dpu/fast/rotation.hpp"
#include "models/dpu/fast/sharing.hpp"

namespace pimgc::dpu::fast {

/// Each cell has the stamp of its last use by a sprint, and every earlier use by another tasklet
/// has issued. A cell that several read at once is shared instead, and each reader keeps its own
/// stamp. A rewind leaves its stamps behind, which costs only time.
class Claims {
 public:
  /// Stands for the last use of a shared cell.
  static constexpr Stamp kShared = Stamp::last_of(Stamp::kLastLap);

  Claims(size_t wram_bytes, const Rotation& rotation);

  /// Whether the tasklet surely has no rival for the cell, given that all turns up to `settled`
  /// have issued.
  bool is_open_to(uint32_t tasklet, uint32_t cell, Stamp settled) const {
    return table_[cell].tasklet() == tasklet || table_[cell] <= settled;
  }
  /// The same for the cells of one access or DMA.
  bool are_open_to(uint32_t tasklet, uint32_t first, uint32_t count, Stamp settled) const;

  /// Notes a sprint's use of a cell. Fails if a rival has run ahead through a use of it.
  bool try_to_use(uint32_t cell, Stamp use, Access access);
  /// The tasklet's sprint has read the cell, and will do so again and again until it is rewound.
  void keep_reading(uint32_t cell, uint32_t tasklet) { share(cell, {Stamp::kLastLap, tasklet}); }
  /// For an access in its own turn, which cannot fail. Gives the rivals that must be rewound first.
  TaskletSet take_in_turn(uint32_t cell, uint32_t tasklet, Access access);
  /// Forgets every use. No tasklet may be ahead.
  void clear() { std::ranges::fill(table_, Stamp()); }

  // Host code does the easy cases of `try_to_use` itself, on these tables.

  /// By cell. At `distance_to_notes` from each is its note: the TaskletSet of its readers if it is
  /// shared, and otherwise the stamp of its last write.
  Stamp* last_uses() { return table_.data(); }
  /// The gap puts a cell's two words into different sets of the host's cache.
  static constexpr uint32_t distance_to_notes(uint32_t wram_bytes) {
    return wram_bytes / kCellBytes + 80;
  }
  /// By cell, the tasklet's last read of each that is shared. Call it once, before the tasklet
  /// runs.
  StampWord* shared_reads_of(uint32_t tasklet);

 private:
  /// Stands for the last use of a cell that no sprint may use. Its note counts the uses in turns
  /// until that ends.
  static constexpr Stamp kContended{Stamp::kLastLap, kShared.tasklet() - 1};

  Stamp& last_write(uint32_t cell) { return table_[cell + distance_to_notes_]; }
  uint32_t note(uint32_t cell) { return std::bit_cast<uint32_t>(last_write(cell)); }
  void set_note(uint32_t cell, uint32_t note) { last_write(cell) = std::bit_cast<Stamp>(note); }
  /// The other tasklets that have run ahead through a use of the cell that bars this one.
  TaskletSet rivals(uint32_t cell, uint32_t tasklet, Access access);
  void share(uint32_t cell, Stamp read);

  std::vector<Stamp> table_;
  uint32_t cells_;
  uint32_t distance_to_notes_;
  /// Null for a tasklet that has never run. A stamp is set before it is read, so the host backs
  /// only the few pages that hold shared cells.
  std::array<std::unique_ptr<StampWord[]>, kMaxTasklets> shared_reads_;
  Contention contention_;
  const Rotation& rotation_;
};

inline bool Claims::are_open_to(uint32_t tasklet, uint32_t first, uint32_t count,
                                Stamp settled) const {
  if (count <= 2) {
    return is_open_to(tasklet, first, settled) && is_open_to(tasklet, first + count - 1, settled);
  }
  // A longer DMA has an even number of cells, which are taken four at a time.
  using Words [[gnu::vector_size(16)]] = int32_t;
  Words closed{};
  for (uint32_t done = 0; done < count; done += 4) {
    Words uses;
    std::memcpy(&uses, &table_[first + std::min(done, count - 4)], sizeof uses);
    closed |= ((uses & (Stamp::kLap - 1)) != static_cast<int32_t>(tasklet)) &
              (uses > std::bit_cast<int32_t>(settled));
  }
  return (closed[0] | closed[1] | closed[2] | closed[3]) == 0;
}

}  // namespace pimgc::dpu::fast
