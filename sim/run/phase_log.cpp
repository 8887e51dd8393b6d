#include "sim/run/phase_log.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace pimgc {
namespace {

constexpr std::string_view kMutator = "mutator";
constexpr std::string_view kParked = "parked";

/// The phase of a pause whose leader has not said yet what it is for. No mark can spell it.
std::string unnamed_phase(uint32_t tasklet) { return ' ' + std::to_string(tasklet); }
bool is_unnamed(std::string_view phase) { return phase.starts_with(' '); }

}  // namespace

void PhaseTotals::add_cycles(const std::string& step, dpu::Cycles spent) {
  const auto found = std::ranges::find(cycles, step, &std::pair<std::string, dpu::Cycles>::first);
  if (found == cycles.end()) {
    cycles.emplace_back(step, spent);
  } else {
    found->second += spent;
  }
}

PhaseTotals& PhaseTotals::operator+=(const PhaseTotals& other) {
  for (const auto& [step, spent] : other.cycles) add_cycles(step, spent);
  for (const auto& [cause, counts] : other.dma) dma[cause] += counts;
  return *this;
}

PhaseLog::PhaseLog(dpu::Dpu& dpu, const Config& config, const Probes& probes)
    : dpu_(dpu),
      mutators_(config.mutators),
      tasklet_count_(config.tasklets()),
      has_private_heaps_(config.heaps > 1),
      probes_(probes),
      pauses_(config.mutators) {}

void PhaseLog::start_mutators() {
  charge_cycles(current_);
  std::fill_n(tasklets_.begin(), mutators_, Activity{"mutator", "boot"});
  follow_tasklets();
}

void PhaseLog::enter_phase(uint32_t tasklet, const std::string& phase) {
  if (phase != kMutator && phase != kParked) name_pause(tasklet, phase);
  is_held_[tasklet] = false;
  set_phase(tasklet, phase);
}

void PhaseLog::set_phase(uint32_t tasklet, const std::string& phase) {
  // The other tasklets' DMAs will still belong to the same phases when they are charged.
  for (uint32_t other = 0; other < tasklet_count_; ++other) {
    const bool follows_others = other == uncharged_ || tasklets_[other].phase == kParked;
    if (other == tasklet || follows_others) charge_dma_of(other);
  }
  charge_cycles(current_);
  const char* first_step = phase == kMutator ? "run" : "start";
  const bool joins = phase == current_.phase && phase != kMutator;
  tasklets_[tasklet] = {phase, joins ? current_.step : first_step};
  follow_tasklets();
  if (has_private_heaps_) {
    pauses_.set_own(tasklet, phase != kMutator && phase != kParked, clock());
  } else if (!pauses_.has_own_pause()) {
    pauses_.set_common(current_.phase != kMutator, clock());
  }
}

void PhaseLog::enter_step(uint32_t tasklet, const std::string& step) {
  if (tasklets_[tasklet].phase == kParked) return;
  charge_cycles(current_);
  // The pager interrupts a step, and names no other when it is done.
  std::string& before = interrupted_steps_[tasklet];
  before = std::exchange(tasklets_[tasklet].step, step == "back" ? before : step);
  follow_tasklets();
}

void PhaseLog::begin_waiting() {
  if (waiting_since_) return;
  charge_dma();
  charge_cycles(current_);
  waiting_since_ = clock();
  follow_tasklets();
  pauses_.set_common(true, clock());
}

std::optional<dpu::Cycles> PhaseLog::stop_world(uint32_t tasklet) {
  charge_dma();
  const std::optional<dpu::Cycles> since = std::exchange(waiting_since_, std::nullopt);
  has_waited_ = since.has_value();
  charge_cycles(current_);
  for (uint32_t other = 0; other < mutators_ && !has_private_heaps_; ++other) {
    is_held_[other] = other != tasklet && tasklets_[other].phase == kMutator;
    if (!is_held_[other]) continue;
    held_steps_[other] = tasklets_[other].step;
    tasklets_[other].phase = kParked;
  }
  held_steps_[tasklet] = tasklets_[tasklet].step;
  set_phase(tasklet, unnamed_phase(tasklet));
  ++unnamed_pauses_;
  return since ? std::optional(clock() - *since) : std::nullopt;
}

void PhaseLog::resume_world(uint32_t tasklet, bool has_collected) {
  if (is_unnamed(tasklets_[tasklet].phase) && !has_collected && !has_waited_) {
    // A lone mutator has called a collector that did nothing.
    pauses_.cancel(has_private_heaps_ ? std::optional(tasklet) : std::nullopt);
    name_pause(tasklet, std::string(kMutator));
  }
  name_pause(tasklet, has_collected ? "major" : "safepoint");
  set_phase(tasklet, std::string(kMutator));
  is_held_[tasklet] = true;
  for (uint32_t other = 0; other < mutators_; ++other) {
    if (std::exchange(is_held_[other], false)) tasklets_[other] = {"mutator", held_steps_[other]};
  }
  follow_tasklets();
}

void PhaseLog::name_pause(uint32_t tasklet, const std::string& phase) {
  const std::string unnamed = tasklets_[tasklet].phase;
  if (!is_unnamed(unnamed)) return;
  charge_dma();
  charge_cycles(current_);
  const auto rename = [&](Activity& activity) {
    if (activity.phase != unnamed) return;
    activity = {phase, phase == kMutator ? "run" : activity.step};
  };
  if (auto entry = totals_.extract(unnamed)) {
    for (auto& [step, spent] : entry.mapped().cycles) step = phase == kMutator ? "run" : step;
    totals_[phase] += entry.mapped();
  }
  rename(current_);
  rename(tasklets_[tasklet]);
  for (HeldSpan& span : held_spans_) rename(span.activity);
  if (--unnamed_pauses_ > 0) return;
  for (const auto& [activity, window] : std::exchange(held_spans_, {})) {
    report_span(activity, window);
  }
}

