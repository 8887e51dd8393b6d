// The program as the fast engine runs it: each instruction with its handlers, chosen once.
#pragma once

#include <cstdint>
#include <vector>

#include "models/dpu/core.hpp"
#include "models/dpu/fast/shape.hpp"

namespace pimgc::dpu::fast {

struct Burst;
class Lane;
struct Operation;

/// Instructions and their replay cycles, in one word so that one addition counts both.
class Tally {
 public:
  Tally() = default;
  Tally(uint32_t instructions, uint32_t replay) : word_(uint64_t{replay} << 32 | instructions) {}

  uint32_t instructions() const { return static_cast<uint32_t>(word_); }
  uint32_t replay() const { return static_cast<uint32_t>(word_ >> 32); }
  Tally operator+(Tally other) const {
    other.word_ += word_;
    return other;
  }

 private:
  uint64_t word_ = 0;
};

/// Runs an operation and goes on to the next. It is given the burst's instructions so far, their
/// replays and its own, and the registers that the last of them wrote.
using BurstHandler = void (*)(const Operation&, Tasklet&, Burst&, Tally, isa::RegisterSet);
/// Runs one operation, whose last slot is given. Gives the cycle at which its DMA ends, or 0.
using TurnHandler = Cycles (*)(const Operation&, Lane&, Cycles);
/// In place of that cycle: nothing has changed, and the operation is the reference engine's to run.
inline constexpr Cycles kDeclined = ~Cycles{0};

struct Operation {
  /// A member of `hazards` that stands for no register: the reads alone force a replay.
  static constexpr isa::RegisterSet kAlways = 1U << 31;

  uint32_t replay_after(isa::RegisterSet just_written) const {
    return ((just_written | kAlways) & hazards) != 0 ? replay_cycles : 0;
  }

  BurstHandler alone = nullptr;
  BurstHandler ahead = nullptr;
  uint64_t* executed = nullptr;
  Tally to_next;  ///< This instruction, and the replay of the one after it.
  Tally to_target;
  const Operation* target = nullptr;  ///< Of its jump suffix.
  isa::RegisterSet writes = 0;
  isa::Instruction instruction;
  uint32_t pc = 0;
  isa::RegisterSet hazards = 0;  ///< The registers that force a replay if just written.
  uint32_t replay_cycles = 0;
  TurnHandler in_turn = nullptr;
  uint32_t dma_cause = 0;
  Shape shape;  ///< Illegal if it is left to the reference engine.
  /// A guess that a burst would decline it, which saves starting one. Turns keep it up to date.
  mutable bool is_shared = false;
};

/// One operation for each instruction in IRAM, valid until the core loads another program.
std::vector<Operation> translate(Core& core);

}  // namespace pimgc::dpu::fast
