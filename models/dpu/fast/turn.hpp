// A turn runs one instruction at its true place in the issue order, so it may touch what tasklets
// share: contended WRAM, locks and the DMA engine. The lane then runs ahead from there.
#pragma once

#include "models/dpu/fast/operation.hpp"

namespace pimgc::dpu::fast {

TurnHandler handler_in_turn(const Shape& shape);

inline Cycles decline_turn(const Operation& /*operation*/, Lane& /*lane*/, Cycles /*slot*/) {
  return kDeclined;
}

}  // namespace pimgc::dpu::fast
