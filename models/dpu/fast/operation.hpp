// An instruction as the fast engine runs it: with its handlers, chosen once.
#pragma once

#include <cstdint>

#include "models/dpu/core.hpp"
#include "models/dpu/fast/shape.hpp"

namespace pimgc::dpu::fast {

struct Operation;
struct Sprint;
class Lane;
class Scheduler;

/// Handlers never fault. They decline an instruction before it changes anything, and somebody who
/// knows more runs it: a turn after a sprint, and the reference engine after a turn.
inline constexpr uint32_t kDeclined = ~0U;

/// Runs the operation ahead of its time. Gives the next pc, or kDeclined.
using SprintHandler = uint32_t (*)(const Operation&, Sprint&);
/// Runs the operation in its own slot, and schedules the lane's next event. False if it declines,
/// or if no tasklet is left.
using TurnHandler = bool (*)(const Operation&, Lane&, Scheduler&);

struct Operation {
  /// A member of `hazards` that stands for no register: the reads alone are a conflict.
  static constexpr isa::RegisterSet kAlways = 1U << 31;

  Operation() = default;
  /// For the instruction that IRAM now holds at `address`.
  Operation(const Core& core, uint32_t address);

  bool conflicts_after(isa::RegisterSet just_written) const {
    return ((just_written | kAlways) & hazards) != 0;
  }

  /// Where host code goes for this operation: to `block`, or back to the handlers.
  const void* entry = nullptr;
  TurnHandler in_turn = nullptr;
  /// Null unless some mark acts on each of its runs.
  const Actions* actions = nullptr;
  isa::Instruction instruction;
  uint32_t pc = 0;
  isa::RegisterSet hazards = 0;  ///< The registers that cause a conflict if just written.
  isa::RegisterSet writes = 0;
  Site site = 0;
  uint32_t dma_cause = 0;
  uint32_t recordings = 0;  ///< How many records each run logs.
  bool spins = false;
  /// A sprint stops here without trying it.
  bool ends_sprint = false;
  Shape shape;
  SprintHandler ahead = nullptr;
  isa::Word word = LoadedInstruction::kNoWord;

  const void* block = nullptr;  ///< The host code that starts here, if there is any.
  uint32_t block_length = 0;
  uint32_t runs = 0;  ///< Of `ahead`, since the last try to compile it.
};

}  // namespace pimgc::dpu::fast
