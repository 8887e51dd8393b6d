#pragma once

#include <algorithm>
#include <cstdint>

#include "models/dpu/counters.hpp"
#include "models/dpu/fast/rotation.hpp"

namespace pimgc::dpu::fast {

/// Shares the rotation's empty slots out between the times when some tasklet waits for a DMA and
/// all others. It works only where such a time begins or ends.
class IdleSlots {
 public:
  explicit IdleSlots(const Rotation& rotation) : rotation_(rotation) {}

  void restart(bool is_in_wait) {
    is_in_wait_ = is_in_wait;
    start_of_wait_ = scaled_outside_waits_ = 0;
  }

  bool is_in_wait() const { return is_in_wait_; }
  void begin_wait() {
    scaled_outside_waits_ += rotation_.scaled_empty_slots(rotation_.now());
    start_of_wait_ = rotation_.now();
    is_in_wait_ = true;
  }
  /// The rotation's members must not have changed since `end`.
  void end_wait(Slot end) {
    // A DMA may take no time at all, but its tasklet has left the rotation only after its slot.
    scaled_outside_waits_ -= rotation_.scaled_empty_slots(std::max(end, start_of_wait_ + 1));
    is_in_wait_ = false;
  }

  /// Adds the empty slots since the restart.
  void hand_in(SlotCycles& slots) const {
    const uint32_t scaled = rotation_.scaled_empty_slots(rotation_.now());
    const uint32_t outside = scaled_outside_waits_ + (is_in_wait_ ? 0 : scaled);
    slots.idle_revolver += outside / rotation_.revolver();
    slots.idle_dma += (scaled - outside) / rotation_.revolver();
  }

 private:
  const Rotation& rotation_;
  bool is_in_wait_ = false;
  Slot start_of_wait_ = 0;
  /// As Rotation::scaled_empty_slots gives them. Outside a wait it lacks that function's present
  /// value.
  uint32_t scaled_outside_waits_ = 0;
};

}  // namespace pimgc::dpu::fast
