#pragma once

#include <cstdint>

#include "models/dpu/core.hpp"

namespace pimgc::dpu::fast {

/// The timing of `step`, in a value small enough for the host's registers.
class Clock {
 public:
  explicit Clock(const Core& core)
      : revolver_cycles_(core.machine.pipeline.revolver_cycles),
        now_(core.now),
        dma_wait_until_(core.dma_wait_until) {}

  Cycles now() const { return now_; }
  Cycles revolver_cycles() const { return revolver_cycles_; }

  /// The first slot of the next instruction, if its tasklet is ready at `ready_at`.
  Cycles start(Cycles ready_at) const { return ready_at > now_ ? ready_at : now_; }

  /// Issues instructions of one tasklet with no other between them, and gives when it is next
  /// ready. No DMA may be under way after the first.
  Cycles issue(Cycles ready_at, uint64_t instructions, Cycles replay) {
    const Cycles first = start(ready_at);
    if (now_ < dma_wait_until_) {
      idle_dma_ += (first < dma_wait_until_ ? first : dma_wait_until_) - now_;
    }
    const Cycles last = first + replay + (instructions - 1) * revolver_cycles_;
    now_ = last + 1;
    instructions_ += instructions;
    replay_ += replay;
    return last + revolver_cycles_;
  }

  /// Issues instructions that leave no slot empty.
  void issue_back_to_back(uint64_t instructions, Cycles replay) {
    now_ += instructions + replay;
    instructions_ += instructions;
    replay_ += replay;
  }

  void note_transfer(const Core& core) { dma_wait_until_ = core.dma_wait_until; }

  /// Brings the core's clock and slots up to date, once.
  void write_back(Core& core) const {
    SlotCycles& slots = core.counters.slots;
    slots.issue += instructions_;
    slots.replay += replay_;
    slots.idle_dma += idle_dma_;
    slots.idle_revolver += now_ - core.now - instructions_ - replay_ - idle_dma_;
    core.now = now_;
  }

 private:
  Cycles revolver_cycles_;
  Cycles now_;
  Cycles dma_wait_until_;
  uint64_t instructions_ = 0;
  Cycles replay_ = 0;
  Cycles idle_dma_ = 0;
};

}  // namespace pimgc::dpu::fast
