#include "models/dpu/fast/engine.hpp"

#include "models/dpu/reference_engine.hpp"

namespace pimgc::dpu::fast {

void Engine::run(Observer& observer, Cycles deadline) {
  if (!Scheduler::can_run(core_.machine.pipeline)) return run_reference(core_, observer, deadline);
  // The reference engine runs each instruction that the scheduler declines, and the last.
  while (!core_.queue.empty() && core_.now < deadline) {
    code_->follow_iram();
    scheduler_.run(observer, deadline - 1);
    if (observer.needs_executed_counts()) code_->hand_in_counts();
    if (!core_.queue.empty()) step(core_, observer);
  }
}

}  // namespace pimgc::dpu::fast
