// One simulated DPU, as its host sees it: load a program, touch its memories, launch it.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "models/dpu/counters.hpp"
#include "models/dpu/dma_engine.hpp"
#include "models/dpu/machine.hpp"
#include "models/dpu/memory.hpp"
#include "models/dpu/observer.hpp"
#include "models/dpu/program.hpp"
#include "models/dpu/tracer.hpp"

namespace pimgc::dpu {

struct Core;
namespace fast {
class Engine;
}

/// How a launch ended.
struct Stop {
  enum class Reason : uint8_t { AllStopped, Fault, Deadlock };

  Reason reason = Reason::AllStopped;
  std::string message;  ///< Names the tasklet, the function and the instruction.
};

class Dpu {
 public:
  explicit Dpu(const Machine& machine);
  Dpu(const Dpu&) = delete;
  Dpu& operator=(const Dpu&) = delete;
  ~Dpu();

  /// Call before `load`. The tracer must outlive the DPU's runs.
  void attach(Tracer& tracer) { tracers_.push_back(&tracer); }

  /// Throws InputError if the program does not fit. Memory outside its segments is kept.
  void load(Program program);

  /// Starts tasklet 0 at instruction 0, and runs until all have stopped or none can go on.
  Stop launch(Observer& observer);
  Stop launch();

  /// Lets time pass while the DPU is stopped, or during an alarm, while its tasklets stand still.
  void wait_for_host(Cycles cycles);
  /// Queues a transfer of up to 2,048 bytes that no tasklet asked for, and gives its end. It moves
  /// no data.
  Cycles occupy_dma_engine(Direction direction, uint32_t mram_address, uint32_t bytes);

  const Machine& machine() const;
  const Program& program() const;
  Memory& wram();
  Memory& mram();
  const Memory& wram() const;
  const Memory& mram() const;

  /// Cycles and counters add up over launches and programs.
  Cycles now() const;
  const Counters& counters() const;
  /// The names from the `dma` marks of every program so far, after "unmarked".
  const std::vector<std::string>& dma_causes() const;
  /// How often each `count` mark was passed.
  std::map<std::string, uint64_t> events() const;

  std::string describe_tasklets() const;

 private:
  Stop run(Observer& observer);
  void advance(fast::Engine* engine, Observer& observer, Cycles deadline);
  void step(Observer& observer);

  std::unique_ptr<Core> core_;
  std::vector<Tracer*> tracers_;
  std::map<std::string, uint64_t> events_of_earlier_programs_;
};

}  // namespace pimgc::dpu
