// The fast engine, which gives exactly the reference engine's results. docs/speed.md explains it.
#pragma once

#include "models/dpu/core.hpp"
#include "models/dpu/fast/code_pool.hpp"
#include "models/dpu/fast/scheduler.hpp"
#include "models/dpu/observer.hpp"

namespace pimgc::dpu::fast {

/// Serves the program that the core holds when the engine is made. Between runs all state is in
/// the core, so the reference engine can take over at any time. Only Counters::executed may lag,
/// until the engine is destroyed, if the observer allows that.
class Engine {
 public:
  /// About when compiling a block starts to pay.
  static constexpr uint32_t kHotRuns = 64;

  /// With `hot_runs` 0, it makes no host code.
  explicit Engine(Core& core, uint32_t hot_runs = kHotRuns)
      : core_(core), code_(borrow_code(core, hot_runs)), scheduler_(core, *code_) {}
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  /// Does what run_reference does.
  void run(Observer& observer, Cycles deadline);

 private:
  Core& core_;
  BorrowedCode code_;
  Scheduler scheduler_;
};

}  // namespace pimgc::dpu::fast
