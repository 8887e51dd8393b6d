// A burst runs one tasklet through many instructions with no regard to time, and notes what the
// clock will need. It ends at its budget, or before an instruction that it declines.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "models/dpu/fast/attempt.hpp"
#include "models/dpu/fast/claim.hpp"
#include "models/dpu/fast/operation.hpp"

namespace pimgc::dpu::fast {

struct Burst {
  /// Also bounds the host's stack, in builds that do not turn tail calls into jumps.
  static constexpr uint32_t kMaxLength = 256;

  struct Overwrite {
    uint32_t address;
    uint64_t old_cell;
  };

  /// The `executed` of each instruction that it has run.
  std::span<uint64_t* const> steps_taken() const { return {steps.data(), length}; }

  Bounds bounds;
  Claim* claims = nullptr;
  TaskletSet self = 0;

  uint32_t budget = 0;  ///< From 1 to kMaxLength.
  uint32_t length = 0;
  uint32_t replay = 0;

  // Kept only when running ahead.
  uint32_t overwrite_count = 0;
  std::array<uint64_t*, kMaxLength> steps{};
  std::array<Tally, kMaxLength + 1> tallies{};  ///< At N, the replays of the first N steps.
  std::array<Overwrite, kMaxLength> overwrites{};
};

/// For the only running tasklet, whose accesses are all in order.
BurstHandler handler_alone(const Shape& shape);
/// For a tasklet that runs ahead of others: it claims the WRAM that it uses, and can be undone.
BurstHandler handler_ahead(const Shape& shape);

[[gnu::noinline]] inline void end_burst(const Operation& next, Tasklet& tasklet, Burst& burst,
                                        Tally tally, isa::RegisterSet just_written) {
  tasklet.pc = next.pc;
  tasklet.just_written = just_written;
  burst.length = tally.instructions();
  burst.replay = tally.replay() - next.replay_after(just_written);
}

/// The BurstHandler of one shape on one bus. Each handler ends in its own jump to the next, which
/// the host predicts far better than one shared jump.
template <class BurstBus, class ShapeType>
void continue_burst(const Operation& operation, Tasklet& tasklet, Burst& burst, Tally tally,
                    isa::RegisterSet just_written) {
  const ShapeType shape(operation.shape);
  BurstBus bus{{}, burst};
  // Not const, for GCC would then keep its flags packed in a word.
  auto effect = evaluate(shape, operation.instruction, operation.pc, tasklet, bus);
  if (bus.declined || !is_allowed(shape, effect, burst.bounds)) [[unlikely]] {
    return end_burst(operation, tasklet, burst, tally, just_written);
  }
  commit(shape, operation.instruction, effect, tasklet);
  uint64_t* const executed = operation.executed;
  ++*executed;
  if constexpr (BurstBus::kKeepsSteps) {
    burst.steps[tally.instructions()] = executed;
    burst.tallies[tally.instructions() + size_t{1}] = tally;
  }

  const auto go_to = [&](const Operation& next, Tally total) __attribute__((always_inline)) {
    if (total.instructions() == burst.budget) [[unlikely]] {
      return end_burst(next, tasklet, burst, total, operation.writes);
    }
    return (next.*BurstBus::kHandler)(next, tasklet, burst, total, operation.writes);
  };
  if (!effect.jumps) return go_to((&operation)[1], tally + operation.to_next);
  if (shape.op != isa::Op::Call) return go_to(*operation.target, tally + operation.to_target);
  const Operation& callee = burst.bounds.code[effect.target];
  return go_to(callee, tally + Tally(1, callee.replay_after(operation.writes)));
}

}  // namespace pimgc::dpu::fast
