// The whole state of one DPU. Engines advance it; Dpu presents it to the rest of the program.
#pragma once

#include <array>
#include <bit>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "models/dpu/counters.hpp"
#include "models/dpu/dma_engine.hpp"
#include "models/dpu/memory.hpp"
#include "models/dpu/performance_counter.hpp"
#include "models/dpu/program.hpp"
#include "models/dpu/run_queue.hpp"
#include "models/dpu/tasklet.hpp"

namespace pimgc::dpu {

/// An instruction in IRAM, with all that is known about it before it runs.
struct LoadedInstruction {
  isa::Instruction instruction;
  isa::RegisterSet reads = 0;
  isa::RegisterSet writes = 0;
  uint32_t dma_cause = 0;
  bool spins = false;
  bool checks_stack = false;
  std::vector<const Mark*> observed_marks;
};

/// A tasklet did what the machine does not allow. The run cannot go on.
class Fault : public std::runtime_error {
 public:
  Fault(uint32_t tasklet_id, uint32_t at, const std::string& cause)
      : std::runtime_error(cause), tasklet(tasklet_id), pc(at) {}

  uint32_t tasklet;
  uint32_t pc;
};

/// 0 or 1. Each has a word, so that the fast engine can watch it as it watches WRAM.
using Lock = uint64_t;
using Locks = std::array<Lock, kMaxLockBits>;

/// Gives whether the lock was set.
inline bool exchange_lock(Lock& lock, bool value) {
  return std::exchange(lock, value ? 1 : 0) != 0;
}

struct Core {
  explicit Core(const Machine& description);

  /// Replaces IRAM and writes the program's segments. Other memory keeps its contents.
  void load(Program loaded);
  /// Leaves only tasklet 0 running, at instruction 0.
  void start();

  Machine machine;
  Program program;
  std::vector<LoadedInstruction> iram;
  std::vector<Stack> stacks;  ///< By tasklet; one that the program does not declare is empty.
  std::vector<std::string> dma_causes;

  Memory wram;
  Memory mram;
  Locks locks{};
  std::array<Tasklet, kMaxTasklets> tasklets;
  RunQueue queue;
  DmaEngine dma;
  PerformanceCounter counter;

  /// The first cycle whose issue slot is not yet accounted for.
  Cycles now = 0;
  /// Until this cycle, some tasklet waits for a DMA.
  Cycles dma_wait_until = 0;
  Counters counters;
};

/// The extra slots of an instruction whose reads, pooled with the previous instruction's writes,
/// are `registers`. The register file has an even and an odd bank.
inline Cycles replay_cycles(const PipelineTiming& timing, isa::RegisterSet registers) {
  constexpr isa::RegisterSet kEvenBank = 0x55'5555;
  const auto threshold = static_cast<int>(timing.replay_threshold);
  const bool conflict = std::popcount(registers & kEvenBank) >= threshold ||
                        std::popcount(registers & ~kEvenBank) >= threshold;
  return conflict ? timing.replay_cycles : 0;
}

}  // namespace pimgc::dpu
