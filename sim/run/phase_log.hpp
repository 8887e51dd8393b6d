// Shares out cycles and DMAs among phases, from what the tasklets announce.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "models/dpu/dpu.hpp"

namespace pimgc {

struct PhaseTotals {
  /// By step, in the order in which the steps first ran.
  std::vector<std::pair<std::string, dpu::Cycles>> cycles;
  std::map<std::string, dpu::DmaCounts> dma;  ///< By cause.
};

/// The DPU is in the `mutator` phase while any tasklet is, and otherwise in the phase announced
/// last. A DMA belongs to its tasklet's phase, or to the DPU's if the tasklet only helps.
class PhaseLog {
 public:
  static constexpr const char* kMutator = "mutator";
  static constexpr const char* kParked = "parked";

  PhaseLog(const dpu::Dpu& dpu, uint32_t mutators);

  void enter_phase(uint32_t tasklet, const std::string& phase);
  /// Only a tasklet that is itself in the DPU's phase names its steps.
  void enter_step(uint32_t tasklet, const std::string& step);
  /// Brings the totals up to now, and ends a pause that is under way.
  void finish();

  const std::map<std::string, PhaseTotals>& totals() const { return totals_; }
  /// How long the mutators stood still each time. A major collection that directly follows a
  /// minor one is part of the same pause.
  const std::vector<dpu::Cycles>& pauses() const { return pauses_; }

 private:
  void charge_cycles();
  void charge_dma();

  const dpu::Dpu& dpu_;
  std::array<std::string, dpu::kMaxTasklets> phase_of_;
  std::string phase_ = kMutator;
  std::string last_announced_ = kMutator;
  std::string step_ = "boot";
  dpu::Cycles charged_until_ = 0;
  dpu::Cycles pause_start_ = 0;
  std::array<std::vector<dpu::DmaCounts>, dpu::kMaxTasklets> charged_dma_;
  std::map<std::string, PhaseTotals> totals_;
  std::vector<dpu::Cycles> pauses_;
};

}  // namespace pimgc