void PhaseLog::begin_own_pause(uint32_t tasklet) { pauses_.set_own(tasklet, true, clock()); }

void PhaseLog::end_own_pause(uint32_t tasklet) {
  pauses_.set_own(tasklet, false, clock());
  set_phase(tasklet, std::string(kMutator));
}

void PhaseLog::wait_for_host(const std::string& step, dpu::Cycles cycles) {
  // Only a collection stops for the host in the middle of a pause.
  for (uint32_t tasklet = 0; tasklet < tasklet_count_; ++tasklet) name_pause(tasklet, "major");
  charge_dma();
  charge_cycles(current_);
  tasklets_.fill({});
  dpu_.wait_for_host(cycles);
  charge_cycles({"host", step});
}

void PhaseLog::stall(const std::string& step, dpu::Cycles cycles) {
  const bool was_paused = pauses_.has_common_pause();
  charge_cycles(current_);
  const std::optional<uint32_t> uncharged = std::exchange(uncharged_, std::nullopt);
  pauses_.set_common(true, clock());
  dpu_.wait_for_host(cycles);
  charge_cycles({"host", step});
  pauses_.set_common(was_paused, clock());
  uncharged_ = uncharged;
}

void PhaseLog::set_uncharged(std::optional<uint32_t> tasklet) {
  charge_dma();
  charge_cycles(current_);
  uncharged_ = tasklet;
}

void PhaseLog::finish() {
  for (uint32_t tasklet = 0; tasklet < tasklet_count_; ++tasklet) name_pause(tasklet, "major");
  charge_dma();
  charge_cycles(current_);
  pauses_.end_all(clock());
}

void PhaseLog::follow_tasklets() {
  const std::span tasklets(tasklets_.data(), tasklet_count_);
  auto first = std::ranges::find(tasklets, kMutator, &Activity::phase);
  if (first == tasklets.end()) {
    first = std::ranges::find_if(tasklets, [](const Activity& one) {
      return one.phase != kParked && one.phase != "concurrent";
    });
  }
  if (waiting_since_) {
    current_ = {"safepoint", "wait"};
  } else if (first != tasklets.end()) {
    current_ = *first;
  }
}

void PhaseLog::charge_cycles(const Activity& usual) {
  const dpu::Cycles elapsed = dpu_.now() - std::exchange(charged_until_, dpu_.now());
  if (elapsed == 0) return;
  static const Activity replaying = {"replay", "steps"};
  static const Activity updating = {"replay", "table"};
  const Activity& activity = !uncharged_ ? usual : usual.phase == kMutator ? replaying : updating;
  if (uncharged_) uncharged_cycles_ += elapsed;
  report_span(activity, {dpu_.now() - elapsed, dpu_.now()});
  if (activity.phase == kMutator && mutators_ > 1) return share_among_steps(elapsed);
  totals_[activity.phase].add_cycles(activity.step, elapsed);
}

/// Several mutators are in different steps at once, so each has an equal share of every cycle.
void PhaseLog::share_among_steps(dpu::Cycles elapsed) {
  const std::span mutators(tasklets_.data(), mutators_);
  const auto running =
      static_cast<uint64_t>(std::ranges::count(mutators, kMutator, &Activity::phase));
  PhaseTotals& totals = totals_[std::string(kMutator)];
  dpu::Cycles left = elapsed;
  for (const Activity& one : mutators) {
    if (one.phase != kMutator || one.step == "run") continue;
    dpu::Cycles& remainder = step_remainders_[one.step];
    const dpu::Cycles share = std::min(left, (elapsed + remainder) / running);
    remainder = (elapsed + remainder) % running;
    totals.add_cycles(one.step, share);
    left -= share;
  }
  totals.add_cycles("run", left);
}

void PhaseLog::report_span(const Activity& activity, dpu::Window window) {
  if (!probes_.on_span) return;
  if (unnamed_pauses_ > 0) return held_spans_.push_back({activity, window});
  probes_.on_span({activity.phase, activity.step, window.start, window.end});
}

void PhaseLog::charge_dma() {
  for (uint32_t tasklet = 0; tasklet < tasklet_count_; ++tasklet) charge_dma_of(tasklet);
}

void PhaseLog::charge_dma_of(uint32_t tasklet) {
  const std::vector<dpu::DmaCounts>& now = dpu_.dma_counts(tasklet);
  std::vector<dpu::DmaCounts>& charged = charged_dma_[tasklet];
  if (now == charged) return;
  charged.resize(now.size());
  const bool is_uncharged = tasklet == uncharged_;
  const std::string& own_phase = tasklets_[tasklet].phase;
  PhaseTotals& totals = totals_[is_uncharged           ? "replay"
                                : own_phase == kParked ? current_.phase
                                                       : own_phase];
  for (size_t cause = 0; cause < now.size(); ++cause) {
    if (now[cause] == charged[cause]) continue;
    if (is_uncharged) uncharged_dma_ += now[cause] - charged[cause];
    totals.dma[is_uncharged ? "replay" : dpu_.dma_causes()[cause]] += now[cause] - charged[cause];
  }
  charged = now;
}

}  // namespace pimgc
