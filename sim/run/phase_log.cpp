#include "sim/run/phase_log.hpp"

#include <algorithm>
#include <utility>

namespace pimgc {
namespace {

constexpr std::string_view kMutator = "mutator";
constexpr std::string_view kParked = "parked";

}  // namespace

PhaseLog::PhaseLog(dpu::Dpu& dpu, const Config& config, const Probes& probes)
    : dpu_(dpu),
      mutators_(config.mutators),
      tasklet_count_(config.tasklets()),
      probes_(probes),
      pauses_(config.heaps) {}

void PhaseLog::start_mutators() {
  std::fill_n(tasklets_.begin(), mutators_, Activity{"mutator", "boot"});
  follow_tasklets();
}

void PhaseLog::enter_phase(uint32_t tasklet, const std::string& phase) {
  charge_dma();
  const char* first_step = phase == kMutator ? "run" : "start";
  tasklets_[tasklet] = {phase, phase == current_.phase ? current_.step : first_step};
  follow_tasklets();
  if (pauses_.size() > 1) {
    note_pause(tasklet, phase != kMutator && phase != kParked);
  } else {
    note_pause(0, current_.phase != kMutator);
  }
}

void PhaseLog::enter_step(uint32_t tasklet, const std::string& step) {
  Activity& activity = tasklets_[tasklet];
  if (activity.phase == kParked) return;
  // Several mutators are in different steps at once, so a cycle belongs to none of them.
  activity.step = activity.phase == kMutator && mutators_ > 1 ? "run" : step;
  follow_tasklets();
}

void PhaseLog::wait_for_host(const std::string& step, dpu::Cycles cycles) {
  charge_dma();
  charge_cycles(current_);
  tasklets_.fill({});
  dpu_.wait_for_host(cycles);
  charge_cycles({"host", step});
}

void PhaseLog::stall(const std::string& step, dpu::Cycles cycles) {
  const bool was_paused = paused_since_[0].has_value();
  charge_cycles(current_);
  const std::optional<uint32_t> aside = std::exchange(aside_, std::nullopt);
  note_pause(0, true);
  dpu_.wait_for_host(cycles);
  charge_cycles({"host", step});
  note_pause(0, was_paused);
  aside_ = aside;
}

void PhaseLog::set_aside(std::optional<uint32_t> tasklet) {
  charge_dma();
  charge_cycles(current_);
  aside_ = tasklet;
}

void PhaseLog::finish() {
  charge_dma();
  charge_cycles(current_);
  for (uint32_t heap = 0; heap < paused_since_.size(); ++heap) note_pause(heap, false);
}

void PhaseLog::follow_tasklets() {
  charge_cycles(current_);
  const auto* first = std::ranges::find(tasklets_, kMutator, &Activity::phase);
  if (first == tasklets_.end()) {
    first = std::ranges::find_if(tasklets_, [](const Activity& one) {
      return one.phase != kParked && one.phase != "concurrent";
    });
  }
  if (first != tasklets_.end()) current_ = *first;
}

void PhaseLog::note_pause(uint32_t heap, bool is_paused) {
  std::optional<dpu::Cycles>& since = paused_since_[heap];
  if (is_paused) {
    since = since.value_or(clock());
  } else if (since) {
    pauses_.at(heap).push_back({*since, clock()});
    since.reset();
  }
}

void PhaseLog::charge_cycles(const Activity& usual) {
  const dpu::Cycles elapsed = dpu_.now() - std::exchange(charged_until_, dpu_.now());
  if (elapsed == 0) return;
  static const Activity replaying = {"replay", "steps"};
  static const Activity updating = {"replay", "table"};
  const Activity& activity = !aside_ ? usual : usual.phase == kMutator ? replaying : updating;
  if (aside_) cycles_aside_ += elapsed;
  if (probes_.on_span) {
    probes_.on_span({activity.phase, activity.step, dpu_.now() - elapsed, dpu_.now()});
  }
  auto& steps = totals_[activity.phase].cycles;
  const auto step =
      std::ranges::find(steps, activity.step, &std::pair<std::string, dpu::Cycles>::first);
  if (step == steps.end()) {
    steps.emplace_back(activity.step, elapsed);
  } else {
    step->second += elapsed;
  }
}

void PhaseLog::charge_dma() {
  for (uint32_t tasklet = 0; tasklet < tasklet_count_; ++tasklet) {
    const std::vector<dpu::DmaCounts>& now = dpu_.counters().dma[tasklet];
    std::vector<dpu::DmaCounts>& charged = charged_dma_[tasklet];
    if (now == charged) continue;
    charged.resize(now.size());
    const std::string& own_phase = tasklets_[tasklet].phase;
    PhaseTotals& totals = totals_[tasklet == aside_      ? "replay"
                                  : own_phase == kParked ? current_.phase
                                                         : own_phase];
    for (size_t cause = 0; cause < now.size(); ++cause) {
      if (now[cause] == charged[cause]) continue;
      if (tasklet == aside_) dma_aside_ += now[cause] - charged[cause];
      totals.dma[tasklet == aside_ ? "replay" : dpu_.dma_causes()[cause]] +=
          now[cause] - charged[cause];
    }
    charged = now;
  }
}

}  // namespace pimgc
