// Shares out cycles and DMAs among phases, from what the tasklets announce.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "models/dpu/dpu.hpp"
#include "sim/config/config.hpp"
#include "sim/run/pauses.hpp"
#include "sim/run/probes.hpp"

namespace pimgc {

struct PhaseTotals {
  /// By step, in the order in which the steps first ran.
  std::vector<std::pair<std::string, dpu::Cycles>> cycles;
  std::map<std::string, dpu::DmaCounts> dma;  ///< By cause.

  void add_cycles(const std::string& step, dpu::Cycles spent);
  PhaseTotals& operator+=(const PhaseTotals& other);
};

/// The DPU is in the phase `safepoint` while one mutator waits for another to stop, and otherwise
/// in `mutator` while any tasklet is. Failing that it is in the phase and step of the first tasklet
/// that is neither parked nor concurrent, or stays where it was. A DMA belongs to its tasklet's
/// phase, or to the DPU's if the tasklet is parked and only helps.
class PhaseLog {
 public:
  PhaseLog(dpu::Dpu& dpu, const Config& config, const Probes& probes);

  /// Call before each kernel's first launch.
  void start_mutators();
  void enter_phase(uint32_t tasklet, const std::string& phase);
  void enter_step(uint32_t tasklet, const std::string& step);

  void begin_waiting();
  /// The tasklet now leads a pause. Its time goes to the first phase that it enters. This gives how
  /// long the first mutator has waited, if any did.
  std::optional<dpu::Cycles> stop_world(uint32_t tasklet);
  /// If the tasklet entered no phase, its time goes to `major` if it `has_collected`.
  void resume_world(uint32_t tasklet, bool has_collected);
  /// Around a collection that stops only this mutator.
  void begin_own_pause(uint32_t tasklet);
  void end_own_pause(uint32_t tasklet);

  /// Lets time pass while every tasklet is stopped.
  void wait_for_host(const std::string& step, dpu::Cycles cycles);
  /// The same, but the tasklets go on afterwards. It is a pause.
  void stall(const std::string& step, dpu::Cycles cycles);
  /// While a tasklet does uncharged work, its DMAs and all cycles go to the phase `replay`.
  void set_uncharged(std::optional<uint32_t> tasklet);
  void update_cycles() { charge_cycles(current_); }
  /// Brings the totals up to now, and ends the pauses that are under way.
  void finish();

  const std::map<std::string, PhaseTotals>& totals() const { return totals_; }
  const PauseLog& pauses() const { return pauses_; }
  /// The time that pauses are measured in, which stands still during uncharged work.
  dpu::Cycles clock() const { return dpu_.now() - uncharged_cycles_; }
  const dpu::DmaCounts& uncharged_dma() const { return uncharged_dma_; }

 private:
  struct Activity {
    std::string phase = "parked";
    std::string step;
  };

  struct HeldSpan {
    Activity activity;
    dpu::Window window;
  };

  void set_phase(uint32_t tasklet, const std::string& phase);
  /// Gives what a pause's leader has done so far to a phase.
  void name_pause(uint32_t tasklet, const std::string& phase);
  void follow_tasklets();
  void charge_cycles(const Activity& usual);
  void share_among_steps(dpu::Cycles elapsed);
  void report_span(const Activity& activity, dpu::Window window);
  void charge_dma();
  void charge_dma_of(uint32_t tasklet);

  dpu::Dpu& dpu_;
  uint32_t mutators_;
  uint32_t tasklet_count_;
  bool has_private_heaps_;
  const Probes& probes_;
  std::optional<uint32_t> uncharged_;
  dpu::Cycles uncharged_cycles_ = 0;
  dpu::DmaCounts uncharged_dma_;
  std::array<Activity, dpu::kMaxTasklets> tasklets_;
  std::array<std::string, dpu::kMaxTasklets> interrupted_steps_;
  Activity current_ = {"mutator", "boot"};
  dpu::Cycles charged_until_ = 0;
  std::array<std::vector<dpu::DmaCounts>, dpu::kMaxTasklets> charged_dma_;
  std::map<std::string, PhaseTotals> totals_;
  std::map<std::string, dpu::Cycles> step_remainders_;
  std::vector<HeldSpan> held_spans_;  ///< They wait for the name of a pause's phase.
  uint32_t unnamed_pauses_ = 0;
  std::optional<dpu::Cycles> waiting_since_;
  std::array<bool, dpu::kMaxTasklets> is_held_{};          ///< By the pause that is under way.
  std::array<std::string, dpu::kMaxTasklets> held_steps_;  ///< Where each goes on afterwards.
  bool has_waited_ = false;
  PauseLog pauses_;
};

}  // namespace pimgc
