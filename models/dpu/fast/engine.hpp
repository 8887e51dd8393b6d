// The fast engine, which gives exactly the reference engine's results. docs/speed.md explains it.
#pragma once

#include <cstdint>
#include <vector>

#include "models/dpu/core.hpp"
#include "models/dpu/fast/operation.hpp"
#include "models/dpu/fast/scheduler.hpp"
#include "models/dpu/fast/spins.hpp"
#include "models/dpu/observer.hpp"

namespace pimgc::dpu::fast {

/// Serves the program that the core holds when the engine is made. Between runs all state is in
/// the core, so the reference engine can take over at any time.
class Engine {
 public:
  explicit Engine(Core& core);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  /// Does what run_reference does.
  void run(Observer& observer, Cycles deadline);

 private:
  Reached schedule(Cycles deadline);
  void step_in_reference(Observer& observer);
  void settle();
  void age_claims();

  Core& core_;
  std::vector<Operation> code_;
  Lanes lanes_;
  MarkedSpins spins_;
  uint64_t instructions_together_ = 0;  ///< Since the claims were last forgotten.
};

}  // namespace pimgc::dpu::fast
