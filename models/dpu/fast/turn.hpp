// A turn runs one instruction at its true place in the issue order, so it may touch what tasklets
// share: contended WRAM, locks and the DMA engine.
#pragma once

#include "models/dpu/fast/operation.hpp"

namespace pimgc::dpu::fast {

class Lane;
class Lanes;

struct Turn {
  Core& core;
  Lanes& lanes;
  Lane& lane;
  Cycles last_slot = 0;

  Cycles transfer_ends = 0;  ///< If the instruction is a DMA.
  bool waited = false;
  /// If the instruction only read: the cell that decided its effect. Run again in the state that
  /// it left, it does the same for as long as that cell stays the same.
  const void* polled_cell = nullptr;
};

TurnHandler handler_in_turn(const Shape& shape);

inline bool decline_turn(const Operation& /*operation*/, Tasklet& /*tasklet*/, Turn& /*turn*/) {
  return false;
}

}  // namespace pimgc::dpu::fast
