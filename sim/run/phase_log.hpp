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
};

/// The DPU is in the `mutator` phase while any tasklet is. Otherwise it is in the phase and step
/// of the first tasklet that is neither parked nor concurrent, or stays where it was. A DMA belongs
/// to its tasklet's phase, or to the DPU's if the tasklet is parked and only helps.
class PhaseLog {
 public:
  PhaseLog(dpu::Dpu& dpu, const Config& config, const Probes& probes);

  /// Call before each kernel's first launch.
  void start_mutators();
  void enter_phase(uint32_t tasklet, const std::string& phase);
  void enter_step(uint32_t tasklet, const std::string& step);
  /// Lets time pass while every tasklet is stopped.
  void wait_for_host(const std::string& step, dpu::Cycles cycles);
  /// The same, but the tasklets go on afterwards. It is a pause.
  void stall(const std::string& step, dpu::Cycles cycles);
  /// While a tasklet is aside, its DMAs and all cycles go to the phase `replay`.
  void set_aside(std::optional<uint32_t> tasklet);
  /// Brings the totals up to now, and ends the pauses that are under way.
  void finish();

  const std::map<std::string, PhaseTotals>& totals() const { return totals_; }
  /// When all of a heap's mutators stood still, for each heap. A major
  /// collection that directly follows a minor one is part of the same pause.
  const std::vector<Pauses>& pauses() const { return pauses_; }
  /// The time that pauses are measured in, which stands still while a tasklet is aside.
  dpu::Cycles clock() const { return dpu_.now() - cycles_aside_; }
  /// The DMAs of tasklets while they were aside.
  const dpu::DmaCounts& dma_aside() const { return dma_aside_; }

 private:
  struct Activity {
    std::string phase = "parked";
    std::string step;
  };

  void follow_tasklets();
  void note_pause(uint32_t heap, bool is_paused);
  void charge_cycles(const Activity& usual);
  void charge_dma();

  dpu::Dpu& dpu_;
  uint32_t mutators_;
  uint32_t tasklet_count_;
  const Probes& probes_;
  std::optional<uint32_t> aside_;
  dpu::Cycles cycles_aside_ = 0;
  dpu::DmaCounts dma_aside_;
  std::array<Activity, dpu::kMaxTasklets> tasklets_;
  Activity current_ = {"mutator", "boot"};
  dpu::Cycles charged_until_ = 0;
  std::array<std::vector<dpu::DmaCounts>, dpu::kMaxTasklets> charged_dma_;
  std::map<std::string, PhaseTotals> totals_;
  std::array<std::optional<dpu::Cycles>, dpu::kMaxTasklets> paused_since_;
  std::vector<Pauses> pauses_;
};

}  // namespace pimgc
