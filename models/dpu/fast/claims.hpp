// A sprint may use a cell of WRAM only once the conflicting uses by other tasklets have issued, so
// every cell is used in the true order.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "models/dpu/fast/rotation.hpp"
#include "models/dpu/fast/sharing.hpp"

namespace pimgc::dpu::fast {

class Claims {
 public:
  Claims(size_t wram_bytes, const Rotation& rotation);

  /// By cell.
  Claim* table() { return claims_.data(); }
  /// By cell, the tasklet's last read of each that is shared. Call it before the tasklet runs.
  Stamp* shared_reads_of(uint32_t tasklet);

  /// Notes a sprint's use of a cell. Fails if a rival has run ahead through a use of it.
  bool try_to_use(uint32_t cell, Stamp use, Access access);
  /// The same for a read that may be repeated in any turn until the tasklet's next event.
  bool try_to_poll(uint32_t cell, uint32_t tasklet);
  /// For an access in its own turn, which cannot fail. Gives the rivals that must be rewound first.
  TaskletSet take_in_turn(uint32_t cell, uint32_t tasklet, Access access);

  /// Forgets every use. No tasklet may be ahead.
  void clear() { std::ranges::fill(claims_, Claim()); }

 private:
  /// The other tasklets that have run ahead through a use of the cell that bars this one.
  TaskletSet rivals(uint32_t cell, uint32_t tasklet, Access access) const;
  void share(uint32_t cell, Stamp read);

  std::vector<Claim> claims_;
  /// Empty for a tasklet that has never run.
  std::array<std::vector<Stamp>, kMaxTasklets> shared_reads_;
  const Rotation& rotation_;
};

}  // namespace pimgc::dpu::fast
