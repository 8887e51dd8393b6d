#include "sim/run/phase_log.hpp"

#include <algorithm>
#include <utility>

namespace pimgc {

PhaseLog::PhaseLog(const dpu::Dpu& dpu, uint32_t mutators) : dpu_(dpu) {
  phase_of_.fill(kParked);
  std::fill_n(phase_of_.begin(), mutators, kMutator);
}

void PhaseLog::enter_phase(uint32_t tasklet, const std::string& phase) {
  charge_cycles();
  charge_dma();
  phase_of_[tasklet] = phase;
  if (phase != kParked) last_announced_ = phase;
  const bool mutating = std::ranges::count(phase_of_, kMutator) > 0;
  const std::string next = mutating ? kMutator : last_announced_;
  if (phase_ == kMutator && next != kMutator) pause_start_ = dpu_.now();
  if (phase_ != kMutator && next == kMutator) pauses_.push_back(dpu_.now() - pause_start_);
  if (next != phase_) step_ = next == kMutator ? "run" : "start";
  phase_ = next;
}

void PhaseLog::enter_step(uint32_t tasklet, const std::string& step) {
  if (phase_of_[tasklet] != phase_) return;
  charge_cycles();
  step_ = step;
}

void PhaseLog::finish() { enter_phase(0, kMutator); }

void PhaseLog::charge_cycles() {
  const dpu::Cycles elapsed = dpu_.now() - std::exchange(charged_until_, dpu_.now());
  if (elapsed == 0) return;
  auto& steps = totals_[phase_].cycles;
  const auto step =
      std::ranges::find(steps, step_, [](const auto& entry) -> auto& { return entry.first; });
  if (step == steps.end()) {
    steps.emplace_back(step_, elapsed);
  } else {
    step->second += elapsed;
  }
}

void PhaseLog::charge_dma() {
  for (uint32_t tasklet = 0; tasklet < dpu::kMaxTasklets; ++tasklet) {
    const std::vector<dpu::DmaCounts>& now = dpu_.counters().dma[tasklet];
    std::vector<dpu::DmaCounts>& charged = charged_dma_[tasklet];
    if (now == charged) continue;
    charged.resize(now.size());
    PhaseTotals& totals = totals_[phase_of_[tasklet] == kParked ? phase_ : phase_of_[tasklet]];
    for (size_t cause = 0; cause < now.size(); ++cause) {
      if (now[cause] != charged[cause])
        totals.dma[dpu_.dma_causes()[cause]] += now[cause] - charged[cause];
    }
    charged = now;
  }
}

}  // namespace pimgc
